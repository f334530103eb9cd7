package lab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/study"
)

// ParseSides reads sides, each written QUERY or QUERY@INDEXSET.
func (l *Lab) ParseSides(texts []string) ([]engine.Side, error) {
	sides := make([]engine.Side, len(texts))
	for i, text := range texts {
		name := text
		if at := strings.LastIndexByte(text, '@'); at > 0 && !strings.ContainsAny(text[at:], "./") {
			name, sides[i].Indexes = text[:at], strings.ToLower(text[at+1:])
			if err := l.checkIndexSet(sides[i].Indexes); err != nil {
				return nil, fmt.Errorf("%s: %w", text, err)
			}
		}
		all, err := queries.Find(name, nil, study.Builtin)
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
	if !l.IsPrivate() {
		return errors.New("index sets exist only on the private database. hotleaf never changes the indexes of your database")
	}
	if known := Names(IndexSets()); !slices.Contains(known, name) {
		return fmt.Errorf("there is no index set %q. The index sets are %s", name, strings.Join(known, ", "))
	}
	return nil
}
