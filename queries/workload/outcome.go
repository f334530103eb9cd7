package workload

import (
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/statements"
)

// An Outcome is what came of one query.
type Outcome struct {
	Item
	Run *engine.Run // nil if it has no plan. After a timeout, the one that the planner expects
	MS  plan.Figure
	// Written is what a write that ran did beside its plan.
	Written engine.WriteWork
	Err     error // why it failed
	// Unrun says why it was only planned, if that was no failure.
	Unrun error
	// Barred is set if the statement writes and the role may not. The server then refuses even to plan it.
	Barred bool

	job    *engine.Job
	plans  engine.Explained
	masked bool
}

// Measured reports whether the query ran to its end.
func (o *Outcome) Measured() bool { return o.Run != nil && o.Run.Plan.Analyzed }

// Runs returns the run, and those of any statements that rules add.
func (o *Outcome) Runs() []*engine.Run {
	if o.Run == nil {
		return nil
	}
	return append([]*engine.Run{o.Run}, o.Run.Further...)
}

// Blocks returns the shared buffers that it took, with those of its triggers.
func (o *Outcome) Blocks() plan.Figure {
	blocks := plan.Figure{Known: o.Measured()}
	for _, run := range o.Runs() {
		blocks.Value += float64(run.Plan.Total.Buffers.Shared())
	}
	return blocks
}

// Cost returns what the planner expects of it.
func (o *Outcome) Cost() (cost float64) {
	for _, run := range o.Runs() {
		cost += run.Plan.Root.Estimate.TotalCost
	}
	return cost
}

// Redact masks the constants in all that may be printed.
func (o *Outcome) Redact() {
	if o.Run != nil {
		o.Run = o.Run.Redacted()
	}
	o.Err, o.Unrun, o.masked = queries.Redact(o.Err), queries.Redact(o.Unrun), true
}

// Text returns the query's SQL, masked if the outcome has been.
func (o *Outcome) Text() string {
	if o.masked {
		return sqltext.Redact(o.Query.Source)
	}
	return o.Query.Source
}

// Excerpt returns the start of a query whose name says nothing, or else "".
func (o *Outcome) Excerpt() string {
	if !o.Observed() {
		return ""
	}
	return units.Clip(statements.OneLine(o.Text()), 80)
}

// Caveats returns the notices about the query's text and values.
func (o *Outcome) Caveats() []string {
	caveats := slices.Concat(o.Notices, queries.SquashNotices(o.Query.Source))
	if o.Written.Rejected {
		caveats = append(caveats, engine.RejectedNotice)
	}
	return caveats
}

// TimedOut reports whether the query was stopped for taking too long.
func (o *Outcome) TimedOut() bool { return db.Status(o.Err) == "timeout" }

// Grew reports whether a query's buffers have risen by over 20%. A rise of one or two is a B-tree that has gained a level.
func Grew(before, after int64) bool { return after-before > 2 && (after-before)*5 > before }

// ExplainHypothetical plans the query again as if the indexes existed. It needs HypoPG.
func (o *Outcome) ExplainHypothetical(ctx context.Context, indexes []sqltree.CreateIndex) (engine.Explained, []db.Hypothetical, error) {
	return o.job.ExplainHypothetical(ctx, indexes)
}

// Findings returns what is wrong with the query's plans, and then with the way that it is sent.
func (o *Outcome) Findings() (all []advice.Finding) {
	for _, run := range o.Runs() {
		all = append(all, run.Findings...)
	}
	if o.Repeats != nil {
		all = append(all, *o.Repeats)
	}
	return all
}
