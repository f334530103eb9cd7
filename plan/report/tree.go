package report

import (
	"slices"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/units"
)

// tree draws the plan with its first folds, and below each node what it does.
func tree(a *analysis.Analysis) *doc.Table {
	o := outline.New(a)
	columns := slices.DeleteFunc(FigureColumns(o), func(c FigureColumn) bool { return c.Title == missColumn.Title })
	table := &doc.Table{Columns: slices.Concat(doc.Columns("node"), titlesOf(columns), []doc.Column{{}}), Drawn: true, Below: map[int][]string{}}
	for i, row := range o.Rows {
		title, target := o.Name(i)
		if target != "" {
			title += " on " + target
		}
		// Indentation stops growing where it would push the figures out of sight.
		skip := max(0, row.Depth-30)
		name := o.Guides(i, skip) + o.Marker(i) + " " + units.Clip(title, 100)
		if hidden := o.Hidden(i); hidden > 0 {
			name += " +" + units.Count(hidden) + " folded"
		}
		figures, _ := o.Figures(i)
		estimate := doc.Text(missWords(figures.Miss))
		if estimate.Text != "" {
			table.Columns[len(table.Columns)-1].Title = missColumn.Title
		}
		table.Add(slices.Concat([]doc.Cell{doc.Text(name)}, cellsOf(columns, figures, units.Count[float64]), []doc.Cell{estimate})...)
		if row.IsGroup() {
			continue
		}
		for _, text := range clauseLines(Clauses(a, row.Node, !o.IsOpen(i))) {
			table.Below[i] = append(table.Below[i], o.GuidesBelow(i, skip)+text)
		}
	}
	return table
}

// clauseLines puts as many clauses on a line as a page has room for.
func clauseLines(clauses []Clause) (lines []string) {
	const room, longest = 80, 200
	for _, c := range clauses {
		c.Text = units.Clip(c.Text, longest)
		last := len(lines) - 1
		if last >= 0 && len(lines[last])+len(c.String()) < room {
			lines[last] += " · " + c.String()
		} else {
			lines = append(lines, c.String())
		}
	}
	return lines
}
