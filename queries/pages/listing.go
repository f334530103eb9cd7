package pages

import (
	"slices"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// A listing is a line for each entry, and one between two index pages.
type listing struct {
	lines  []doc.Cell
	starts []int // the line of each entry
}

// A span is some of a listing's lines.
type span struct{ from, to int }

func (s span) has(line int) bool { return line >= s.from && line < s.to }

// list draws the entries: around the step while the lookup is under way, and an outline once it is done.
func (s *sketch) list(height int) []doc.Cell {
	var l listing
	for at, e := range s.entries {
		if at > 0 && e.Leaf != s.entries[at-1].Leaf {
			l.lines = append(l.lines, doc.Cell{Text: "┄ next index page", Mood: doc.Drawing})
		}
		l.starts = append(l.starts, len(l.lines))
		l.lines = append(l.lines, s.entryLine(at))
	}
	if len(l.lines) <= height {
		return l.lines
	}
	if s.steps < s.read || s.read+2 <= height {
		from := max(0, min(l.starts[s.first+s.steps-min(1, s.steps)]-height+3, len(l.lines)-height), l.starts[s.first]-2)
		return l.lines[from:min(len(l.lines), from+height)]
	}
	return l.excerpt(s.outline(l, height))
}

// outline chooses both ends of the lookup, and its first returned entries if the ends have none.
func (s *sketch) outline(l listing, height int) []span {
	from, to := max(0, l.starts[s.first]-1), min(len(l.lines), l.starts[s.first+s.read-1]+2)
	tail := span{to - max(1, height/4), to}
	room := height - 1 - (tail.to - tail.from)
	head := span{from, from + room}
	var hidden []int
	for at, e := range s.entries {
		switch line := l.starts[at]; {
		case e.outcome != returned:
		case head.has(line) || tail.has(line):
			return []span{head, tail}
		default:
			hidden = append(hidden, line)
		}
	}
	const leastToSplit = 3 // a line on each side of a gap
	if hidden == nil || room < leastToSplit {
		return []span{head, tail}
	}
	head.to = from + (room-1)/2
	length := room - 1 - (head.to - head.from)
	start := min(hidden[0], tail.from-length)
	return []span{head, {start, start + length}, tail}
}

// excerpt returns the spans' lines, and counts the entries between them.
func (l listing) excerpt(spans []span) (lines []doc.Cell) {
	for i, s := range spans {
		if i > 0 {
			lines = append(lines, l.gap(span{spans[i-1].to, s.from})...)
		}
		lines = append(lines, l.lines[s.from:s.to]...)
	}
	return lines
}

func (l listing) gap(s span) []doc.Cell {
	first, _ := slices.BinarySearch(l.starts, s.from)
	end, _ := slices.BinarySearch(l.starts, s.to)
	if end <= first {
		return nil
	}
	return []doc.Cell{doc.Text("⋮ " + units.Count(end-first) + " more")}
}
