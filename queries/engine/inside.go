package engine

import (
	"context"
	"errors"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine/internal/nested"
)

const (
	offerTwin = "Your server does not show the statements that run inside functions and triggers. " +
		"To see them on a local copy, use hotleaf try --twin, or press t in the explorer."
	lacksModule = "The statements inside functions and triggers are not shown. To show them, the private server needs the contrib module auto_explain. " +
		"For a twin, it also needs PostgreSQL 15 or later."
)

// transact runs one execution of the job. While the job is watching, it also notes the functions that the query can call,
// and what it read if it called any or timed out.
func (j *Job) transact(ctx context.Context, work func(*db.Tx) error) error {
	policy := j.Site.Policy(j.Request, j.Call)
	policy.Counted = j.watching && len(j.Query.Setup()) == 0
	return j.Site.Conn.Do(ctx, policy, func(tx *db.Tx) error {
		err := work(tx)
		j.cautions = tx.Cautions()
		tellsMore := db.IsTimeout(err) || err == nil && tx.MayCallFunctions()
		if policy.Counted && tellsMore {
			// The plan, or the timeout, is worth reporting without these.
			j.seen.Reads, _ = tx.Reads(ctx)
			j.seen.Functions, _ = tx.Functions(ctx)
		}
		return err
	})
}

// lookInside adds to the first plan what is known of the functions and triggers that ran in it.
// The query of a plan with neither is not run again.
func (j *Job) lookInside(ctx context.Context, plans Explained, progress Reporter) (Explained, error) {
	p, inside := plans[0], j.seen
	inside.TriggerBlocks, inside.DeferredMS = p.Inside.TriggerBlocks, p.Inside.DeferredMS
	timedOut := inside.TimedOutAfter > 0
	fires := len(p.Fields.Items("Triggers")) > 0 || inside.TriggerBlocks > 0 || timedOut && j.writes()
	// The planner puts the body of a simple SQL function in place of its call.
	calls := slices.ContainsFunc(inside.Functions, func(f plan.Function) bool { return plan.CallerOf(f.Name, p.Nodes) != nil })
	switch {
	case !fires && !calls:
		inside.Functions = nil
	case j.Site.Private == nil && inside.Functions != nil:
		inside.Note = offerTwin
	case j.Site.Private != nil:
		progress(Progress{Step: "Looking inside functions and triggers", Fraction: -1})
		if err := j.collectNested(ctx, &inside); err != nil {
			return nil, err
		}
	}
	if inside.Functions == nil && !timedOut {
		inside.Reads = nil
	}
	for i, s := range inside.Statements {
		if p.Analyzed {
			inside.Statements[i].Blocks = min(s.Blocks, p.Total.Buffers.Shared())
		}
	}
	plans[0] = p.With(inside)
	return plans, nil
}

// collectNested runs the query again for its nested statements. It fails only if nothing more can be run.
func (j *Job) collectNested(ctx context.Context, inside *plan.Inside) error {
	detail := j.Detail
	detail.NoAnalyze = false
	query := nested.Query{
		Server: j.Site.Private, Conn: j.Site.Conn, Policy: j.Site.Policy(j.Request, j.Call), Call: j.Call, Detail: detail,
		TimesOut: inside.TimedOutAfter > 0,
	}
	statements, omitted, err := query.Collect(ctx)
	switch {
	case db.IsFatal(ctx, err):
		return err
	case errors.Is(err, db.ErrNoAutoExplain):
		inside.Note = lacksModule
	case err != nil:
		inside.Note = "The statements inside functions and triggers are not shown. hotleaf ran the query again to record them, and that run failed."
	case statements == nil && query.TimesOut:
		inside.Note = "No statement inside a function or a trigger finished before the timeout, so none is shown. Raise --timeout to see them."
	default:
		inside.Statements, inside.Note, inside.Functions = statements, omitted, nil
	}
	return nil
}
