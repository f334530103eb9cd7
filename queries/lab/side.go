package lab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/queries"
)

// A Side is a query under an index set.
type Side struct {
	Query   queries.Query
	Indexes string // "" for the request's own
}

func (s Side) String() string { return strings.TrimSuffix(s.Query.Name+"@"+s.Indexes, "@") }

func (s Side) of(r Request) Request {
	r.Query, r.Indexes = s.Query, cmp.Or(s.Indexes, r.Indexes)
	return r
}

// HeadlineCursors are the cursors of the study's headline table.
const HeadlineCursors = "80,20,mixed"

// HeadlineSides returns the sides of the study's headline table, as far as this database can have them.
func (l *Lab) HeadlineSides() []string {
	if l.sandbox == nil {
		return []string{"V0", "V3b"}
	}
	return []string{"V0@legacy", "V3b@legacy", "V3b@final"}
}

// ParseSides reads sides, each written QUERY or QUERY@INDEXSET.
func (l *Lab) ParseSides(texts []string) ([]Side, error) {
	sides := make([]Side, len(texts))
	for i, text := range texts {
		name := text
		if at := strings.LastIndexByte(text, '@'); at > 0 && !strings.ContainsAny(text[at:], "./") {
			name, sides[i].Indexes = text[:at], strings.ToLower(text[at+1:])
			if err := l.checkIndexSet(sides[i].Indexes); err != nil {
				return nil, fmt.Errorf("%s: %w", text, err)
			}
		}
		all, err := queries.Find(name, nil)
		if err == nil {
			sides[i].Query, err = queries.One(all)
		}
		if err != nil {
			return nil, err
		}
	}
	return sides, nil
}

func (l *Lab) checkIndexSet(name string) error {
	if l.sandbox == nil {
		return errors.New("index sets exist only on the private database. hotleaf never changes the indexes of yours")
	}
	if known := Names(l.sandbox.IndexSets()); !slices.Contains(known, name) {
		return fmt.Errorf("there is no index set %q. The index sets are %s", name, strings.Join(known, ", "))
	}
	return nil
}

// Queries returns the sides' queries.
func Queries(sides []Side) []queries.Query {
	all := make([]queries.Query, len(sides))
	for i, side := range sides {
		all[i] = side.Query
	}
	return all
}
