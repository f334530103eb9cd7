package report

import (
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/cause"
	"example.com/hotleaf/plan/diff"
	"example.com/hotleaf/plan/doc"
)

// JSON writes both plans' totals, the changes of access method, and every aligned step.
func (d Diff) JSON(o doc.Object) {
	o.Text("measure", d.Measure.String())
	o.Object("before", func(o doc.Object) { totalsJSON(o, d.BeforeName, d.BeforeAt, d.Before) })
	o.Object("after", func(o doc.Object) { totalsJSON(o, d.AfterName, d.AfterAt, d.After) })
	doc.List(o, "differences", d.differences(), func(o doc.Object, value cause.Change) {
		o.Text("name", value.Name)
		o.Text("before", value.Before)
		o.Text("after", value.After)
	})
	d.Changes.JSON(o)
	doc.List(o, "access_changes", d.Access, func(o doc.Object, change diff.AccessChange) {
		o.Text("table", change.Table)
		o.Texts("leaves", change.Labels)
		o.Text("before", change.Before)
		o.Text("after", change.After)
		o.Figure("before_shared_blocks", d.Before.Plan.Blocks(&change.BeforeWork.Buffers))
		o.Figure("after_shared_blocks", d.After.Plan.Blocks(&change.AfterWork.Buffers))
	})
	doc.List(o, "steps", d.Steps, func(o doc.Object, s diff.Step) {
		o.Text("name", d.stepName(&s, ""))
		o.Text("relation", s.Node().Relation)
		o.Object("before", sideJSON(d.Before.Plan, s.Before))
		o.Object("after", sideJSON(d.After.Plan, s.After))
	})
}

func totalsJSON(o doc.Object, name string, at time.Time, a *analysis.Analysis) {
	o.Text("name", name)
	o.Time("at", at)
	o.Figure("planning_ms", a.Plan.PlanningMS())
	o.Figure("execution_ms", a.Plan.ExecutionMS())
	o.Figure("shared_blocks", a.Plan.Blocks(&a.Plan.Total.Buffers))
	o.Texts("hot", hotLabels(a))
	o.Texts("warnings", a.Plan.Warnings)
}

func sideJSON(p *plan.Plan, s diff.Side) func(doc.Object) {
	if s.Node == nil {
		return nil
	}
	return func(o doc.Object) {
		o.Int("id", int64(s.Node.ID))
		o.Text("type", s.Node.Type)
		o.Texts("indexes", s.Node.Indexes())
		o.Figure("loops", s.Node.Loops())
		o.Figure("self_ms", p.Time(s.Work.MS))
		o.Figure("self_shared_blocks", p.Blocks(&s.Work.Buffers))
	}
}

func hotLabels(a *analysis.Analysis) []string {
	labels := make([]string, len(a.Partitions.Hot))
	for i, leaf := range a.Partitions.Hot {
		labels[i] = leaf.Label
	}
	return labels
}
