package tree

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/widget"
)

// A layout is how the tree fits its pane. It is made anew when the pane, the folds or a switch change.
type layout struct {
	width, room int
	columns     columns
	nameWidth   int
	skip        int  // levels that have slid out at the left
	wanted      int  // lines, with the titles
	terse       bool // even an important row has only the lines that are left over
	rowOfLine   []int
	firstRow    int
}

func (s *view) figures(i int) (outline.Figures, bool) {
	if s.inclusive {
		return s.outline.Inclusive(i)
	}
	return s.outline.Figures(i)
}

// layOut takes the roomiest style that leaves the names around the selection whole.
func (s *view) layOut(width, room int) {
	if s.layout.width == width && s.layout.room == room {
		return
	}
	s.layout = layout{width: width, room: room}
	l := &s.layout
	from, to := max(0, s.Selected-room), min(len(s.outline.Rows), s.Selected+room)
	for _, look := range styles {
		l.columns = newColumns(s.figureColumns, look, s.inclusive)
		names := 0
		for i := from; i < to; i++ {
			figures, _ := s.figures(i)
			l.columns.cells(figures)
			names = max(names, s.name(i, draw.Plain, width, i == s.Selected).Width())
		}
		l.nameWidth = width - 1 - l.columns.header().Width()
		if l.nameWidth >= min(names, width/2) {
			break
		}
	}
	l.wanted = 1 + s.shareSpareLines(room-1)
	if s.alone && l.wanted > room {
		l.terse = true // with so few lines, one node's remarks would push the other nodes out of view
		l.wanted = 1 + s.shareSpareLines(room-1)
	}
}

func (s *view) tree(height int) []draw.Line {
	l, count := &s.layout, len(s.outline.Rows)
	s.slide()
	from, to := s.WindowOf(count, height-1, s.linesOf)
	figures, cells := make([]outline.Figures, to-from), make([][]doc.Cell, to-from)
	for i := range cells {
		var shown bool
		figures[i], shown = s.figures(from + i)
		if shown {
			cells[i] = l.columns.cells(figures[i])
		}
	}
	header := l.columns.header()
	l.nameWidth, l.firstRow, l.rowOfLine = l.width-1-header.Width(), from, l.rowOfLine[:0]
	corner := draw.Text(draw.Dim, widget.Position(from, to, count))
	if s.inclusive {
		corner = corner.Add(draw.Warn, " with children")
	}
	lines := []draw.Line{draw.Spread(corner, header, l.width)}
	measure := s.analysis.Plan.Measure()
	whole := measure.Of(&s.analysis.Plan.Total)
	for i := from; i < to; i++ {
		tone := s.rowTone(i, figures[i-from])
		name, under := s.words(i, tone)
		first := name.Fit(l.nameWidth).Join(l.columns.row(cells[i-from], tone, figures[i-from].Of(measure)/whole))
		for _, line := range append([]draw.Line{first}, under...) {
			lines, l.rowOfLine = append(lines, line.Row(i == s.Selected, l.width)), append(l.rowOfLine, i)
		}
	}
	return lines[:min(len(lines), height)]
}

// A name longer than longName is cut, or the rest of the tree would slide out of view.
const longName = 40

// slide moves a deep tree to the left, as far as the selected node's name needs.
func (s *view) slide() {
	l, indent := &s.layout, 2
	if l.columns.narrow {
		indent = 1
	}
	depth := s.outline.Rows[s.Selected].Depth
	l.skip = depth // to measure the name without its indent
	name := min(longName, s.name(s.Selected, draw.Plain, l.width, false).Width())
	l.skip = max(0, depth-max(2, (l.nameWidth-name+1)/indent))
	if l.skip > 0 {
		l.skip = min(depth-1, l.skip+1) // the mark at the left takes a cell
	}
}

func (s *view) linesOf(i int) int {
	if s.linesUnder(i) == 0 {
		return 1
	}
	_, under := s.words(i, draw.Plain)
	return 1 + len(under)
}

