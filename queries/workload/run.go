package workload

import (
	"context"
	"errors"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samples"
)

// A Runner runs many queries on one site. Its caller has the engine's turn.
type Runner struct {
	Site     *engine.Site
	Request  request.Request
	Progress engine.Reporter
	// Steady leaves out of the plans all that depends on the clock or the cache, so that their findings repeat.
	Steady bool
}

// batchSize bounds the work that is left to do when a run is interrupted.
const batchSize = 500

// Run returns an outcome for each item, in their order. A query that fails is an outcome like any other.
// If the context ends or the server is lost, it returns those that are done, with the error.
func (r Runner) Run(ctx context.Context, items []Item) (done []*Outcome, err error) {
	r.Request.NoTiming = r.Request.NoTiming || r.Steady
	pace := engine.NewPace(len(items), r.Progress)
	for some := range slices.Chunk(items, batchSize) {
		b := &batch{Runner: r, pace: pace, followed: map[samples.Pin]samples.Pin{}}
		err = b.run(ctx, some)
		done = append(done, b.advise(ctx)...)
		if err != nil {
			break
		}
	}
	for _, o := range done {
		if err == nil && o.Run != nil {
			err = r.findUnindexedKeys(ctx, o)
		}
	}
	return done, err
}

type batch struct {
	Runner
	pace     *engine.Pace
	outcomes []*Outcome
	followed map[samples.Pin]samples.Pin // many queries share a pin
}

func (b *batch) run(ctx context.Context, items []Item) error {
	for _, it := range items {
		o := &Outcome{Item: it, Err: it.Fault}
		b.outcomes = append(b.outcomes, o)
		if o.Err != nil {
			continue
		}
		b.retype(ctx, o)
		err := b.bind(ctx, o)
		if err != nil {
			return err
		}
	}
	err := b.runInSeries(ctx)
	for _, o := range b.outcomes {
		if err != nil {
			break
		}
		err = b.finish(ctx, o)
	}
	return err
}

// finish runs a query that no series has run, and tries again with types if the server rejects its text.
func (b *batch) finish(ctx context.Context, o *Outcome) error {
	if o.Err == nil && o.plans == nil {
		b.pace.Step("Running " + o.Name)
		o.Err = b.explain(ctx, o)
	}
	if o.mayLackTypes() && b.revive(ctx, o) {
		err := b.bind(ctx, o)
		if err != nil {
			return err
		}
		if o.Err == nil {
			o.Err = b.explain(ctx, o)
		}
	}
	return b.planInstead(ctx, o)
}

func (b *batch) explain(ctx context.Context, o *Outcome) (err error) {
	effects, _ := sqleffects.Classify(o.Query.Main.SQL) // one that cannot be read is no known write
	writes := effects.Write != "" && o.job.AllowWrites && !o.job.NoAnalyze
	for range b.rounds(o.job) {
		if writes {
			o.plans, o.Written, err = o.job.ExplainWrite(ctx)
		} else {
			o.plans, err = o.job.Explain(ctx)
		}
		if err != nil {
			return err
		}
	}
	if writes && !o.Written.TriggerBlocks.Known {
		o.notice("The buffers of triggers and foreign keys are not counted, because track_counts is off.")
	}
	return nil
}

func (b *batch) rounds(j *engine.Job) int {
	if j.NoAnalyze {
		return 1
	}
	return 1 + b.Request.Warmups
}

// planInstead plans a query that was refused or has timed out. It returns an error only if no other query could run either.
func (b *batch) planInstead(ctx context.Context, o *Outcome) error {
	_, refused := errors.AsType[*db.RefusedError](o.Err)
	guessedWrong := rejectsValues(o.Err) && (o.guessed || o.Chosen())
	wasToRun := o.job != nil && !o.job.NoAnalyze
	canBePlanned := refused || guessedWrong || o.TimedOut()
	if ctx.Err() == nil && wasToRun && canBePlanned {
		planned := o.job.PlanOnly()
		if guessedWrong {
			planned.Generic, planned.Call.Values = true, nil
			o.Err = o.valuesRejected()
			o.dropValues()
		}
		plans, err := planned.Explain(ctx)
		switch {
		case o.TimedOut():
			o.plans = plans
		case err == nil:
			o.job, o.plans, o.Unrun, o.Err = planned, plans, o.Err, nil
		default:
			o.Err = err
		}
	}
	o.Barred = hasCode(o.Err, noPrivilege) && b.reasonNotToRun(o) != nil
	return b.fatal(ctx, o)
}

// fatal returns an error that ends the whole run, or nil if only this query has failed.
func (b *batch) fatal(ctx context.Context, o *Outcome) error {
	if ctx.Err() != nil || o.Err == nil {
		return ctx.Err()
	}
	return b.Site.Conn.Connect(ctx)
}

// advise analyses the plans with one look at the catalog, and returns the outcomes that are done.
func (b *batch) advise(ctx context.Context) []*Outcome {
	done := slices.DeleteFunc(b.outcomes, func(o *Outcome) bool {
		return o.plans == nil && (o.Err == nil || errors.Is(o.Err, context.Canceled))
	})
	var plans []*plan.Plan
	for _, o := range done {
		for i, p := range o.plans {
			o.MS = o.MS.Plus(p.ExecutionMS())
			if b.Steady {
				o.plans[i] = withoutTiming(p)
			}
		}
		plans = append(plans, o.plans...)
	}
	last, cancel := engine.Afterwards(ctx)
	defer cancel()
	known, err := b.Site.Catalog(last, b.Request, plans...)
	tables := known.Lookup()
	inParallel(done, func(o *Outcome) {
		if o.plans == nil {
			return
		}
		notices := o.Notices
		if err != nil {
			notices = append(slices.Clip(notices), "The catalog could not be read, so partitions are guessed from their names: "+err.Error())
		}
		o.Run = o.job.FinishWith(o.plans, catalog.Catalog{Tables: tablesOf(o.plans, tables), Server: known.Server}, notices...)
	})
	return done
}

// tablesOf picks the tables that some plans read, and the roots of those that are partitions.
func tablesOf(plans []*plan.Plan, all catalog.Lookup) (tables []catalog.Table) {
	picked := map[*catalog.Table]bool{nil: true}
	pick := func(t *catalog.Table) {
		if !picked[t] {
			picked[t], tables = true, append(tables, *t)
		}
	}
	for _, p := range plans {
		for _, n := range p.Nodes {
			t := all[catalog.NameOf(n)]
			if t != nil {
				pick(t)
				pick(all[t.Root])
			}
		}
	}
	return tables
}

// request returns the request for one item.
func (r Runner) request(it Item) request.Request {
	own := r.Request
	own.Query, own.Params = it.Query, it.Values
	own.NoAnalyze = own.NoAnalyze || it.PlanOnly
	return own
}
