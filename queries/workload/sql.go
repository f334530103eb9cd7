package workload

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/internal/command"
	"example.com/hotleaf/queries/request"
)

// A file is a source with what it holds.
type file struct {
	source
	name    string
	queries []queries.Query
	fault   error
	isLog   bool // although it is named as SQL
}

func (f *file) parse(text string, unread error, o Options) {
	f.fault = cmp.Or(unread, queries.NotSQL(f.name, text))
	if f.fault != nil {
		return
	}
	f.queries, f.fault = queries.Statements(f.name, text, slices.Collect(maps.Keys(o.Params)))
	if f.fault != nil && holdsNothing(text) {
		f.fault = nil
	}
}

// take adds a file's queries. A file of SQL has been parsed already.
func (r *reader) take(ctx context.Context, f *file) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case f.builtin:
		q, err := r.Builtin(f.path)
		if err == nil {
			r.add(Item{Name: q.Name, Query: q, Calls: 1})
		}
		return err
	case f.isLog || !fixtures.IsSQLFile(f.path):
		text, isLog, err := r.readUnknown(ctx, f.path)
		if isLog {
			return err
		}
		f.parse(text, err, r.Options)
	}
	before := len(r.Items)
	r.addSQL(f)
	if f.fault != nil {
		r.add(Item{Name: f.name, File: f.name, Path: f.path, Fault: f.fault, Calls: 1})
	}
	if f.label != "" && len(r.Items) == before {
		return fmt.Errorf("%s has no query %q", f.path, f.label)
	}
	return nil
}

func (r *reader) addSQL(f *file) {
	for i, q := range f.queries {
		if q.Sets == "all" || request.IsApplied(q.Sets) {
			continue
		}
		if word := command.Of(q.Main.SQL); word != "" || q.Sets != "" {
			r.others = append(r.others, cmp.Or(word, "SET"))
			continue
		}
		label, number := labelOf(q), strconv.Itoa(i+1)
		if f.label != "" && !strings.EqualFold(f.label, label) && f.label != number {
			continue
		}
		it := Item{Name: f.name, File: f.name, Path: f.path, Query: q, Calls: 1}
		if label != "" || len(f.queries) > 1 {
			it.Name += ":" + cmp.Or(label, number)
		}
		it.readComments()
		// A query without any values gets its casts later, in revive.
		if len(it.Values)+len(r.Params) > 0 {
			it.castTypedParameters()
		}
		r.add(it)
	}
}

func holdsNothing(text string) bool {
	pieces, err := sqltext.Split(text)
	return err == nil && len(pieces) == 0
}

var nameComment = lazyregexp.New(`^(?:(?:--|/\*)\s*name:|/\*[^/]*?@name\s)[ \t]*(\S+?)(?:\s|\*/|$)`)

// labelOf returns sqlc's or pgtyped's name for a query, whose comment always comes first.
// It takes more characters for a name than sqltext.Split does, and baselines store the result.
func labelOf(q queries.Query) string {
	if match := nameComment().FindStringSubmatch(q.Source); match != nil {
		return match[1]
	}
	return ""
}

// castTypedParameters turns a form that the grammar does not allow, such as interval $1, into a cast.
func (it *Item) castTypedParameters() {
	mended := sqltext.WithTypedParameters(it.Query.Source)
	if mended == it.Query.Source {
		return
	}
	q, err := it.Query.Rewritten(mended)
	if err == nil {
		it.firstDigest, it.Query = it.Digest(), q
	}
}
