package tune

import (
	"context"
	"time"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A Workshop is a place whose tables may be changed for a while: a scratch copy, a twin or a clone.
// Its methods are for whoever has the engine's turn.
type Workshop interface {
	// Site connects to the tables as they stand.
	Site(ctx context.Context) (*engine.Site, error)
	// Alter applies the statements, calls measure with a site on which they hold, and undoes them.
	Alter(ctx context.Context, statements []string, measure func(*engine.Site) error) (Build, error)
	// InsertCost measures what the indexes among the statements cost on inserts. It is asked after all else.
	InsertCost(ctx context.Context, statements []string) (InsertCost, error)
	// Likeness compares a query's run here with its run on the source. It is nil where they are alike by their making.
	Likeness(ctx context.Context, source, here *engine.Run) (*Likeness, error)
	// Failure adds what the place lacks to the error of a query that ran on the source.
	Failure(err error) error
	Close() error
}

// An Opener makes a workshop with all that the runs have read. A run without a Request is only SQL that will be run there.
// Its caller has the engine's turn.
type Opener func(ctx context.Context, r request.Request, sources []*engine.Run, progress engine.Reporter) (Workshop, error)

// A Build is what applying a cure took.
type Build struct {
	Took    time.Duration
	Indexes []NewIndex // the largest first
}

// A Likeness says whether a copy behaves as its source does. No gain on one that does not is called measured.
type Likeness struct {
	Faithful                              bool
	SourceBlocks, TwinBlocks, CopiedBytes int64
	// OtherRows is set if the copy's rows may not be the source's, so that it cannot show a rewrite to be right.
	OtherRows bool
	// Lines say what the copy is, what differs, and why that may be.
	Lines []string
	// Vacuum names, as SQL, the tables whose excess on the source the copy lacks, which is evidence for VACUUM.
	Vacuum []string
}
