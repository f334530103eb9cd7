package workload

import (
	"context"
	"errors"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// Sources says where the queries of a workload are.
type Sources struct {
	Paths []string // files and folders of SQL, and logs
	Top   int      // how many to take from pg_stat_statements
	// Builtin finds a built-in query by name, for a path that is no file. It may be nil.
	Builtin func(name string) (queries.Query, error)
}

// With reads a workload, and then does some work on it during a turn on the request's database.
// It reads the files before it connects, so that a wrong path is reported before a seed is loaded.
// The known names are those that its files have in a baseline.
func With(ctx context.Context, e *engine.Engine, r request.Request, from Sources, known []string, progress engine.Reporter, work func(Runner, *Set) error) error {
	if len(from.Paths) == 0 && from.Top <= 0 {
		return errors.New("no queries were given. Give files, folders or logs, or ask for the costliest statements in pg_stat_statements")
	}
	progress(engine.Progress{Step: "Reading the queries", Fraction: -1})
	set, err := Read(ctx, from.Paths, Options{Params: r.Params, Known: known, Except: fixtures.SplitSeeds(r.Dataset), Builtin: from.Builtin})
	if err != nil {
		return err
	}
	r.Data = r.For(set.written()...)
	_, err = engine.OnSite(ctx, e, r, progress, func(s *engine.Site) (none struct{}, _ error) {
		if from.Top > 0 {
			if err := set.addTop(ctx, s, r, from.Top); err != nil {
				return none, err
			}
		}
		return none, work(Runner{Site: s, Request: r, Progress: progress}, set)
	})
	return err
}

// written returns the queries from files of SQL. The constants of those from a log are real data, and must reach no baseline.
func (s *Set) written() (all []queries.Query) {
	for _, it := range s.Items {
		if !it.Observed() {
			all = append(all, it.Query)
		}
	}
	return all
}

// QueriesIn returns the queries of a file or a folder, or the fault of the first file that cannot be read.
func QueriesIn(ctx context.Context, r request.Request, path string) (all []queries.Query, err error) {
	set, err := Read(ctx, []string{path}, Options{Params: r.Params, Except: fixtures.SplitSeeds(r.Dataset)})
	if err != nil {
		return nil, err
	}
	for _, it := range set.Items {
		if it.Fault != nil {
			return nil, it.Fault
		}
		all = append(all, it.Query)
	}
	return all, nil
}
