package ui

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/ui/internal/draw"
)

// A sheet shows a report as the commands print it, with table rows that can be selected and opened.
type sheet struct {
	document report.Document
	// open is called on Enter with the selected row. It may be nil.
	open func(block, row int)
	keys []string

	pager
	width    int
	items    []sheetItem
	rows     []int // the items that are table rows
	selected int   // in rows
	moved    bool  // the selection has to be brought into view
}

// A sheetItem is one line: ready to draw, or a table's row, which is drawn when it is in view.
type sheetItem struct {
	line       draw.Line
	grid       *grid
	block, row int
}

func (s *sheet) layOut(width int) {
	s.width, s.items, s.rows = width, nil, nil
	add := func(lines ...draw.Line) {
		for _, line := range lines {
			s.items = append(s.items, sheetItem{line: line})
		}
	}
	for b, block := range s.document {
		if len(s.items) > 0 {
			add(nil)
		}
		if block.Heading != "" {
			add(draw.Rule(block.Heading, width))
		}
		add(prose(block, width)...)
		if block.Table == nil {
			continue
		}
		g := newGrid(block.Table, width-2)
		add(draw.Space(1).Join(g.header()))
		for r := range block.Table.Rows {
			s.rows = append(s.rows, len(s.items))
			s.items = append(s.items, sheetItem{grid: g, block: b, row: r})
		}
	}
	s.selected = max(0, min(s.selected, len(s.rows)-1))
}

// prose draws a block's sentences and code.
func prose(block report.Block, width int) []draw.Line {
	var lines []draw.Line
	for _, text := range block.Lines {
		tone := draw.Plain
		if strings.HasPrefix(text, "Warning") {
			tone = draw.Warn
		}
		lines = append(lines, draw.Indent(draw.Wrap(tone, text, width-3), 1)...)
	}
	if block.Code != "" {
		for _, line := range highlight(strings.TrimRight(block.Code, "\n")) {
			lines = append(lines, draw.Indent(line.Fold(width-4), 3)...)
		}
	}
	return lines
}

func (s *sheet) selection() (sheetItem, bool) {
	if len(s.rows) == 0 {
		return sheetItem{}, false
	}
	return s.items[s.rows[s.selected]], true
}

func (s *sheet) view(_ *model, width, height int) []draw.Line {
	if width != s.width {
		s.layOut(width)
	}
	// What the columns had to cut from the selected row is spelled out below.
	var foot []draw.Line
	if item, ok := s.selection(); ok && item.grid.tight && height > 10 {
		foot = append([]draw.Line{draw.Rule("", width)}, draw.Indent(draw.First(draw.Wrap(draw.Dim, item.grid.overflow(item.row), width-3), 2), 1)...)
		foot = draw.Fill(foot, 3)
	}
	height -= len(foot)
	if s.moved {
		at := s.rows[s.selected]
		s.top, s.moved = min(max(s.top, at+2-height), at-2), false
	}
	from, to := s.window(len(s.items), height)
	lines := make([]draw.Line, height, height+len(foot))
	for i, item := range s.items[from:to] {
		if lines[i] = item.line; item.grid != nil {
			lines[i] = item.grid.row(item.row).Row(from+i == s.rows[s.selected], width)
		}
	}
	return append(lines, foot...)
}

// seek selects the next row with a cell that matches the search.
func (s *sheet) seek(m *model, direction int) {
	if at, found := m.seek(len(s.rows), s.selected, direction, func(i int) bool {
		item := s.items[s.rows[i]]
		return slices.ContainsFunc(item.grid.table.Rows[item.row], func(cell report.Cell) bool { return m.matches(cell.Text) })
	}); found {
		s.selected, s.moved = at, true
	}
}

func (s *sheet) act(m *model, a action) bool {
	switch {
	case len(s.rows) == 0:
	case a == search:
		m.askPattern("Any text in a row.", func() { s.seek(m, 1) })
		return true
	case m.pattern != "" && (a == nextMatch || a == previousMatch):
		s.seek(m, map[action]int{nextMatch: 1, previousMatch: -1}[a])
		return true
	}
	if item, ok := s.selection(); a == choose && ok && s.open != nil {
		s.open(item.block, item.row)
		return true
	}
	by, moves := step(a, s.height, len(s.items))
	if !moves {
		return false
	}
	// The selection steps on if its next row is near. Otherwise the page scrolls, so that text between tables can be read.
	if next := s.selected + by; by*by == 1 && next >= 0 && next < len(s.rows) && s.rows[next] >= s.top-1 && s.rows[next] <= s.top+s.height {
		s.selected, s.moved = next, true
		return true
	}
	if s.top += by; by*by > 1 && len(s.rows) > 0 {
		at, _ := slices.BinarySearch(s.rows, s.rows[s.selected]+by)
		s.selected = min(at, len(s.rows)-1)
	}
	return true
}

func (s *sheet) click(m *model, _, y int) {
	if at, found := slices.BinarySearch(s.rows, s.top+y); found && y < s.height {
		if at == s.selected {
			s.act(m, choose)
		}
		s.selected = at
	}
}

func (s *sheet) hints(*model) []string { return append(slices.Clip(s.keys), "↑↓", "move") }
