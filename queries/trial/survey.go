package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/hotleaf/fixtures/twin"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A Survey lists the tables that a twin needs.
type Survey struct {
	Tables   []twin.Table
	Obstacle string // why no twin can be made, if none can
}

// Size returns the size of all the tables.
func (s Survey) Size() (bytes int64) {
	for _, t := range s.Tables {
		bytes += t.Bytes
	}
	return bytes
}

// Table lists the tables for a reader.
func (s Survey) Table() *doc.Table {
	table := &doc.Table{Columns: doc.Columns("table", ">size", "in the twin")}
	for _, t := range s.Tables {
		state := "not yet"
		if !t.CopiedAt.IsZero() {
			state = "copied " + units.Ago(time.Since(t.CopiedAt))
		}
		table.Add(doc.Text(t.Name), doc.Size(t.Bytes), doc.Text(state))
	}
	return table
}

// ToCopy returns the size of the tables that the twin lacks.
func (s Survey) ToCopy() (bytes int64) {
	for _, t := range s.Tables {
		if t.CopiedAt.IsZero() {
			bytes += t.Bytes
		}
	}
	return bytes
}

// Lacks reports whether any table has yet to be copied.
func (s Survey) Lacks() bool {
	return slices.ContainsFunc(s.Tables, func(t twin.Table) bool { return t.CopiedAt.IsZero() })
}

// Oldest returns when the first of the tables was copied, or zero if none was.
func (s Survey) Oldest() (oldest time.Time) {
	for _, t := range s.Tables {
		if oldest.IsZero() || !t.CopiedAt.IsZero() && t.CopiedAt.Before(oldest) {
			oldest = t.CopiedAt
		}
	}
	return oldest
}

// checkLimit refuses a copy that is over the request's limit.
func (s Survey) checkLimit(r request.Request) error {
	limit := cmp.Or(r.TwinLimit, UsualLimit)
	if s.ToCopy() <= limit {
		return nil
	}
	largest := lists.Filter(s.Tables, func(t twin.Table) bool { return t.CopiedAt.IsZero() })
	slices.SortFunc(largest, func(a, b twin.Table) int { return cmp.Compare(b.Bytes, a.Bytes) })
	var names []string
	for _, t := range largest {
		names = append(names, t.Name+" ("+units.Bytes(t.Bytes)+")")
	}
	return fmt.Errorf("it would copy %s, which is over the limit of %s: %s. Allow it with --twin-limit %dMB, or measure on a server of your own with --clone",
		units.Bytes(s.ToCopy()), units.Bytes(limit), units.List(names, 3), s.ToCopy()>>20+1)
}

// approve refuses a copy that is over the request's limit, or that would not fit in the free bytes of the disk.
func (s Survey) approve(r request.Request, free int64) error {
	err := s.checkLimit(r)
	// Half as much again is for a table that is rewritten, and for a candidate's index.
	needed := s.ToCopy() + s.ToCopy()/2 + spareBytes
	if err != nil || !s.Lacks() || needed <= free {
		return err
	}
	return fmt.Errorf("copying %s needs about %s of disk, but only %s are free. Free some space, set HOTLEAF_HOME to a folder on a larger disk, or use --clone",
		units.Bytes(s.ToCopy()), units.Bytes(needed), units.Bytes(free))
}

// SurveyQuery says what a twin for the request's query would copy. It plans the query, and copies nothing.
// If the query has been run, give that run, since its fixes may read further tables.
func (p Provider) SurveyQuery(ctx context.Context, r request.Request, earlier *engine.Run, progress engine.Reporter) (Survey, error) {
	if p.Twins == nil {
		return Survey{}, errors.New("a twin is a copy of your own tables, and needs --dsn")
	}
	return engine.OnSite(ctx, p.Engine, r, progress, func(source *engine.Site) (s Survey, _ error) {
		run, _, err := planOnSource(ctx, source, r, progress)
		if err != nil {
			return s, err
		}
		runs := []*engine.Run{run}
		if earlier != nil && earlier.SQL == run.SQL {
			runs = append(runs, earlier)
		}
		r = r.WithFileSettings()
		order, err := orderFor(ctx, source, r, runs)
		if err != nil {
			return s, err
		}
		err = export(ctx, source, r, func(e *db.Export) (err error) {
			s.Tables, err = twin.Survey(ctx, e, order)
			return err
		})
		err = cmp.Or(err, s.checkLimit(r))
		if err != nil {
			s.Obstacle = err.Error()
		}
		return s, ctx.Err()
	})
}
