package tree

import (
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/widget"
)

// A style is how much room the figures take.
type style struct {
	gap, bar    int
	shortTitles bool
	narrow      bool // one cell for each level of the tree, and millions as M
	dropped     int  // how many of the optional columns are left out
}

// styles go from the roomiest to the tightest. The first that leaves room for the names is taken.
var styles = []style{
	{gap: 2, bar: 10},
	{gap: 2, bar: 6, shortTitles: true},
	{gap: 2, bar: 6, shortTitles: true, narrow: true},
	{gap: 1, bar: 4, shortTitles: true, narrow: true},
	{gap: 1, shortTitles: true, narrow: true},
	{gap: 1, shortTitles: true, narrow: true, dropped: 1},
	{gap: 1, shortTitles: true, narrow: true, dropped: 4},
}

// columns is the figures at the right of the tree. Their widths only grow, so that scrolling does not shuffle them.
type columns struct {
	style
	shown  []report.FigureColumn
	widths []int
}

func newColumns(all []report.FigureColumn, look style, inclusive bool) columns {
	c := columns{style: look}
	for _, column := range all {
		if column.Optional && look.dropped > 0 {
			look.dropped--
			continue
		}
		if look.shortTitles {
			column.Title = column.Short
		}
		if inclusive {
			column.Title = strings.Replace(column.Title, "self", "total", 1)
		}
		c.shown, c.widths = append(c.shown, column), append(c.widths, len(column.Title))
	}
	return c
}

// cells writes a row's figures, and makes room for them.
func (c *columns) cells(f outline.Figures) []doc.Cell {
	write := units.Count[float64]
	if c.narrow {
		write = units.Short
	}
	cells := make([]doc.Cell, len(c.shown))
	for i, column := range c.shown {
		cells[i] = column.Cell(f, write)
		c.widths[i] = max(c.widths[i], draw.Width(cells[i].Text))
	}
	return cells
}

// line lays out one row. The bar stands beside the figure that it draws.
func (c *columns) line(cell func(i int) draw.Line, bar draw.Line) draw.Line {
	line := make(draw.Line, 0, 2*len(c.shown)+4) // a figure and its padding each, and the bar
	for i, width := range c.widths {
		line = append(line, cell(i).FitRight(width+c.gap)...)
		if c.shown[i].Measures && c.bar > 0 {
			line = append(line, draw.Space(1).Join(bar).Fit(c.bar+1)...)
		}
	}
	return line.Add(draw.Plain, " ")
}

func (c *columns) header() draw.Line {
	return c.line(func(i int) draw.Line { return draw.Text(draw.Dim, c.shown[i].Title) }, nil)
}

func (c *columns) row(cells []doc.Cell, tone draw.Tone, share float64) draw.Line {
	if cells == nil {
		return c.line(func(int) draw.Line { return nil }, nil)
	}
	bar := draw.Text(draw.Warn.Or(draw.Hot, tone == draw.Hot), units.Bar(share, c.bar))
	return c.line(func(i int) draw.Line {
		if cells[i].Text == doc.Unmeasured {
			return nil
		}
		return widget.Cell(cells[i], tone.Or(draw.Warn, cells[i].Mood == doc.Bad))
	}, bar)
}
