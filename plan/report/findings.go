package report

import (
	"cmp"
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// Findings gives each finding its words and its fix.
func Findings(a *analysis.Analysis) doc.Document {
	var d doc.Document
	for i, f := range a.Findings {
		block := doc.Block{Heading: fmt.Sprintf("Finding %d: %s (%s)", i+1, f.Title, shareOfWork(a.Plan, &f)), Lines: []string{f.Message}}
		if f.Fix != nil {
			block.Lines = append(block.Lines, "This fix is "+f.Fix.Certainty+", not measured:")
			block.Changes, block.Code = Rewrite(f.Fix), f.Fix.SQL()
		}
		d = append(append(d, block), Alternatives(f)...)
	}
	return d
}

// Rewrite returns what a fix changes in the query, for a Block. The fix may be nil.
func Rewrite(fix *advice.Fix) []string {
	if fix == nil || fix.Query == "" {
		return nil
	}
	return Changes(fix.Replaces, fix.Query)
}

// Alternatives shows a finding's fix for a query that cannot change, and counts the rewrites that have to be measured first.
func Alternatives(f advice.Finding) (d doc.Document) {
	rewrites := 0
	for _, other := range f.Alternatives {
		if other.Query != "" {
			rewrites++
			continue
		}
		lead := "Or, without changing the query:"
		if f.Fix == nil {
			lead = "hotleaf try can measure this fix:"
		}
		d = append(d, doc.Block{Lines: []string{lead}, Code: other.SQL()})
	}
	if rewrites > 0 && (f.Fix == nil || f.Fix.Query == "") {
		d = append(d, doc.Block{Lines: []string{"hotleaf try also measures " + units.Plural(rewrites, "rewrite") + " of the query, and checks that the rows stay the same."}})
	}
	return d
}

// FindingTable lists the findings, for a spreadsheet.
func FindingTable(a *analysis.Analysis) *doc.Table {
	table := &doc.Table{Columns: doc.Columns("rule", ">node", ">share", "message", "sql", "query")}
	for _, f := range a.Findings {
		query := cmp.Or(f.Fix, new(advice.Fix)).Query
		table.Add(doc.Text(f.Rule), doc.Count(plan.Known(float64(f.Node.ID))), doc.Share(f.Share), doc.Text(f.Message), doc.Text(f.Fix.SQL()), doc.Text(query))
	}
	return table
}

func findingsJSON(o doc.Object, a *analysis.Analysis) {
	doc.List(o, "findings", a.Findings, func(o doc.Object, f advice.Finding) {
		o.Text("rule", f.Rule)
		o.Int("node", int64(f.Node.ID))
		o.Text("title", f.Title)
		o.Text("message", f.Message)
		o.Figure("share", plan.Known(f.Share))
		fixJSON(o, cmp.Or(f.Fix, new(advice.Fix)))
		o.Text("table", f.Table)
		o.Bool("estimated", !a.Plan.Analyzed && f.Statement == 0)
		o.Figure("nested", plan.Figure{Value: float64(f.Statement - 1), Known: f.Statement > 0})
		doc.List(o, "alternatives", f.Alternatives, fixJSON)
	})
}

func fixJSON(o doc.Object, fix *advice.Fix) {
	o.Text("sql", fix.SQL())
	o.Text("query", fix.Query)
	o.Text("script", fix.Script)
	o.Text("certainty", fix.Certainty)
}
