package widget

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

// A Source shows SQL with line numbers, and with some of its parts marked. It draws only the rows that are asked for.
type Source struct {
	sql   string
	tones []draw.Tone
	marks [][2]int
	width int
	rows  []sourceRow
}

// A sourceRow is the bytes of one row of the screen.
type sourceRow struct {
	from, to int
	number   int // of the line that it starts, or 0 where a long line goes on
}

// NewSource returns a source without marks.
func NewSource(sql string) *Source {
	sql = strings.TrimRight(sql, " \t\r\n")
	return &Source{sql: sql, tones: tonesOf(sql)}
}

// Mark replaces the marks with these byte ranges, which are in order.
func (s *Source) Mark(marks [][2]int) { s.marks = marks }

// Rows returns how many rows the text takes at a width.
func (s *Source) Rows(width int) int {
	if width != s.width {
		s.width, s.rows = width, nil
		start, room := 0, max(8, width-gutter-1)
		if draw.Colourless() {
			room = max(8, room-6) // each mark takes two cells
		}
		for i, line := range strings.Split(s.sql, "\n") {
			s.fold(start, strings.TrimSuffix(line, "\r"), i+1, room)
			start += len(line) + 1
		}
	}
	return len(s.rows)
}

const tab = "    "

func cellsOf(cluster string, width int) int {
	if cluster == "\t" {
		return len(tab)
	}
	return width
}

// fold breaks a line at its spaces.
func (s *Source) fold(start int, line string, number, room int) {
	from, space, used, usedAtSpace := 0, 0, 0, 0
	for clusters := uniseg.NewGraphemes(line); clusters.Next(); {
		at, end := clusters.Positions()
		cells := cellsOf(clusters.Str(), clusters.Width())
		if used+cells > room {
			if usedAtSpace < room/4 {
				space, usedAtSpace = at, used
			}
			s.rows = append(s.rows, sourceRow{start + from, start + space, number})
			from, number, used, usedAtSpace = space, 0, used-usedAtSpace, 0
		}
		used += cells
		if clusters.Str() == " " {
			space, usedAtSpace = end, used
		}
	}
	s.rows = append(s.rows, sourceRow{start + from, start + len(line), number})
}

// Marked returns the first and the last row with a mark, or zeros.
func (s *Source) Marked() (first, last int) {
	if len(s.marks) == 0 {
		return 0, 0
	}
	rowAt := func(offset int) int {
		row, _ := slices.BinarySearchFunc(s.rows, offset, func(r sourceRow, offset int) int { return r.to - offset })
		return min(row, len(s.rows)-1)
	}
	return rowAt(s.marks[0][0] + 1), rowAt(s.marks[len(s.marks)-1][1])
}

// Around returns the row from which a window shows as much of the marks as it can.
func (s *Source) Around(height int) int {
	first, last := s.Marked()
	return max(0, min(first-max(0, height-(last-first+1))/2, len(s.rows)-height))
}

func (s *Source) isMarked(offset int) bool {
	return slices.ContainsFunc(s.marks, func(mark [2]int) bool { return mark[0] <= offset && offset < mark[1] })
}

func (s *Source) toneAt(offset int) draw.Tone {
	return s.tones[offset].Or(draw.Mark, s.isMarked(offset))
}

// Pane draws the rows around the marks under a rule, in at most height lines. The rule says which lines those are, if they are not all.
func (s *Source) Pane(width, height int) []draw.Line {
	rows := s.Rows(width)
	from := s.Around(height - 1)
	to := min(rows, from+height-1)
	lines := []draw.Line{draw.Rule("SQL"+s.position(from, to), width)}
	for row := from; row < to; row++ {
		lines = append(lines, s.Row(row))
	}
	return lines
}

// position counts in the query's lines, as the numbers beside them do. A long line takes several rows.
func (s *Source) position(from, to int) string {
	if to-from >= len(s.rows) {
		return ""
	}
	first, last, count := s.lineAt(from), s.lineAt(to-1), s.lineAt(len(s.rows)-1)
	switch {
	case count == 1:
		return ", in part"
	case first == last:
		return ", line " + units.Count(first) + " of " + units.Count(count)
	default:
		return ", lines " + units.Count(first) + "–" + units.Count(last) + " of " + units.Count(count)
	}
}

func (s *Source) lineAt(row int) int {
	for s.rows[row].number == 0 {
		row--
	}
	return s.rows[row].number
}

// Row draws one row, at the width that Rows was last given.
func (s *Source) Row(i int) draw.Line {
	row := s.rows[i]
	var code draw.Line
	start, hasMark := row.from, false
	for at := row.from + 1; at <= row.to; at++ {
		if at < row.to && s.toneAt(at) == s.toneAt(start) {
			continue
		}
		marked := s.isMarked(start)
		text := strings.ReplaceAll(s.sql[start:at], "\t", tab)
		if marked && draw.Colourless() {
			text = "»" + text + "«"
		}
		code = code.Add(s.toneAt(start), text)
		start, hasMark = at, hasMark || marked
	}
	pointer, number := draw.Space(1), ""
	if hasMark {
		pointer = draw.Text(draw.Warn, "›")
	}
	if row.number > 0 {
		number = units.Count(row.number) + " "
	}
	return pointer.Join(draw.Text(draw.Dim, number).FitRight(gutter-1), code)
}

// OffsetAt returns the byte that was drawn in a cell of a row, or -1.
func (s *Source) OffsetAt(x, row int) int {
	if row < 0 || row >= len(s.rows) {
		return -1
	}
	r := s.rows[row]
	x -= gutter
	for clusters := uniseg.NewGraphemes(s.sql[r.from:r.to]); x >= 0 && clusters.Next(); {
		x -= cellsOf(clusters.Str(), clusters.Width())
		if x < 0 {
			at, _ := clusters.Positions()
			return r.from + at
		}
	}
	return -1
}
