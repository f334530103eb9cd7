package check

import (
	"cmp"
	"maps"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/db"
)

// JSON writes every query.
func (r *Report) JSON(o doc.Object) {
	o.Text("where", r.Where)
	o.Bool("passed", r.Err() == nil && r.Unchecked == 0)
	o.Bool("recorded", r.recorded)
	o.Int("measured", int64(r.measured()))
	o.Int("unchecked", int64(r.Unchecked))
	doc.List(o, "queries", r.Rows, rowJSON)
	o.Texts("gone", r.gone)
	o.Texts("notices", r.notices)
}

func rowJSON(o doc.Object, row *Row) {
	var hot []string
	var values map[string]string
	notices, unrun := row.Notices, ""
	if row.Run != nil {
		values, notices = row.Run.Params, row.Run.Notices
		for _, partition := range row.Run.Partitions.Hot {
			hot = append(hot, partition.Relation)
		}
	}
	if row.Unrun != nil {
		unrun = row.Unrun.Error()
	}
	o.Text("name", row.Name)
	o.Text("file", row.Path)
	o.Text("query", row.Text())
	o.Text("verdict", row.Verdict)
	o.Bool("passed", !row.Fails())
	o.Texts("reasons", row.reasons)
	db.StatusJSON(o, row.Err)
	o.Bool("measured", row.Exercised())
	o.Text("not_run", unrun)
	o.Figure("calls", plan.Known(row.Calls))
	o.Figure("rows", row.Rows())
	o.Figure("shared_blocks", row.Blocks())
	o.Figure("trigger_blocks", row.Written.TriggerBlocks)
	o.Figure("baseline_blocks", row.recordedBlocks())
	o.Figure("execution_ms", row.MS)
	o.Object("values", func(o doc.Object) {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			o.Text(name, values[name])
		}
	})
	o.Text("values_from", row.ValuesFrom)
	doc.List(o, "findings", row.Findings(), func(o doc.Object, f advice.Finding) {
		o.Text("rule", f.Rule)
		o.Text("table", f.Table)
		o.Text("title", f.Title)
		o.Text("message", f.Message)
		o.Text("sql", f.Fix.SQL())
		o.Text("query", cmp.Or(f.Fix, new(advice.Fix)).Query)
	})
	o.Texts("hot", hot)
	row.causes().JSON(o)
	o.Texts("plan_diff", row.planDiff())
	o.Texts("notices", notices)
}