// words returns a row's name, and what its node does: beside the name if it fits there, or else under it.
func (s *view) words(i int, tone draw.Tone) (name draw.Line, under []draw.Line) {
	const leastBeside = 12
	l := &s.layout
	name = s.name(i, tone, l.nameWidth, true)
	clauses, _ := s.clauses(i)
	if len(clauses) == 0 {
		return name, nil
	}
	beside, room, most := joined(clauses), l.nameWidth-name.Width()-2, s.linesUnder(i)
	switch {
	case beside.Width() <= room || most == 0 && room >= leastBeside:
		return name.Join(draw.Space(2), beside), nil
	case most == 0:
		return name, nil
	}
	guides := draw.Text(draw.Dim, s.guides(i, s.outline.GuidesBelow))
	for _, line := range packed(clauses, l.width-2-guides.Width(), most) {
		under = append(under, guides.Join(line))
	}
	return name, under
}

func (s *view) fitsBeside(i int) bool {
	name, _ := s.words(i, draw.Plain)
	clauses, _ := s.clauses(i)
	return name.Width() <= s.layout.nameWidth && strings.HasSuffix(name.String(), joined(clauses).String())
}

func (s *view) rowTone(i int, figures outline.Figures) draw.Tone {
	switch {
	case s.outline.IsHot(i):
		return draw.Hot
	case figures.Loops.Known && figures.Loops.Value == 0:
		return draw.Dim
	default:
		return draw.Plain
	}
}

func (s *view) guides(i int, of func(i, skip int) string) string {
	l, depth := &s.layout, s.outline.Rows[i].Depth
	guides := of(i, max(l.skip, depth-l.width/2))
	if l.columns.narrow {
		guides = widget.NarrowGuides.Replace(guides)
	}
	switch {
	case depth < l.skip:
		return "←" + guides
	case l.skip > 0:
		return "…" + guides
	default:
		return guides
	}
}

func (s *view) hasFinding(n *plan.Node) bool {
	return slices.ContainsFunc(s.analysis.Findings, func(f advice.Finding) bool { return f.Node == n })
}

// name draws a row's place in the tree, its name and its marks. With inWords, a count of hidden nodes gets the word "folded" if that fits.
func (s *view) name(i int, tone draw.Tone, width int, inWords bool) draw.Line {
	row := s.outline.Rows[i]
	title, target := s.outline.Name(i)
	markTone, targetTone := draw.Dim, draw.Accent
	if tone != draw.Plain {
		markTone, targetTone = tone, tone
	}
	line := draw.Text(draw.Dim, s.guides(i, s.outline.Guides)).Add(markTone, s.outline.Marker(i)+" ")
	if !row.IsGroup() && !s.outline.IsHot(i) && s.hasFinding(row.Node) {
		line = line.Add(draw.Warn, "● ")
	}
	_, tags := s.clauses(i)
	var rest, hidden draw.Line
	if target != "" {
		rest = draw.Text(targetTone, " "+target)
	}
	if count := s.outline.Hidden(i); count > 0 {
		hidden = draw.Text(draw.Dim, " +"+units.Count(count))
		if inWords && line.Width()+draw.Width(title)+rest.Join(tags, hidden).Width()+len(" folded") <= width {
			hidden = hidden.Add(draw.Dim, " folded")
		}
		if slices.ContainsFunc(s.analysis.Findings, func(f advice.Finding) bool { return f.Node != row.Node && row.Node.Contains(f.Node) }) {
			hidden = hidden.Add(draw.Warn, " ●")
		}
	}
	// A short target tells siblings apart, so the title gives way first. A long one is cut in its middle. The marks stay.
	const leastTitle, shortTarget = 9, 20
	marks := tags.Join(hidden)
	room := width - line.Width() - marks.Width()
	name := draw.Text(tone, title).Clip(max(leastTitle, room-min(shortTarget, rest.Width())))
	if rest.Width() > room-name.Width() {
		rest = draw.Space(1).Join(widget.FitName(draw.Text(targetTone, target), max(0, room-name.Width()-1)))
	}
	return line.Join(name, rest, marks)
}
