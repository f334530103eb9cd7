package tune

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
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
	engine *engine.Engine
	data   request.Data
	source engine.Place
	copy   Copy
}

// Scratch copies the request's data. Statements find tables by the request's search_path. The caller must Close it.
func (b Tuner) Scratch(ctx context.Context, r request.Request, progress engine.Reporter) (*Scratch, error) {
	if b.Copier == nil {
		return nil, errors.New("scratch copies exist only on the private database. hotleaf never changes yours")
	}
	return engine.OnSite(ctx, b.Engine, r, progress, func(source *engine.Site) (*Scratch, error) {
		b.Engine.Disconnect() // nobody may be in a database that is copied
		made, err := b.Copier(ctx, r.Data, source.Policy(r).Settings["search_path"], progress)
		if err != nil {
			return nil, err
		}
		return &Scratch{engine: b.Engine, data: r.Data, source: source.Place, copy: made}, nil
	})
}

// Run is Lab.Run on the copy, whatever data the request names.
func (s *Scratch) Run(ctx context.Context, r request.Request, progress engine.Reporter) (*engine.Run, error) {
	r.Data = s.data
	place := s.source
	place.Config, place.Name = s.copy.Config(), "copy of "+place.Name
	return engine.InTurn(ctx, s.engine, func() (*engine.Run, error) {
		site, err := s.engine.Connect(ctx, place)
		if err != nil {
			return nil, err
		}
		j, err := site.Bind(ctx, r)
		if err != nil {
			return nil, err
		}
		j.Tip = "" // it is about the dataset, not the copy
		run, err := j.Run(ctx, progress)
		if err != nil {
			return nil, err
		}
		return run, s.inheritCounters(ctx, j, run)
	})
}

func (s *Scratch) inheritCounters(ctx context.Context, j *engine.Job, run *engine.Run) error {
	source, err := s.engine.Connect(ctx, s.source)
	if err != nil {
		return err
	}
	known, err := source.Catalog(ctx, j.Request, run.Plan)
	if err != nil {
		return err
	}
	inheritCounters(run.Facts, known)
	run.Analysis = j.Analyse(run.Plan, run.Facts)
	return nil
}

// inheritCounters gives a copy's tables the source's counts of live, dead and changed rows, which
// a copy starts without, except where a VACUUM or ANALYZE has counted since.
func inheritCounters(ofCopy, ofSource catalog.Catalog) {
	originals := ofSource.Lookup()
	for i := range ofCopy.Tables {
		t := &ofCopy.Tables[i]
		was := originals[t.Name]
		if was == nil {
			continue
		}
		if t.LastVacuum.IsZero() && t.LastAnalyze.IsZero() {
			t.LiveRows, t.DeadRows, t.HeldBy = was.LiveRows, was.DeadRows, was.HeldBy
		}
		if t.LastAnalyze.IsZero() {
			t.ChangedRows, t.LastAnalyze = was.ChangedRows, was.LastAnalyze
		}
		if t.LastVacuum.IsZero() {
			t.LastVacuum = was.LastVacuum
		}
	}
}

// Apply runs and commits each statement by itself, with no guard, and returns the time that they took.
// An index build leaves the planner's counts of rows and pages as they were.
func (s *Scratch) Apply(ctx context.Context, statements ...string) (time.Duration, error) {
	return engine.InTurn(ctx, s.engine, func() (time.Duration, error) { return s.copy.Apply(ctx, statements...) })
}

// Indexes lists the indexes that Apply has made, the largest first.
func (s *Scratch) Indexes(ctx context.Context) ([]NewIndex, error) {
	return engine.InTurn(ctx, s.engine, func() ([]NewIndex, error) { return s.copy.Indexes(ctx) })
}

// InsertCost measures inserts into a table, written as SQL. They are rolled back, but leave dead rows, so Run comes first.
func (s *Scratch) InsertCost(ctx context.Context, table string) (InsertCost, error) {
	return engine.InTurn(ctx, s.engine, func() (InsertCost, error) { return s.copy.InsertCost(ctx, table) })
}

// Close removes the copy. Call it once.
func (s *Scratch) Close() error {
	s.engine.AwaitTurn()
	defer s.engine.EndTurn()
	s.engine.Disconnect()
	return s.copy.Close()
}
