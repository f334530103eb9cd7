package engine

import (
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries/db"
)

// WriteWork is what a write did that its plan does not show.
type WriteWork struct {
	// TriggerBlocks is the buffers of the triggers and foreign keys that ran after the plan's last node.
	TriggerBlocks plan.Figure
	// Changed is the rows that changed in all tables, by those triggers too.
	Changed plan.Figure
}

// ExplainWrite runs a write once, and then its deferred triggers.
func (j *Job) ExplainWrite(ctx context.Context) (Explained, WriteWork, error) {
	var raw []byte
	var statement, deferred db.Counters
	err := j.Site.Conn.Do(ctx, j.Site.Policy(j.Request, j.Call), func(tx *db.Tx) (err error) {
		statement, err = tx.Count(ctx, func() (err error) {
			raw, err = tx.Explain(ctx, j.Call, j.Detail)
			return err
		})
		j.cautions = tx.Cautions()
		if err == nil {
			deferred, err = tx.Count(ctx, func() error { return tx.FireDeferred(ctx) })
		}
		return err
	})
	plans, err := j.ReadAnswer(raw, err)
	if err != nil || !statement.Counted {
		return plans, WriteWork{}, err
	}
	blocks := float64(deferred.Buffers)
	if slices.ContainsFunc(plans, func(p *plan.Plan) bool { return len(p.Fields.Items("Triggers")) > 0 }) {
		shown := plans.total(func(p *plan.Plan) plan.Figure { return p.Blocks(&p.Total.Buffers) })
		blocks += max(0, float64(statement.Buffers)-shown)
	}
	return plans, WriteWork{TriggerBlocks: plan.Known(blocks), Changed: plan.Known(float64(statement.Changed))}, nil
}
