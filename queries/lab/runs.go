package lab

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/report"
)

// Runs is what run and open print.
type Runs []*Run

// Document reports on each run in turn.
func (runs Runs) Document() report.Document {
	var d report.Document
	for _, run := range runs {
		part := report.Plan(run.Heading(), run.Analysis)
		part[0].Lines = slices.Concat(part[0].Lines, run.Notices)
		d = append(d, part...)
	}
	return d
}

// Heading says what ran, and where.
func (r *Run) Heading() string { return strings.TrimPrefix(r.Title+" · "+r.Where, " · ") }

// JSON writes the "plans" member.
func (runs Runs) JSON(o report.Object) {
	report.List(o, "plans", runs, func(o report.Object, run *Run) { run.JSON(o) })
}

// JSON writes the members of one plan.
func (r *Run) JSON(o report.Object) {
	o.Text("title", r.Title)
	o.Text("where", r.Where)
	o.Text("query", r.SQL)
	report.PlanJSON(o, r.Analysis)
	o.Texts("notices", r.Notices)
}
