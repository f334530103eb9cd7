package engine

import (
	"context"
	"slices"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/queries/db"
)

// WriteWork is what a write did that its plan does not show.
type WriteWork struct {
	// TriggerBlocks is the buffers of the triggers and foreign keys that ran after the plan's last node. The plan's total includes them.
	TriggerBlocks plan.Figure
	// Changed is the rows that changed in all tables, by those triggers too.
	Changed plan.Figure
	// Rejected is set if a deferred constraint or trigger raised an error.
	Rejected bool
}

// RejectedNotice is the notice for a write whose WriteWork is Rejected.
const RejectedNotice = "A deferred constraint or trigger rejects these rows, so the statement would fail at COMMIT unless other statements correct them. " +
	"That check stopped early, so its buffers may be too low."

// ExplainWrite runs a write once, and then its deferred triggers.
func (j *Job) ExplainWrite(ctx context.Context) (Explained, WriteWork, error) {
	return j.explainWrite(ctx, true)
}

// writes reports whether the job is a write that is allowed to run.
func (j *Job) writes() bool {
	if !j.AllowWrites && !j.Site.Sealed {
		return false
	}
	effects, _ := sqleffects.Classify(j.Query.Main.SQL) // what does not parse is not known to write
	return effects.Write != ""
}

func (j *Job) explainWrite(ctx context.Context, withDeferred bool) (Explained, WriteWork, error) {
	var raw []byte
	var statement, deferred db.Counters
	var deferredTook time.Duration
	var rejected bool
	err := j.transact(ctx, func(tx *db.Tx) (err error) {
		statement, err = tx.Count(ctx, func() (err error) {
			raw, err = tx.Explain(ctx, j.Call, j.Detail)
			return err
		})
		if err == nil && withDeferred {
			deferred, err = tx.Count(ctx, func() (err error) {
				began := time.Now()
				defer func() { deferredTook = time.Since(began) }()
				rejected, err = tx.FireDeferred(ctx)
				return err
			})
		}
		return err
	})
	if rejected {
		j.cautions = append(j.cautions, RejectedNotice)
	}
	plans, err := j.ReadAnswer(raw, err)
	if err != nil || !statement.Counted {
		return plans, WriteWork{Rejected: rejected}, err
	}
	blocks := float64(deferred.Buffers)
	if slices.ContainsFunc(plans, func(p *plan.Plan) bool { return len(p.Fields.Items("Triggers")) > 0 }) {
		shown := plans.total(func(p *plan.Plan) plan.Figure { return p.Blocks(&p.Total.Buffers) })
		blocks += max(0, float64(statement.Buffers)-shown)
	}
	inside := plan.Inside{TriggerBlocks: int64(blocks)}
	if deferred.Buffers > 0 { // otherwise the time is that of the round trips
		inside.DeferredMS = deferredTook.Seconds() * 1000
	}
	plans[0] = plans[0].With(inside)
	return plans, WriteWork{TriggerBlocks: plan.Known(blocks), Changed: plan.Known(float64(statement.Changed)), Rejected: rejected}, nil
}
