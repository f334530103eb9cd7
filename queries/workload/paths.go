package workload

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/applog"
)

// Options says how to read a workload.
type Options struct {
	Params map[string]string // values for every query that has a parameter of the name, and no value for it
	Known  []string          // the names that files have had before, to be kept if they can be
	Except []string          // files and folders that are no part of it, such as the seed
	// Builtin finds a built-in query by name, for an argument that is no file. It may be nil.
	Builtin func(name string) (queries.Query, error)
}

// Read reads files, folders and logs. An argument may also be "-", a built-in query, or FILE:NAME.
func Read(ctx context.Context, arguments []string, o Options) (*Set, error) {
	r := &reader{Set: &Set{names: map[string]int{}}, Options: o, logged: newTally(), counted: map[string]int{}}
	var sources []source
	for _, argument := range arguments {
		found, err := r.expand(argument)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	r.root = chooseRoot(r.folders, sources, o.Known)
	var files []*file
	seen := map[source]bool{}
	for _, from := range sources {
		key := source{absolute: from.absolute, label: from.label}
		if !seen[key] {
			seen[key], files = true, append(files, &file{source: from, name: nameFrom(r.root, from.absolute)})
		}
	}
	inParallel(files, func(f *file) {
		if fixtures.IsSQLFile(f.path) && ctx.Err() == nil {
			text, err := queries.ReadTextFile(f.path)
			f.isLog = applog.Is(text)
			if !f.isLog {
				f.parse(text, err, o)
			}
		}
	})
	for _, f := range files {
		err := r.take(ctx, f)
		if err != nil {
			return nil, err
		}
	}
	r.addLogged()
	for i := range r.Items {
		r.Items[i].fill(o.Params, fromFlag)
	}
	if r.others != nil {
		kinds := slices.Compact(slices.Sorted(slices.Values(r.others)))
		r.Notices = append(r.Notices, "Left out "+units.Plural(len(r.others), "command")+", because hotleaf runs only queries: "+units.List(kinds, 8)+".")
	}
	if len(arguments) > 0 && len(r.Items) == 0 {
		return nil, errors.New(strings.Join(append([]string{"there is no query in " + units.List(arguments, 3) + "."}, r.Notices...), " "))
	}
	return r.Set, ctx.Err()
}

type reader struct {
	*Set
	Options
	folders []string // that were given, or that hold a file that was
	others  []string // the commands that were left out
	logged  *tally
	counted map[string]int // the places in Items of the queries from pg_stat_statements
}

// A source is one file, or one query of it.
type source struct {
	path, absolute string
	label          string
	builtin        bool
}

func (r *reader) expand(argument string) ([]source, error) {
	if argument == "-" {
		return []source{{path: argument, absolute: "stdin"}}, nil
	}
	path, label := queries.CutLabel(argument)
	info, err := os.Stat(path)
	if err != nil {
		if r.Builtin != nil {
			if q, unknown := r.Builtin(argument); unknown == nil {
				return []source{{path: argument, absolute: q.Name, builtin: true}}, nil
			}
		}
		return nil, fmt.Errorf("cannot read %s: %w", argument, errors.Unwrap(err))
	}
	whole := absolute(path)
	if label == "" {
		r.paths = append(r.paths, whole)
	}
	if !info.IsDir() {
		r.folders = append(r.folders, filepath.Dir(whole))
		return []source{{path: path, absolute: whole, label: label}}, nil
	}
	r.folders = append(r.folders, whole)
	return r.walk(path)
}

var logName = lazyregexp.New(`(?i)\.(log|csv|json)([.-][\d-]+)?(\.gz)?$`)

// walk finds a folder's files of SQL, or if it has none, its logs.
func (r *reader) walk(folder string) ([]source, error) {
	var sql, logs []source
	base := absolute(folder)
	except := lists.Map(r.Except, absolute)
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		found := source{path: filepath.Join(folder, name), absolute: filepath.Join(base, name)}
		switch {
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", found.path, errors.Unwrap(err))
		case name == ".":
		case strings.HasPrefix(entry.Name(), ".") || slices.Contains(except, found.absolute):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case fixtures.IsSQLFile(name):
			sql = append(sql, found)
		case logName().MatchString(name) || strings.HasSuffix(name, "Mapper.xml"): // a mapper is read only to tell the user what it is
			logs = append(logs, found)
		}
		return nil
	})
	if sql == nil {
		return logs, err
	}
	return sql, err
}

func absolute(path string) string {
	whole, err := filepath.Abs(path)
	if err != nil {
		return filepath.Clean(path)
	}
	return whole
}
