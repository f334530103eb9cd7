package widget

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/ui/internal/draw"
)

// A HeatMap draws one table: a row for each first-level partition, and a cell for each leaf partition.
type HeatMap struct {
	window List
	table  *partition.Table
	width  int

	rows                   []heatRow
	rowOf                  map[*partition.Leaf]int
	branchWidth, cellWidth int
	scale                  report.HeatScale
	unnamed                map[report.Heat]draw.Line // the cells of a large table, drawn once
}

type heatRow struct {
	branch string // "" where a long branch goes on
	leaves []*partition.Leaf
	drawn  draw.Line // without the selection, once it has been in view
}

func (h *HeatMap) layOut(table *partition.Table, width int) {
	*h = HeatMap{table: table, width: width, scale: report.ScaleOf(table), rowOf: make(map[*partition.Leaf]int, len(table.Leaves)), unnamed: map[report.Heat]draw.Line{}}
	var branches []string
	members := map[string][]*partition.Leaf{}
	labelWidth, longest := 0, 0
	for _, leaf := range report.InOrder(table) {
		if members[leaf.Branch] == nil {
			branches = append(branches, leaf.Branch)
			h.branchWidth = min(width/4, max(h.branchWidth, draw.Width(leaf.Branch)+2))
		}
		members[leaf.Branch] = append(members[leaf.Branch], leaf)
		longest = max(longest, len(members[leaf.Branch]))
		if len(table.Leaves) <= report.MostLabelledLeaves {
			labelWidth = max(labelWidth, draw.Width(report.CellLabel(leaf)))
		}
	}
	room := width - h.branchWidth - 1
	h.cellWidth = min(labelWidth, 16) + 5
	if longest*h.cellWidth > 3*room || len(table.Leaves) > report.MostLabelledLeaves {
		h.cellWidth = max(1, min(2, room/longest))
	}
	for _, branch := range branches {
		name := branch
		for leaves := range slices.Chunk(members[branch], max(1, room/h.cellWidth)) {
			for _, leaf := range leaves {
				h.rowOf[leaf] = len(h.rows)
			}
			h.rows, name = append(h.rows, heatRow{branch: name, leaves: leaves}), ""
		}
	}
}

// View draws the table of the selected partition.
func (h *HeatMap) View(a *analysis.Analysis, selected *partition.Leaf, width, height int) []draw.Line {
	if selected.Table != h.table || width != h.width {
		h.layOut(selected.Table, width)
	}
	title := report.HeatTitle(h.table)
	tables := a.Partitions.Tables
	if len(tables) > 1 {
		title += fmt.Sprintf(", table %d of %d", slices.Index(tables, h.table)+1, len(tables))
	}
	legend := draw.Text(draw.Dim, " · not run ░▒▓█ work ").Add(draw.Hot, "▲").Add(draw.Dim, " hot ")
	if len(title)+legend.Width()+3 > width {
		legend = draw.Text(draw.Hot, " ▲").Add(draw.Dim, " hot ")
	}
	lines := []draw.Line{draw.Rule(title, width-legend.Width()).Join(legend)}
	h.window.Selected = h.rowOf[selected]
	from, to := h.window.Window(len(h.rows), height-1)
	for i := from; i < to; i++ {
		row := &h.rows[i]
		if row.drawn == nil {
			row.drawn = draw.Text(draw.Dim, " "+row.branch).Fit(h.branchWidth)
			for _, leaf := range row.leaves {
				row.drawn = append(row.drawn, h.cell(leaf, false)...)
			}
			row.drawn = row.drawn.Compact()
		}
		lines = append(lines, row.drawn)
		if i == h.window.Selected {
			draw.Over(lines, []draw.Line{h.cell(selected, true)}, h.branchWidth+h.cellWidth*slices.Index(row.leaves, selected), len(lines)-1, width)
		}
	}
	if len(lines) < height {
		lines = append(lines, nil)
	}
	return lines
}

// HeatTone returns the tone of a cell.
func HeatTone(h report.Heat) draw.Tone {
	if h == report.Idle {
		return draw.Dim
	}
	return draw.Heat0 + draw.Tone(h-report.Cool)
}

func (h *HeatMap) cell(leaf *partition.Leaf, selected bool) draw.Line {
	level := h.scale.Of(leaf)
	symbol, tone := level.Symbol(), HeatTone(level)
	if h.cellWidth <= 2 {
		if selected {
			return draw.Text(draw.Caret, strings.Repeat("●", h.cellWidth))
		}
		if h.unnamed[level] == nil {
			h.unnamed[level] = draw.Text(tone, strings.Repeat(symbol, h.cellWidth))
		}
		return h.unnamed[level]
	}
	label := Tail(report.CellLabel(leaf), h.cellWidth-5)
	text := symbol + " " + label + strings.Repeat(" ", max(0, h.cellWidth-4-draw.Width(label)))
	if selected {
		return draw.Text(draw.Strong, "[").Add(tone, text).Add(draw.Strong, "]")
	}
	return draw.Space(1).Add(tone, text).Add(draw.Plain, " ")
}

// LeafAt returns the partition that was drawn at a cell, or nil.
func (h *HeatMap) LeafAt(x, y int) *partition.Leaf {
	row := h.window.top + y - 1
	if y < 1 || row >= len(h.rows) || x < h.branchWidth {
		return nil
	}
	at := (x - h.branchWidth) / h.cellWidth
	if at >= len(h.rows[row].leaves) {
		return nil
	}
	return h.rows[row].leaves[at]
}

// Vertical returns the partition above or below one, or nil at the edge.
func (h *HeatMap) Vertical(leaf *partition.Leaf, direction int) *partition.Leaf {
	row, ok := h.rowOf[leaf]
	if !ok || row+direction < 0 || row+direction >= len(h.rows) {
		return nil
	}
	next := h.rows[row+direction].leaves
	return next[min(len(next)-1, slices.Index(h.rows[row].leaves, leaf))]
}
