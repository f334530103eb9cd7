package report

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/units"
)

// A FigureColumn is one of the figures that stand beside a node.
type FigureColumn struct {
	doc.Column
	Short    string // the title where room is scarce
	Measures bool   // it is the figure that the plan's nodes are ranked by
	// Cell writes the figure, with counts written by write.
	Cell func(f outline.Figures, write func(float64) string) doc.Cell
}

type (
	figures = outline.Figures
	counter = func(float64) string
)

func countColumn(title, short string, of func(figures) plan.Figure) FigureColumn {
	return FigureColumn{Column: doc.Columns(title)[0], Short: short, Cell: func(f figures, write counter) doc.Cell { return doc.Figure(of(f), write) }}
}

var (
	timeColumn = FigureColumn{Column: doc.Column{Title: "self time", Right: true}, Short: "self time", Cell: func(f figures, _ counter) doc.Cell {
		cell := doc.Duration(plan.Known(f.MS))
		if f.Apportioned() && f.MS > 0 {
			cell.Text = "~" + cell.Text
		}
		return cell
	}}
	rowsColumn = FigureColumn{Column: doc.Column{Title: "rows", Right: true}, Short: "rows", Cell: func(f figures, write counter) doc.Cell {
		return doc.Rows(f.Rows, f.RowsMargin, write)
	}}
	missColumn = FigureColumn{Column: doc.Column{Title: "estimate", Right: true, Optional: true}, Short: "estimate", Cell: func(f figures, _ counter) doc.Cell {
		return missCell(f.Miss)
	}}
	ioColumn = FigureColumn{Column: doc.Column{Title: "I/O time", Right: true, Optional: true}, Short: "I/O", Cell: func(f figures, _ counter) doc.Cell {
		return doc.Duration(plan.Known(f.IOMS))
	}}
	loopsColumn    = countColumn(">loops", "loops", func(f figures) plan.Figure { return f.Loops })
	expectedColumn = countColumn("?>expected", "expected", func(f figures) plan.Figure { return f.EstimatedRows })
	plannedColumn  = countColumn(">est. rows", "est. rows", func(f figures) plan.Figure { return f.EstimatedRows })
	fetchesColumn  = countColumn(">heap fetches", "fetches", figures.Fetches)
	tempColumn     = countColumn("?>temp blocks", "temp", func(f figures) plan.Figure { return plan.Known(f.Temp) })
	removedColumn  = countColumn("?>removed", "removed", func(f figures) plan.Figure { return plan.Known(f.Removed) })
)

func costColumn(p *plan.Plan) FigureColumn {
	return countColumn(">self cost", "self cost", func(f figures) plan.Figure { return plan.Figure{Value: f.Cost, Known: p.HasCosts} })
}

func buffersColumn(p *plan.Plan) FigureColumn {
	return countColumn(">buffers", "buffers", func(f figures) plan.Figure { return plan.Figure{Value: f.Blocks, Known: p.HasBuffers} })
}

func missCell(miss outline.Miss) doc.Cell {
	if miss.Factor == 0 {
		return doc.Cell{}
	}
	cell := doc.Cell{Text: units.Short(miss.Factor) + "x high", Number: plan.Known(miss.Factor)}
	if miss.Low {
		cell.Text = units.Short(miss.Factor) + "x low"
	}
	if miss.Starts {
		cell.Mood = doc.Bad
	}
	return cell
}

// FigureColumns returns the figures that a plan has, and none that it lacks.
func FigureColumns(o *outline.Outline) []FigureColumn {
	p := o.Plan()
	var columns []FigureColumn
	add := func(column FigureColumn, has, measures bool) {
		column.Measures = measures
		if has {
			columns = append(columns, column)
		}
	}
	whole, measure := o.Sum(), p.Measure()
	add(timeColumn, p.Timed, true)
	add(costColumn(p), !p.Timed && p.HasCosts, measure == plan.ByCost)
	add(plannedColumn, !p.Analyzed && p.HasCosts, false)
	add(loopsColumn, p.Analyzed, false)
	add(rowsColumn, p.Analyzed, false)
	add(expectedColumn, p.Analyzed && p.HasCosts, false)
	add(missColumn, slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool { return outline.MissOf(n).Factor > 0 }), false)
	add(fetchesColumn, whole.Fetches().Known, false)
	add(buffersColumn(p), p.HasBuffers, measure == plan.ByBuffers)
	add(tempColumn, whole.Temp > 0, false)
	add(ioColumn, whole.IOMS > 0, false)
	return columns
}

func titlesOf(columns []FigureColumn) []doc.Column {
	titles := make([]doc.Column, len(columns))
	for i, column := range columns {
		titles[i] = column.Column
	}
	return titles
}

func cellsOf(columns []FigureColumn, f figures, write counter) []doc.Cell {
	cells := make([]doc.Cell, len(columns))
	for i, column := range columns {
		cells[i] = column.Cell(f, write)
	}
	return cells
}
