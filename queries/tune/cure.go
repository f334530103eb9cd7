// Package tune searches for the cure of a query: it measures every candidate against one baseline, and ranks them.
// What changes tables is measured in a Workshop where there is one, and is estimated elsewhere.
package tune

import (
	"context"
	"time"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// UsualPatience bounds a search on the user's own database.
const UsualPatience = 2 * time.Minute

// A Copier makes a scratch copy of the data, whose statements find tables by the search path.
type Copier func(ctx context.Context, data request.Data, searchPath string, progress engine.Reporter) (Copy, error)

// A Tuner is where cures are tried.
type Tuner struct {
	Engine *engine.Engine
	Copier Copier // nil on the user's own database, which is never changed
	Twin   Opener // for a request that asks for a twin or a clone
}

// A Search says which cures to try. The zero value tries all that the findings suggest, and other plans too.
type Search struct {
	// Finding, counted from 1, or else Only keeps the search to the cures of one finding.
	Finding int
	Only    *advice.Finding
	// Indexes and Rewrites are the user's own. They are tried alone, unless All is set.
	Indexes  []sqltree.CreateIndex
	Rewrites []string
	All      bool
	// Patience is the time after which no further run begins. With 0 there is a limit only on the user's own database.
	Patience time.Duration
	// Watch, if not nil, is given the trial so far whenever it has changed. It may keep it.
	Watch func(*Trial)
}

func (s Search) hasOwn() bool { return len(s.Indexes)+len(s.Rewrites) > 0 }

// open reports whether the search may take any cure that it can think of.
func (s Search) open() bool { return s.Finding == 0 && s.Only == nil && (s.All || !s.hasOwn()) }

// Search measures cures and ranks them. If it is stopped, it returns what is done with the error.
func (b Tuner) Search(ctx context.Context, r request.Request, asked Search, progress engine.Reporter) (*Trial, error) {
	r.NoAnalyze = false
	return engine.OnSite(ctx, b.Engine, r, progress, func(source *engine.Site) (*Trial, error) {
		s := &search{Tuner: b, asked: asked, request: r, source: source, progress: progress}
		return s.run(ctx)
	})
}

// Workshop opens the place where the request's cures are measured, with all that the runs have read.
// It returns nil on the user's own database, unless a twin or a clone is asked for. Its caller has the engine's turn.
func (b Tuner) Workshop(ctx context.Context, r request.Request, sources []*engine.Run, progress engine.Reporter) (Workshop, error) {
	switch {
	case b.Copier != nil:
		return b.openScratch(ctx, r, progress)
	case b.wantsTwin(r):
		return b.Twin(ctx, r, sources, progress)
	default:
		return nil, nil
	}
}

func (b Tuner) wantsTwin(r request.Request) bool { return b.Twin != nil && (r.Twin || r.Clone != "") }

// canBuild reports whether the request has a Workshop.
func (b Tuner) canBuild(r request.Request) bool { return b.Copier != nil || b.wantsTwin(r) }
