package report

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/units"
)

// A page lists about mostGrouped of the siblings that fold into groups, and at least leastOfAGroup of each group.
// The heat map has them all.
const mostGrouped, leastOfAGroup = 500, 5

// A treePage lays a plan out for a browser, which needs every row at once, both folded and unfolded.
type treePage struct {
	analysis *analysis.Analysis
	outline  *outline.Outline
	columns  []FigureColumn
	openNow  map[*plan.Node]bool // the nodes that start out unfolded
	children map[int][]int       // rows, by their parent's
	perGroup int
}

func foldingTree(a *analysis.Analysis) *doc.Tree {
	o := outline.New(a)
	t := &treePage{analysis: a, outline: o, columns: pageColumns(o), openNow: map[*plan.Node]bool{}, children: map[int][]int{}}
	for i, row := range o.Rows {
		if !row.IsGroup() {
			t.openNow[row.Node] = o.IsOpen(i)
		}
	}
	o.UnfoldAll()
	groups := 0
	for i, row := range o.Rows {
		t.children[row.Parent] = append(t.children[row.Parent], i)
		if row.IsGroup() {
			groups++
		}
	}
	t.perGroup = max(leastOfAGroup, mostGrouped/max(1, groups))
	return &doc.Tree{Columns: titlesOf(t.columns), BarsOf: a.Plan.Measure().String(), Root: t.branch(0)}
}

// pageColumns puts the figures that matter most first, since a narrow window shows only three.
func pageColumns(o *outline.Outline) []FigureColumn {
	leading := []string{timeColumn.Title, costColumn(o.Plan()).Title, buffersColumn(o.Plan()).Title, rowsColumn.Title}
	var first, rest []FigureColumn
	for _, column := range FigureColumns(o) {
		if slices.Contains(leading, column.Title) {
			first = append(first, column)
		} else {
			rest = append(rest, column)
		}
	}
	return append(first, rest...)
}

func (t *treePage) branch(i int) *doc.Branch {
	o, row := t.outline, t.outline.Rows[i]
	b := &doc.Branch{Whole: t.figures(o.FiguresIf(i, true))}
	b.Name, b.Target = o.Name(i)
	below, left := t.children[i], 0
	if row.IsGroup() {
		below = t.costliest(below)
		left = len(t.children[i]) - len(below)
	} else {
		b.Open, b.About, b.Own = t.openNow[row.Node], About(row.Node), t.figures(o.FiguresIf(i, false))
		b.Remarks = t.remarks(row.Node, !b.Open)
	}
	if o.IsHot(i) {
		b.Name = "▲ " + b.Name
	}
	if o.IsHot(i) || !row.IsGroup() && len(t.findingsOf(row.Node)) > 0 {
		b.Mood = doc.Bad
	}
	for _, child := range below {
		b.Children = append(b.Children, t.branch(child))
	}
	if left > 0 {
		b.Children = append(b.Children, &doc.Branch{Name: units.Count(left) + " more are not listed. None of them did more work than those above."})
	}
	return b
}

// costliest returns the members of a group in their order, or the costliest of them if they are too many.
func (t *treePage) costliest(rows []int) []int {
	if len(rows) <= t.perGroup {
		return rows
	}
	work := make(map[int]float64, len(rows))
	for _, i := range rows {
		work[i] = t.outline.FiguresIf(i, true).Of(t.analysis.Plan.Measure())
	}
	return slices.SortedStableFunc(slices.Values(rows), func(a, b int) int { return cmp.Compare(work[b], work[a]) })[:t.perGroup]
}

func (t *treePage) figures(f outline.Figures) doc.Figures {
	figures := doc.Figures{Cells: cellsOf(t.columns, f, shortIfLong)}
	measure := t.analysis.Plan.Measure()
	if whole := t.outline.Sum().Of(measure); whole > 0 {
		figures.Share = f.Of(measure) / whole
	}
	return figures
}

// shortIfLong writes a count so that it fits its column.
func shortIfLong(count float64) string {
	if count >= 1e8 {
		return units.Short(count)
	}
	return units.Count(count)
}

func (t *treePage) findingsOf(n *plan.Node) (remarks []doc.Remark) {
	for i, f := range t.analysis.Findings {
		if f.Node == n {
			remarks = append(remarks, doc.Remark{Text: "● Finding " + units.Count(i+1) + ": " + f.Title, Mood: doc.Bad})
		}
	}
	return remarks
}

func (t *treePage) remarks(n *plan.Node, folded bool) []doc.Remark {
	const longest = 400
	remarks := t.findingsOf(n)
	for _, c := range Clauses(t.analysis, n, folded) {
		c.Text = units.Clip(c.Text, longest)
		remark := doc.Remark{Text: c.String()}
		if c.Alert {
			remark.Mood = doc.Bad
		}
		remarks = append(remarks, remark)
	}
	return remarks
}
