package queries

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"example.com/hotleaf/plan/sqltext"
)

// A variant is a file named after it. The first line describes it, and "-- also: NAME" gives
// another name. The last statement is the query; any before it are set-up.
//
//go:embed variants/*.sql gateway/*.sql issues/*.sql
var files embed.FS

var variants = sync.OnceValue(func() []Query { return load("variants") })

// Variants returns the built-in variants in order of name.
func Variants() []Query { return slices.Clone(variants()) }

var groups = sync.OnceValue(func() map[string][]Query {
	return map[string][]Query{"gateway": load("gateway"), "issues": load("issues")}
})

// Builtins returns the built-in queries that are not variants, in order of name. The group
// "gateway" reads the study's tables, and "issues" reads the dataset of that name.
func Builtins(group string) []Query { return slices.Clone(groups()[group]) }

// named finds a variant or another built-in query.
func named(name string) (Query, error) {
	for _, group := range groups() {
		for _, q := range group {
			if strings.EqualFold(q.Name, name) {
				return q, nil
			}
		}
	}
	return Variant(name)
}

// Variant finds a variant by name, in any letter case.
func Variant(name string) (Query, error) {
	var names []string
	for _, q := range variants() {
		if strings.EqualFold(q.Name, name) || slices.Contains(q.aliases, strings.ToUpper(name)) {
			return q, nil
		}
		names = append(names, q.Name)
	}
	return Query{}, fmt.Errorf("there is no variant %q. The variants are %s", name, strings.Join(names, ", "))
}

// load panics on a faulty file, since the files are compiled in and a test loads them all.
func load(dir string) []Query {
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
