package trial

import (
	"context"
	"errors"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// OpenAlone opens a twin for a statement that must not run on the source, because it writes, locks rows or calls a volatile function.
// It returns nil for any other statement, and for a request without a twin. The source at most plans the statement.
//
// Everything is allowed on that twin, since nothing there can reach out of it: it has no foreign table, no untrusted language and
// no extension that opens files or connections, and its login has no privileges. The statement runs in a spare copy, which Close drops.
func (p Provider) OpenAlone(ctx context.Context, r request.Request, rewrites []string, progress engine.Reporter) (*Database, error) {
	if !p.UsesTwinOrClone(r) || r.Clone != "" {
		return nil, nil
	}
	source, err := p.Engine.Open(ctx, r.Data, engine.Silent)
	if err != nil {
		return nil, err
	}
	readOnly := r
	readOnly.AllowWrites = false
	if !db.NeedsTwin(source.Unbound(readOnly).Vet(ctx)) {
		return nil, nil // any other fault is met again when the statement is run
	}
	planned, obstacle, err := planOnSource(ctx, source, r, progress)
	if err != nil {
		return nil, err
	}
	d, err := p.Open(ctx, r, append([]*engine.Run{planned}, Unrun(rewrites...)...), progress)
	if err != nil {
		return nil, err
	}
	if err := d.seal(ctx, planned, obstacle); err != nil {
		_ = d.Close() // the failure to open matters more
		return nil, err
	}
	return d, nil
}

// planOnSource plans a statement without running it. If the source may not even do that, the run has only its SQL, and the obstacle says why.
func planOnSource(ctx context.Context, source *engine.Site, r request.Request, progress engine.Reporter) (run *engine.Run, obstacle string, err error) {
	r.NoAnalyze = true
	j, err := source.Bind(ctx, r)
	if missing, ok := errors.AsType[*engine.MissingParamsError](err); ok {
		missing.Refusal = nil // the twin will run it, with values
	}
	if err != nil {
		return nil, "", err
	}
	run, err = j.RunOrEstimate(ctx, progress)
	server, _ := errors.AsType[*pgconn.PgError](err)
	switch {
	case db.NeedsTwin(err):
		return &engine.Run{SQL: r.Query.Main.SQL}, "even planning it on your database could call a volatile function", nil
	case server != nil && server.Code == pgerrcode.InsufficientPrivilege:
		return &engine.Run{SQL: r.Query.Main.SQL}, "this role lacks a privilege that is needed even to plan it on your database", nil
	default:
		return run, "", err
	}
}

// seal compares the twin's plan with the source's, and then moves to the spare database, where everything may run.
func (d *Database) seal(ctx context.Context, planned *engine.Run, obstacle string) error {
	d.site.Conn.Close()
	if err := d.twin.UseSpare(ctx); err != nil {
		return err
	}
	if err := d.connectTwin(ctx); err != nil {
		return err
	}
	d.site.Sealed = true
	const alone = "The statement ran only on the twin, and not on your database. "
	if obstacle != "" {
		d.alone = &Likeness{Faithful: true, Unchecked: true, Lines: []string{
			alone + "Its plan, buffers and rows were not checked against your database: " + obstacle + ".",
		}}
		return nil
	}
	j, err := d.site.Bind(ctx, *planned.Request)
	if err != nil {
		return d.Failure(err)
	}
	here, err := j.Run(ctx, engine.Silent)
	if err != nil {
		return d.Failure(err)
	}
	d.alone = comparison{source: planned, here: here, noun: "twin", kept: d.kept, onlyPlanned: true}.judge()
	d.alone.Lines = append(d.alone.Lines, alone+"Its buffers, its rows and the plans inside its functions and triggers were not checked against your database.")
	return nil
}

// costs puts two plans' estimates side by side.
func costs(source, here *plan.Plan) string {
	return "a cost of " + units.Count(here.Root.Estimate.TotalCost) + " compared with your database's " + units.Count(source.Root.Estimate.TotalCost)
}
