package tune

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A scratchWorkshop works on a copy of a private dataset. It undoes a cure only when the copy is next needed.
type scratchWorkshop struct {
	Tuner
	request    request.Request
	progress   engine.Reporter
	source     engine.Place
	searchPath string

	copy     Copy
	original []string // the names of the dataset's indexes
	applied  []string // the statements that the copy holds
	built    []NewIndex
	undo     []string // nil if only a new copy will do
}

const indexNamesSQL = "SELECT relname::pg_catalog.text FROM pg_catalog.pg_class WHERE relkind IN ('i', 'I')"

func (b Tuner) openScratch(ctx context.Context, r request.Request, progress engine.Reporter) (Workshop, error) {
	source, err := b.Engine.Open(ctx, r.Data, progress)
	if err != nil {
		return nil, err
	}
	w := &scratchWorkshop{Tuner: b, request: r, progress: progress, source: source.Place, searchPath: source.Policy(r).Settings["search_path"]}
	err = source.LookUp(ctx, r, func(tx *db.Tx) (err error) {
		w.original, err = db.Select(ctx, tx, pgx.RowTo[string], indexNamesSQL)
		return err
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

// restore leaves a copy that is as the dataset is.
func (w *scratchWorkshop) restore(ctx context.Context) (err error) {
	switch {
	case w.copy != nil && w.applied == nil:
		return nil
	case w.copy != nil && w.undo != nil:
		undo := w.undo
		w.undo = nil
		_, err = w.copy.Apply(ctx, undo...)
	default:
		err = w.copyAgain(ctx)
	}
	if err == nil {
		w.applied, w.built = nil, nil
	}
	return err
}

func (w *scratchWorkshop) copyAgain(ctx context.Context) (err error) {
	if err := w.Close(); err != nil {
		return err
	}
	w.copy, err = w.Copier(ctx, w.request.Data, w.searchPath, w.progress)
	return err
}

func (w *scratchWorkshop) Site(ctx context.Context) (*engine.Site, error) {
	if err := w.restore(ctx); err != nil {
		return nil, err
	}
	return w.connect(ctx)
}

func (w *scratchWorkshop) connect(ctx context.Context) (*engine.Site, error) {
	place := w.source
	place.Config, place.Name = w.copy.Config(), "copy of "+place.Name
	return w.Engine.Connect(ctx, place)
}

func (w *scratchWorkshop) Alter(ctx context.Context, statements []string, measure func(*engine.Site) error) (Build, error) {
	build, err := w.apply(ctx, statements)
	if err != nil {
		return build, err
	}
	site, err := w.connect(ctx)
	if err != nil {
		return build, err
	}
	return build, measure(site)
}

func (w *scratchWorkshop) apply(ctx context.Context, statements []string) (build Build, err error) {
	if err := w.restore(ctx); err != nil {
		return build, err
	}
	w.applied = statements
	if build.Took, err = w.copy.Apply(ctx, statements...); err != nil {
		return build, err
	}
	build.Indexes, err = w.copy.Indexes(ctx)
	w.built, w.undo = build.Indexes, w.drops(statements, build.Indexes)
	return build, err
}

// drops returns what undoes the statements, if all that they did was to build indexes.
func (w *scratchWorkshop) drops(statements []string, built []NewIndex) (drops []string) {
	existed := func(name string) bool { return slices.Contains(w.original, name) }
	for _, index := range built {
		if slices.ContainsFunc(index.Parts, existed) {
			return nil // it has adopted a partition's own index, which would be dropped with it
		}
	}
	for _, statement := range statements {
		index, err := sqltree.ParseCreateIndex(statement)
		if err != nil || index.Name == "" || index.Schema == "" {
			return nil
		}
		drops = append(drops, "DROP INDEX "+sqltext.Identifier(index.Schema)+"."+sqltext.Identifier(index.Name))
	}
	return drops
}

func (w *scratchWorkshop) InsertCost(ctx context.Context, statements []string) (InsertCost, error) {
	if !slices.Equal(statements, w.applied) {
		if _, err := w.apply(ctx, statements); err != nil {
			return InsertCost{}, err
		}
	}
	if len(w.built) == 0 {
		return InsertCost{}, nil
	}
	w.undo = nil // the inserts leave dead rows
	return w.copy.InsertCost(ctx, w.built[0].Table)
}

func (*scratchWorkshop) Likeness(_ context.Context, _, _ *engine.Run) (*Likeness, error) {
	return nil, nil
}

func (*scratchWorkshop) Failure(err error) error { return err }

func (w *scratchWorkshop) Close() error {
	w.Engine.Disconnect() // nobody may be in a database that is copied or dropped
	held := w.copy
	if held == nil {
		return nil
	}
	w.copy = nil
	return held.Close()
}
