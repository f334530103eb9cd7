package widget

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
)

// A SortedTable shows a table in the order of any of its columns.
type SortedTable struct {
	List
	table  *doc.Table
	order  []int // of the table's rows
	sortBy int
	grid   *grid
	width  int
}

// NewSortedTable takes a table that is sorted by a column already.
func NewSortedTable(table *doc.Table, sortedBy int) *SortedTable {
	t := &SortedTable{table: table, order: make([]int, len(table.Rows)), sortBy: sortedBy, grid: measureGrid(table, 1)}
	for i := range t.order {
		t.order[i] = i
	}
	return t
}

// Row returns the selected row's place in the table.
func (t *SortedTable) Row() int { return t.order[t.Selected] }

// SelectRow selects a row by its place in the table.
func (t *SortedTable) SelectRow(row int) { t.Selected = max(0, slices.Index(t.order, row)) }

// sort puts the largest figure first, and names by the alphabet.
func (t *SortedTable) sort(column int) {
	t.sortBy, t.Selected = column, 0
	type keyed struct {
		cell   *doc.Cell
		figure float64
		row    int
	}
	keys := make([]keyed, len(t.order))
	for i, row := range t.table.Rows {
		keys[i] = keyed{&row[column], row[column].Number.Value, i}
	}
	byFigure := t.table.Columns[column].Right
	slices.SortFunc(keys, func(a, b keyed) int {
		order := cmp.Compare(b.figure, a.figure)
		if order == 0 && !byFigure {
			order = strings.Compare(a.cell.Text, b.cell.Text)
		}
		return cmp.Or(order, a.row-b.row)
	})
	for i, k := range keys {
		t.order[i] = k.row
	}
	t.width = 0 // the column may be one that had no room
}

// View draws the titles and the rows that are in view.
func (t *SortedTable) View(width, height int) []draw.Line {
	if width != t.width {
		t.width = width
		t.grid.fit(width-2, t.sortBy)
	}
	header := t.grid.line(func(c int) draw.Line {
		if c == t.sortBy {
			return draw.Text(draw.Strong, "▾"+t.table.Columns[c].Title)
		}
		return draw.Text(draw.Dim, t.table.Columns[c].Title)
	})
	var foot []draw.Line
	if height > 10 {
		foot = t.grid.spelledOut(t.Row(), width)
	}
	lines := []draw.Line{draw.Space(1).Join(header)}
	from, to := t.Window(len(t.order), height-1-len(foot))
	for i, row := range t.order[from:to] {
		lines = append(lines, t.grid.row(row).Row(from+i == t.Selected, width))
	}
	return append(draw.Fill(lines, height-len(foot)), foot...)
}

// Act moves, sorts or searches, and reports whether it took the key.
func (t *SortedTable) Act(k key.Key, search *Search) bool {
	count := len(t.table.Columns)
	switch {
	case k == key.SortNext, k == key.SortPrevious:
		t.sort((t.sortBy + k.Direction() + count) % count)
	case search.Pattern != "" && (k == key.Next || k == key.Previous):
		t.Selected, _ = search.Seek(len(t.order), t.Selected, k.Direction(), func(i int) bool {
			return slices.ContainsFunc(t.table.Rows[t.order[i]], func(cell doc.Cell) bool { return search.Matches(cell.Text) })
		})
	default:
		return t.Move(k, len(t.order))
	}
	return true
}

// Click sorts by a title or selects a row, and reports whether that was selected already.
func (t *SortedTable) Click(x, y int) (again bool) {
	if y != 0 {
		return t.Pick(y-1, len(t.order))
	}
	for c, width := range t.grid.widths {
		if width == 0 {
			continue
		}
		x -= width + gridGap
		if x < 0 {
			t.sort(c)
			break
		}
	}
	return false
}
