package widget

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/ui/internal/draw"
)

// A grid fits a table into a width: first by dropping optional columns, then by cutting the widest text.
type grid struct {
	table   *doc.Table
	natural []int // the widths that would show everything
	widths  []int // 0 for a dropped column
	tight   bool  // something was dropped or cut
}

const (
	gridGap = 2
	// Text is cut to comfortableText before any column is dropped, and to leastText after.
	comfortableText, leastText = 44, 8
)

// measureGrid finds the natural widths, with forMark spare cells beside each title for the mark of sorting.
func measureGrid(table *doc.Table, forMark int) *grid {
	g := &grid{table: table, natural: make([]int, len(table.Columns))}
	for c, column := range table.Columns {
		g.natural[c] = draw.Width(column.Title) + forMark
		for _, row := range table.Rows {
			if len(row[c].Text) > g.natural[c] {
				g.natural[c] = max(g.natural[c], draw.Width(row[c].Text))
			}
		}
	}
	return g
}

// fit sets the widths. The column that is kept stays even if it is optional.
func (g *grid) fit(width, kept int) {
	g.widths = slices.Clone(g.natural)
	var dropped [][]int
	for c := len(g.widths) - 1; c >= 0 && g.needs(comfortableText) > width; c-- {
		together := g.withItsPair(c)
		if g.table.Columns[c].Optional && g.widths[c] > 0 && !slices.Contains(together, kept) {
			g.show(together, false)
			dropped = append(dropped, together)
		}
	}
	// A wide column that went last may have left room for narrower ones.
	for _, together := range slices.Backward(dropped) {
		g.show(together, true)
		g.show(together, g.needs(comfortableText) <= width)
	}
	limit := width
	for limit > leastText && g.needs(limit) > width {
		limit--
	}
	for c, column := range g.table.Columns {
		if !column.Right {
			g.widths[c] = min(g.widths[c], limit)
		}
	}
	g.tight = !slices.Equal(g.widths, g.natural)
}

// withItsPair returns a column, and the one before it if they are a figure before and after: one says nothing without the other.
func (g *grid) withItsPair(c int) []int {
	columns := g.table.Columns
	figure, isAfter := strings.CutSuffix(columns[c].Title, "after")
	followsItsBefore := c > 0 && columns[c-1].Optional && columns[c-1].Title == figure+"before"
	if isAfter && followsItsBefore {
		return []int{c - 1, c}
	}
	return []int{c}
}

func (g *grid) show(columns []int, shown bool) {
	for _, c := range columns {
		g.widths[c] = 0
		if shown {
			g.widths[c] = g.natural[c]
		}
	}
}

// needs returns the table's width if no text column were wider than limit.
func (g *grid) needs(limit int) int {
	total := -gridGap
	for c, width := range g.widths {
		if !g.table.Columns[c].Right {
			width = min(width, limit)
		}
		if width > 0 {
			total += width + gridGap
		}
	}
	return total
}

func (g *grid) line(cell func(c int) draw.Line) draw.Line {
	var line draw.Line
	for c, width := range g.widths {
		if width == 0 {
			continue
		}
		if line != nil {
			line = append(line, draw.Space(gridGap)...)
		}
		if g.table.Columns[c].Right {
			line = append(line, cell(c).FitRight(width)...)
		} else {
			line = append(line, FitName(cell(c), width)...)
		}
	}
	return line
}

func (g *grid) header() draw.Line {
	return g.line(func(c int) draw.Line { return draw.Text(draw.Dim, g.table.Columns[c].Title) })
}

var moodTones = [...]draw.Tone{doc.Good: draw.Good, doc.Bad: draw.Hot, doc.Drawing: draw.Accent}

func (g *grid) row(r int) draw.Line {
	return g.line(func(c int) draw.Line { return Cell(g.table.Rows[r][c], moodTones[g.table.Rows[r][c].Mood]) })
}

// spelledOut gives, under a rule, what the columns had to cut from a row.
func (g *grid) spelledOut(r, width int) []draw.Line {
	if !g.tight {
		return nil
	}
	return draw.Fill(append([]draw.Line{draw.Rule("", width)}, draw.Marked(draw.Dim, "", g.overflow(r), width, 2)...), 3)
}

// overflow returns the cells of a row that are cut or not shown.
func (g *grid) overflow(r int) string {
	var parts []string
	for c, cell := range g.table.Rows[r] {
		title := g.table.Columns[c].Title
		if title != "" && cell.Text != doc.Unmeasured && draw.Width(cell.Text) > g.widths[c] {
			parts = append(parts, title+": "+cell.Text)
		}
	}
	return strings.Join(parts, " · ")
}
