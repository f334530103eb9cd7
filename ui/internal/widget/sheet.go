package widget

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
)

// A Sheet shows a report as the commands print it, with table rows that can be selected and opened.
type Sheet struct {
	Document doc.Document
	Open     func(block, row int) // called on Enter with the selected row; it may be nil
	Keys     key.Hints
	Search   *Search // needed if there are tables

	Pager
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

func (s *Sheet) layOut(width int) {
	s.width, s.items, s.rows = width, nil, nil
	add := func(lines ...draw.Line) {
		for _, line := range lines {
			s.items = append(s.items, sheetItem{line: line})
		}
	}
	for b, block := range s.Document {
		if len(s.items) > 0 {
			add(nil)
		}
		if block.Heading != "" {
			add(draw.Rule(block.Heading, width))
		}
		add(Prose(block, width)...)
		if block.Table == nil {
			continue
		}
		g := measureGrid(block.Table, 0)
		g.fit(width-2, -1)
		add(draw.Space(1).Join(g.header()))
		for r := range block.Table.Rows {
			s.rows = append(s.rows, len(s.items))
			s.items = append(s.items, sheetItem{grid: g, block: b, row: r})
		}
	}
	s.selected = Clamp(s.selected, len(s.rows))
}

// Prose draws a block's sentences and code.
func Prose(block doc.Block, width int) []draw.Line {
	var lines []draw.Line
	for _, text := range block.Lines {
		lines = append(lines, draw.Paragraph(draw.Plain, text, width)...)
	}
	for _, text := range block.Warnings {
		lines = append(lines, draw.Paragraph(draw.Warn, "Warning: "+text, width)...)
	}
	for _, text := range block.Changes {
		tone := map[byte]draw.Tone{'-': draw.Hot, '+': draw.Good, ' ': draw.Dim}[text[0]]
		for i, line := range draw.Text(tone, strings.ReplaceAll(text[2:], "\t", tab)).Fold(width - 6) {
			mark := text[:2]
			if i > 0 {
				mark = "  "
			}
			lines = append(lines, draw.Space(3).Add(tone, mark).Join(line))
		}
	}
	if block.Code != "" {
		for _, line := range Highlight(strings.TrimRight(block.Code, "\n")) {
			lines = append(lines, draw.Indent(line.Fold(width-4), 3)...)
		}
	}
	return lines
}

// Report returns the document, to be copied.
func (s *Sheet) Report() doc.Document { return s.Document }

// Select selects a row by its number among those of all the tables.
func (s *Sheet) Select(row int) { s.selected, s.moved = row, true }

// Selection returns the selected row, if there are rows.
func (s *Sheet) Selection() (block, row int, ok bool) {
	if len(s.rows) == 0 {
		return 0, 0, false
	}
	item := s.items[s.rows[s.selected]]
	return item.block, item.row, true
}

// View draws the lines that are in view.
func (s *Sheet) View(width, height int) []draw.Line {
	if width != s.width {
		s.layOut(width)
	}
	var foot []draw.Line
	if len(s.rows) > 0 && height > 10 {
		item := s.items[s.rows[s.selected]]
		foot = item.grid.spelledOut(item.row, width)
	}
	if s.moved && len(s.rows) > 0 {
		at := s.rows[s.selected]
		s.Top, s.moved = min(max(s.Top, at+2-height+len(foot)), at-2), false
	}
	if len(foot) > 0 && s.rows[s.selected] >= max(0, s.Top)+height-len(foot) {
		foot = nil // its row is further down, and the text above that needs the room
	}
	height -= len(foot)
	from, to := s.Window(len(s.items), height)
	lines := make([]draw.Line, height, height+len(foot))
	for i, item := range s.items[from:to] {
		lines[i] = item.line
		if item.grid != nil {
			lines[i] = item.grid.row(item.row).Row(from+i == s.rows[s.selected], width)
		}
	}
	return append(lines, foot...)
}

// seek selects the next row with a cell that matches the search.
func (s *Sheet) seek(direction int) {
	s.selected, s.moved = s.Search.Seek(len(s.rows), s.selected, direction, func(i int) bool {
		item := s.items[s.rows[i]]
		return slices.ContainsFunc(item.grid.table.Rows[item.row], func(cell doc.Cell) bool { return s.Search.Matches(cell.Text) })
	})
}

// Act reports whether the sheet took the key.
func (s *Sheet) Act(k key.Key) bool {
	block, row, hasRows := s.Selection()
	switch {
	case !hasRows:
		return s.Pager.Act(k)
	case k == key.Search:
		s.Search.Ask("Any text in a row.", func() { s.seek(1) })
	case s.Search.Pattern != "" && (k == key.Next || k == key.Previous):
		s.seek(k.Direction())
	case k == key.Enter && s.Open != nil:
		s.Open(block, row)
	default:
		return s.move(k)
	}
	return true
}

// move steps to the next row if that is near. Otherwise the page scrolls, so that text between tables can be read.
func (s *Sheet) move(k key.Key) bool {
	by, moves := step(k, s.height, len(s.items))
	next := s.selected + by
	hasNext := next >= 0 && next < len(s.rows)
	switch {
	case by < -1 || by > 1:
		at, _ := slices.BinarySearch(s.rows, s.rows[s.selected]+by)
		s.Top, s.selected = s.Top+by, Clamp(at, len(s.rows))
	case moves && hasNext && s.isNearWindow(s.rows[next]):
		s.Select(next)
	default:
		s.Top += by
	}
	return moves
}

func (s *Sheet) isNearWindow(item int) bool { return item >= s.Top-1 && item <= s.Top+s.height }

// Click selects a row, or opens the selected one.
func (s *Sheet) Click(_, y int) {
	at, found := slices.BinarySearch(s.rows, s.Top+y)
	switch {
	case !found || y >= s.height:
	case at == s.selected:
		s.Act(key.Enter)
	default:
		s.selected = at
	}
}

// Hints returns the sheet's keys.
func (s *Sheet) Hints() key.Hints { return append(slices.Clip(s.Keys), key.UpDown("move")) }
