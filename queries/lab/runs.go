package lab

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/diff"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
)

// Runs is what run and open print.
type Runs []*Run

// Document reports on one run in full. Several are listed by query, above the one that matters most.
func (runs Runs) Document() report.Document {
	if len(runs) == 1 {
		return runs[0].document()
	}
	groups := runs.Groups()
	slowest := groups[0].Places[0]
	list := report.Block{
		Heading: fmt.Sprintf("%s of %s, by total time", units.Plural(len(runs), "plan"), units.Plural(len(groups), "query", "queries")),
		Table:   runs.GroupTable(groups),
	}
	note := report.Block{Lines: []string{fmt.Sprintf("Plan %d follows, the slowest of the first query. --plan NUMBER shows another.", slowest+1)}}
	if slowest != 0 {
		// What could not be read of the file as a whole is told on its first plan.
		for _, warning := range runs[0].Plan.Warnings {
			note.Lines = append(note.Lines, "Warning on plan 1: "+warning)
		}
	}
	return append(report.Document{list, note}, runs[slowest].document()...)
}

func (r *Run) document() report.Document {
	d := report.Plan(r.Heading(), r.Analysis)
	d[0].Lines = slices.Concat(d[0].Lines, r.Notices)
	return d
}

// Heading says what ran, and where.
func (r *Run) Heading() string { return strings.TrimPrefix(r.Title+" · "+r.Where, " · ") }

// Diff aligns two runs.
func Diff(before, after *Run) report.Diff {
	return report.Diff{Diff: diff.Of(before.Analysis, after.Analysis), BeforeName: before.Heading(), AfterName: after.Heading()}
}

// JSON writes the plans in their own order, and if there are several, their groups.
func (runs Runs) JSON(o report.Object) {
	report.List(o, "plans", runs, func(o report.Object, run *Run) { run.JSON(o) })
	if len(runs) == 1 {
		return
	}
	report.List(o, "queries", runs.Groups(), func(o report.Object, g Group) {
		o.Text("query", g.Query)
		o.Figure("total_ms", g.totalMS)
		o.Int("count", int64(len(g.Places)))
		report.List(o, "plans", g.Places, func(o report.Object, place int) { o.Figure("number", plan.Known(float64(place+1))) })
	})
}

// JSON writes the members of one plan.
func (r *Run) JSON(o report.Object) {
	o.Text("title", r.Title)
	o.Text("where", r.Where)
	o.Text("query", r.SQL)
	o.Figure("duration_ms", report.ElapsedMS(r.Plan))
	report.PlanJSON(o, r.Analysis)
	o.Texts("notices", r.Notices)
}
