package pages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// Legend explains a drawing's marks.
const Legend = "● returned  ○ read, discarded  × dead  · unread  → heap visit  ✓ all-visible"

// marksWidth is the room for the marks before an entry, and again for those around its heap page.
const marksWidth = 2

var marks = map[outcome]doc.Cell{
	unread:   {Text: "·"},
	skipped:  {Text: "○", Mood: doc.Bad},
	filtered: {Text: "○", Mood: doc.Bad},
	unsorted: {Text: "○", Mood: doc.Bad},
	killed:   {Text: "×", Mood: doc.Bad},
	dead:     {Text: "×", Mood: doc.Bad},
	returned: {Text: "●", Mood: doc.Good},
}

// Name returns the index's name, after the Caption if there is one.
func (p *Picture) Name() string { return strings.TrimPrefix(p.Caption+": "+p.index, ": ") }

// Draw returns lines that show the lookup after some of its Steps.
func (p *Picture) Draw(width, height, steps int) []doc.Cell {
	steps = min(steps, p.read)
	s := sketch{Picture: p, steps: steps, heapWidth: len(strconv.Itoa(len(p.allVisible))) + marksWidth}
	s.fitColumns(width - marksWidth - s.heapWidth)
	lines := wrapped(units.Printable(p.definition), width)
	lines = append(lines, doc.Text("  "+s.cells(p.columns)+pad("heap", -s.heapWidth)))
	foot := s.foot(width)
	return slices.Concat(lines, s.list(max(3, height-len(lines)-len(foot))), foot)
}

// A sketch is a picture at one size and one step.
type sketch struct {
	*Picture
	steps     int
	widths    []int
	skips     []int // for each column, how many characters that all its values share are left off
	heapWidth int
}

// pad fills text out to a width: on the left if that is negative.
func pad(text string, width int) string {
	if width < 0 {
		return strings.Repeat(" ", max(0, -width-ansi.StringWidth(text))) + text
	}
	text = ansi.Truncate(text, width, "…")
	return text + strings.Repeat(" ", width-ansi.StringWidth(text))
}

// fitColumns narrows the columns until they fit, first those that say least.
func (s *sketch) fitColumns(room int) {
	const leastWidth, plenty = 3, 24
	s.widths, s.skips = make([]int, len(s.columns)), make([]int, len(s.columns))
	longest, weights := make([]int, len(s.columns)), make([]int, len(s.columns))
	for c, name := range s.columns {
		var read []string
		for i, e := range s.entries {
			if e.row != nil {
				longest[c] = max(longest[c], ansi.StringWidth(e.row.values[c]))
			}
			if e.row != nil && i >= s.first && i < s.first+s.read {
				read = append(read, e.row.values[c])
			}
		}
		s.widths[c], weights[c] = min(plenty, max(longest[c], len(name))), 1
		if len(slices.Compact(read)) <= 1 || c >= s.keys {
			weights[c] = 2
		}
	}
	for over := len(s.widths) + sum(s.widths) - room; over > 0; over-- {
		// A name gives way before any value does.
		spare := func(c int) int { return s.widths[c]*weights[c] + 100*min(1, max(0, s.widths[c]-longest[c])) }
		widest := -1
		for c, width := range s.widths {
			if width > leastWidth && (widest < 0 || spare(c) > spare(widest)) {
				widest = c
			}
		}
		if widest < 0 {
			break
		}
		s.widths[widest]--
	}
	for c := range s.columns {
		if shared := s.sharedStart(c); longest[c] > s.widths[c] && shared > 1 {
			s.skips[c] = min(shared, longest[c]-s.widths[c]+1)
		}
	}
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// sharedStart counts the characters with which all of a column's values begin, unless they are all the same.
func (s *sketch) sharedStart(column int) int {
	var values []string
	for _, e := range s.entries {
		if e.row != nil {
			values = append(values, e.row.values[column])
		}
	}
	least, most := []rune(slices.Min(values)), []rune(slices.Max(values))
	for i := range least {
		if least[i] != most[i] {
			return i
		}
	}
	return 0
}

func (s *sketch) cells(texts []string) (line string) {
	for c, text := range texts {
		line += pad(units.Printable(text), s.widths[c])
		if c+1 == s.keys && c+1 < len(texts) {
			line += "┆"
		} else {
			line += " "
		}
	}
	return line
}

func (s *sketch) entryLine(at int) doc.Cell {
	e := s.entries[at]
	if at >= s.first+s.steps {
		e.outcome = unread
	}
	keys := pad("(no visible row)", len(s.widths)+sum(s.widths))
	if e.row != nil {
		values := slices.Clone(e.row.values)
		for c, skip := range s.skips {
			if skip > 0 {
				values[c] = "…" + string([]rune(values[c])[skip:])
			}
		}
		keys = s.cells(values)
	}
	heap := strconv.Itoa(e.Heap.Page) + markIf(s.isAllVisible(e.Heap.Page), "✓")
	line := marks[e.outcome]
	line.Text += " " + keys + markIf(s.visits(e), "→") + pad(heap, 1-s.heapWidth)
	return line
}

func markIf(shown bool, mark string) string {
	if shown {
		return mark
	}
	return " "
}

// foot gives the counts, and the table's pages from first to last.
func (s *sketch) foot(width int) []doc.Cell {
	t := s.tally(s.steps)
	counts := fmt.Sprintf("%s read, %s returned, %s",
		units.Plural(s.steps, "entry", "entries"), units.Count(t.returned), units.Plural(t.visits, "heap visit", "heap visits"))
	for _, word := range []string{" heap", " entries"} {
		if len(counts) > width {
			counts = strings.Replace(counts, word, "", 1)
		}
	}
	const visitedTitle, visibleTitle = "visited     ", "all-visible "
	cells := max(1, min(len(s.allVisible), width-len(visibleTitle)))
	visited, visible := slices.Repeat([]rune{'·'}, cells), make([]rune, cells)
	for _, page := range t.heapPages {
		visited[min(cells-1, page*cells/max(1, len(s.allVisible)))] = '▲'
	}
	for c := range visible {
		visible[c] = shade(s.allVisible[ceilDiv(c*len(s.allVisible), cells):ceilDiv((c+1)*len(s.allVisible), cells)])
	}
	pages := fmt.Sprintf("%s of %s, %s ✓", units.Count(len(t.heapPages)), units.Plural(len(s.allVisible), "page")+" visited",
		units.Percent(float64(count(s.allVisible))/float64(max(1, len(s.allVisible)))))
	return append(wrapped(counts, width), doc.Text(visitedTitle+string(visited)), doc.Text(visibleTitle+string(visible)), doc.Text(pages))
}

func wrapped(text string, width int) (lines []doc.Cell) {
	for line := range strings.SplitSeq(ansi.Wrap(text, width, ""), "\n") {
		lines = append(lines, doc.Cell{Text: line, Mood: doc.Drawing})
	}
	return lines
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// shade is darker the more of some pages are all-visible.
func shade(pages []bool) rune {
	switch marked := count(pages); {
	case marked == len(pages):
		return '█'
	case marked == 0:
		return '·'
	default:
		return []rune("░▒▓")[3*marked/len(pages)]
	}
}
