package report

import (
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
)

// Tree shows a plan's nodes. On a web page they fold and have bars, and the heat maps follow.
func Tree(heading string, a *analysis.Analysis) doc.Block {
	a = a.Tree().Analysis
	return doc.Block{Heading: heading, Table: tree(a), Graphics: func() doc.Graphics {
		return doc.Graphics{Tree: foldingTree(a), HeatMaps: heatMaps(a)}
	}}
}

// TreeWithTotals is Tree for a report that has several plans.
func TreeWithTotals(heading string, a *analysis.Analysis) doc.Block {
	block := Tree(heading, a)
	block.Lines = []string{Totals(a.Plan)}
	return block
}

// FullDocument is the Document with both plans, for a reader who has neither.
func (d Diff) FullDocument() doc.Document {
	full := append(d.Document(), TreeWithTotals("The plan before", d.Before), TreeWithTotals("The plan after", d.After))
	full[0].Heading = "Before and after"
	if d.AfterSQL != "" {
		full = append(full, doc.Block{Heading: "The query", Code: d.AfterSQL, Folded: true})
	}
	return full
}
