package queries

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
)

// Load reads the queries that are compiled into a folder, in order of name. Each file is named after its query.
// Its first line describes it, and "-- also: NAME" gives another name. Its last statement is the query, and any before that are set-up.
// Load panics on a faulty file, since a test loads them all.
func Load(files embed.FS, dir string) []Query {
	names, _ := fs.Glob(files, dir+"/*.sql") // the pattern is valid
	var all []Query
	for _, name := range names {
		source, err := files.ReadFile(name)
		if err != nil {
			panic(err)
		}
		q, err := builtin(strings.TrimSuffix(path.Base(name), ".sql"), string(source))
		if err != nil {
			panic(fmt.Errorf("%s: %w", name, err))
		}
		all = append(all, q)
	}
	slices.SortFunc(all, func(a, b Query) int { return strings.Compare(a.Name, b.Name) })
	return all
}

func builtin(name, source string) (Query, error) {
	q := Query{Name: name, Source: source, builtin: true}
	for line := range strings.Lines(source) {
		comment, ok := strings.CutPrefix(strings.TrimSpace(line), "-- ")
		if !ok {
			break
		}
		if alias, ok := strings.CutPrefix(comment, "also: "); ok {
			q.aliases = append(q.aliases, strings.ToUpper(alias))
		} else if q.Description == "" {
			q.Description = comment
		}
	}
	pieces, err := sqltext.Split(source)
	if err != nil {
		return Query{}, err
	}
	for i, piece := range pieces {
		if i > 0 {
			q.setup = append(q.setup, q.Main)
		}
		if q.Main, err = sqltext.Bind(piece.Text, nil); err != nil {
			return Query{}, err
		}
	}
	return q, nil
}

// IsNamed reports whether a built-in query has the name, in any letter case.
func (q Query) IsNamed(name string) bool {
	return strings.EqualFold(q.Name, name) || slices.Contains(q.aliases, strings.ToUpper(name))
}
