// Package trial provides the database on which a fix is tried: a scratch copy of a private dataset, a twin of the user's
// tables on the private server, or the user's disposable clone. It never changes the source. See docs/how-to/twins.md.
package trial

import (
	"context"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
)

// A Provider opens trial databases for the data of one engine.
type Provider struct {
	Engine *engine.Engine
	// Datasets is the server that has the engine's data. It is nil on the user's own database, which has no scratch copies.
	Datasets *private.Server
	// Twins is the server that keeps the twins of the user's database. While it is nil, neither twins nor clones are used.
	Twins *private.Server
}

// UsesScratch reports whether the trial databases are scratch copies.
func (p Provider) UsesScratch() bool { return p.Datasets != nil }

// UsesTwinOrClone reports whether the request's trial database is a twin or a clone.
func (p Provider) UsesTwinOrClone(r request.Request) bool {
	return p.Twins != nil && (r.Twin || r.Clone != "")
}

// CanOpen reports whether the request has a trial database.
func (p Provider) CanOpen(r request.Request) bool { return p.UsesScratch() || p.UsesTwinOrClone(r) }

// Unrun wraps SQL that has not been run or planned, such as a rewrite, as sources for Open.
func Unrun(sql ...string) (runs []*engine.Run) {
	for _, text := range sql {
		runs = append(runs, &engine.Run{SQL: text})
	}
	return runs
}

// Open returns the request's trial database, with all that the runs have read, or nil if the request has none.
// The caller has the engine's turn, and must Close the database.
func (p Provider) Open(ctx context.Context, r request.Request, sources []*engine.Run, progress engine.Reporter) (*Database, error) {
	if !p.CanOpen(r) {
		return nil, nil
	}
	source, err := p.Engine.Open(ctx, r.Data, engine.Silent)
	if err != nil {
		return nil, err
	}
	d := &Database{provider: p, request: r.WithFileSettings(), source: source, progress: progress}
	switch {
	case p.UsesScratch():
		// The copy is made when it is first needed.
	case r.Clone != "":
		err = d.openClone(ctx, sources)
	default:
		err = d.openTwin(ctx, sources)
	}
	if err != nil {
		_ = d.Close() // the failure to open matters more
		return nil, err
	}
	return d, nil
}
