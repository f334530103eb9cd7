package lab

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/queries/catalog"
	"example.com/hotleaf/queries/db"
)

// A Copy is a Sandbox's side of a Scratch. It alone can commit.
type Copy interface {
	Config() *pgx.ConnConfig
	Apply(ctx context.Context, statements ...string) (time.Duration, error)
	Indexes(ctx context.Context) ([]NewIndex, error)
	InsertCost(ctx context.Context, table string) (InsertCost, error)
	Close() error
}

// A NewIndex is an index that is on trial.
type NewIndex struct {
	Name  string
	Table string   // as SQL
	Bytes int64    // with its partitions; 0 if unknown
	Parts []string // its name and those of its partitions, as plans show them
}

// An InsertCost is what one inserted row costs, without and with the new indexes.
type InsertCost struct {
	Table             string
	Rows              int64 // in each batch; 0 if nothing was measured
	MSWithout, MSWith float64
	// WAL is in bytes.
	WALWithout, WALWith float64
}

// A Scratch is a copy of a private dataset, which may be changed. Its methods take turns with the lab's.
type Scratch struct {
	lab    *Lab
	data   Data
	origin Place
	copy   Copy
}

// Scratch copies the request's data. Statements find tables by the request's search_path. The caller must Close it.
func (l *Lab) Scratch(ctx context.Context, r Request, progress Reporter) (*Scratch, error) {
	if l.sandbox == nil {
		return nil, errors.New("scratch copies exist only on the private database. hotleaf never changes yours")
	}
	return onSite(ctx, l, r, progress, func(origin *site) (*Scratch, error) {
		l.disconnect() // nobody may be in a database that is copied
		made, err := l.sandbox.Copy(ctx, r.Data, origin.policy(r).Settings["search_path"], progress)
		if err != nil {
			return nil, err
		}
		return &Scratch{lab: l, data: r.Data, origin: origin.Place, copy: made}, nil
	})
}

// Run is Lab.Run on the copy, whatever data the request names.
func (s *Scratch) Run(ctx context.Context, r Request, progress Reporter) (*Run, error) {
	return inTurn(ctx, s.lab, func() (*Run, error) {
		place := s.origin
		place.Config, place.Name, r.Data = s.copy.Config(), "copy of "+place.Name, s.data
		on, err := s.lab.connect(ctx, place)
		if err != nil {
			return nil, err
		}
		j, err := s.lab.bind(ctx, on, r)
		if err != nil {
			return nil, err
		}
		run, err := j.run(ctx, progress)
		if err != nil {
			return nil, err
		}
		run.Tip = ""
		return run, s.inheritCounters(ctx, j, run)
	})
}

// inheritCounters takes from the dataset the counts of live, dead and changed rows, which a copy
// starts without, except where a VACUUM or ANALYZE has counted since.
func (s *Scratch) inheritCounters(ctx context.Context, j *job, run *Run) error {
	origin, err := s.lab.connect(ctx, s.origin)
	if err != nil {
		return err
	}
	var known facts.Catalog
	if err := origin.lookUp(ctx, j.Request, func(tx *db.Tx) (err error) {
		known, err = catalog.ForPlan(ctx, tx, run.Plan)
		return err
	}); err != nil {
		return err
	}
	originals := known.Lookup()
	for i := range run.facts.Tables {
		t := &run.facts.Tables[i]
		was := originals[t.Name]
		if was == nil {
			continue
		}
		if t.LastVacuum.IsZero() && t.LastAnalyze.IsZero() {
			t.LiveRows, t.DeadRows = was.LiveRows, was.DeadRows
		}
		if t.LastAnalyze.IsZero() {
			t.ChangedRows, t.LastAnalyze = was.ChangedRows, was.LastAnalyze
		}
		if t.LastVacuum.IsZero() {
			t.LastVacuum = was.LastVacuum
		}
	}
	run.Analysis = analysis.OfQuery(run.Plan, run.facts, j.Query.Main.SQL)
	return nil
}

// Apply runs and commits each statement by itself, with no guard, and returns the time that they took.
// An index build leaves the planner's counts of rows and pages as they were.
func (s *Scratch) Apply(ctx context.Context, statements ...string) (time.Duration, error) {
	return inTurn(ctx, s.lab, func() (time.Duration, error) { return s.copy.Apply(ctx, statements...) })
}

// Indexes lists the indexes that Apply has made, the largest first.
func (s *Scratch) Indexes(ctx context.Context) ([]NewIndex, error) {
	return inTurn(ctx, s.lab, func() ([]NewIndex, error) { return s.copy.Indexes(ctx) })
}

// InsertCost measures inserts into a table, written as SQL. They are rolled back, but leave dead rows, so Run comes first.
func (s *Scratch) InsertCost(ctx context.Context, table string) (InsertCost, error) {
	return inTurn(ctx, s.lab, func() (InsertCost, error) { return s.copy.InsertCost(ctx, table) })
}

// Close removes the copy. Call it once.
func (s *Scratch) Close() error {
	s.lab.awaitTurn()
	defer s.lab.endTurn()
	if name := s.copy.Config().Database; s.lab.databases[name] != nil {
		s.lab.databases[name].conn.Close()
		delete(s.lab.databases, name)
	}
	return s.copy.Close()
}
