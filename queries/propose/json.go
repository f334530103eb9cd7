package propose

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/workload"
)

// JSON writes the proposal.
func (p *Proposal) JSON(o doc.Object) {
	o.Text("where", p.where)
	o.Bool("measured", p.measured())
	o.Bool("complete", !p.stopped && !p.outOfTime)
	o.Text("measured_on", p.measuredOn)
	o.Int("bytes", size(p.set))
	o.Figure("budget", plan.Figure{Value: float64(p.budget), Known: p.budget > 0})
	doc.List(o, "proposed", p.set, func(o doc.Object, x *candidate) {
		o.Text("name", x.Name)
		o.Text("table", x.Table.Name)
		o.Text("sql", p.fix(x).SQL())
		o.Int("bytes", x.bytes)
		o.Texts("helps", names(p.helps(x)))
		o.Figure("rows_written", plan.Known(x.writes))
		o.Text("message", p.sentence(x))
	})
	o.Text("script", p.migration())
	o.Texts("worse", names(p.worse()))
	o.Texts("not_run_again", names(p.notCopied))
	doc.List(o, "queries", p.queries, func(o doc.Object, q *query) {
		o.Text("name", q.Name)
		o.Text("query", q.Text())
		o.Figure("calls", plan.Known(q.calls))
		o.Text("status", db.Status(q.Err))
		o.Figure("before_blocks", q.blocksBefore())
		o.Figure("after_blocks", q.blocksAfter())
		o.Flag("faithful", q.unfaithful == nil, q.before != nil)
	})
	doc.List(o, "failed", p.failed, func(o doc.Object, failed *workload.Outcome) {
		o.Text("name", failed.Name)
		db.StatusJSON(o, failed.Err)
	})
	doc.List(o, "inserts", p.inserts, func(o doc.Object, cost inserts) {
		o.Text("table", cost.table.Name)
		cost.PerRowJSON(o)
	})
	doc.List(o, "redundant", p.redundant, func(o doc.Object, r redundancy) {
		o.Text("name", r.name.Name)
		o.Text("replaced_by", r.by.Name)
		o.Text("drop", r.drop())
	})
	doc.List(o, "left_out", p.leftOut, func(o doc.Object, left omission) {
		o.Text("index", p.title(left.candidate))
		o.Text("query", left.query)
		o.Text("reason", p.reason(left))
	})
	o.Texts("warnings", p.warnings())
	o.Texts("notices", p.notices)
}
