// Package widget has the parts that screens are made of: lists, sheets, pickers and the editor.
package widget

import (
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/key"
)

// A List is a selection in rows, with the window that is on screen.
type List struct {
	Selected    int
	top, height int // of the last window
}

// Move applies a key that moves the selection, and reports whether it was one.
func (l *List) Move(k key.Key, count int) bool {
	by, ok := step(k, l.height, count)
	l.Selected = Clamp(l.Selected+by, count)
	return ok
}

// Jump selects a row, and puts it a third of the way down the window.
func (l *List) Jump(row, height int) { l.Selected, l.top = row, max(0, row-height/3) }

// Clamp keeps an index within count items.
func Clamp(index, count int) int { return max(0, min(count-1, index)) }

func step(k key.Key, page, count int) (int, bool) {
	switch k {
	case key.Up, key.Down:
		return k.Direction(), true
	case key.PageUp, key.PageDown:
		return k.Direction() * max(1, page-1), true
	case key.Top, key.Bottom:
		return k.Direction() * count, true
	default:
		return 0, false
	}
}

// Window returns the rows to draw, keeping a few on both sides of the selection in view.
func (l *List) Window(count, height int) (from, to int) {
	l.height = max(1, height)
	l.Selected = Clamp(l.Selected, count)
	margin := min(2, (l.height-1)/2)
	l.top = min(max(l.top, l.Selected+margin+1-l.height), l.Selected-margin)
	l.top = max(0, min(l.top, count-l.height))
	return l.top, min(count, l.top+l.height)
}

// WindowOf is Window for rows that take several lines. The last may have to be cut.
func (l *List) WindowOf(count, height int, lines func(row int) int) (from, to int) {
	const margin = 2
	l.Selected = Clamp(l.Selected, count)
	// highest returns the first row from which all up to the last fit.
	highest := func(last int) int {
		used := lines(last)
		for ; last > 0 && used+lines(last-1) <= height; last-- {
			used += lines(last - 1)
		}
		return last
	}
	l.top = max(min(l.top, l.Selected-margin), highest(min(count-1, l.Selected+margin)))
	l.top = max(0, min(l.top, l.Selected))
	if count-l.top < height {
		l.top = min(l.top, highest(count-1))
	}
	to = l.top
	for used := 0; to < count && used < max(1, height); to++ {
		used += lines(to)
	}
	l.height = to - l.top
	return l.top, to
}

// Pick selects the row at y in the window, and reports whether it was selected already.
func (l *List) Pick(y, count int) (again bool) {
	row := l.top + y
	if y >= 0 && y < l.height && row < count {
		again, l.Selected = row == l.Selected, row
	}
	return again
}

// A Pager is a window on text that has no selection.
type Pager struct{ Top, height, count int }

// Act applies a key that scrolls, and reports whether it was one.
func (p *Pager) Act(k key.Key) bool {
	by, ok := step(k, p.height, p.count)
	p.Top += by
	return ok
}

// Click does nothing, as there is nothing to select.
func (*Pager) Click(_, _ int) {}

// Window returns the lines to draw.
func (p *Pager) Window(count, height int) (from, to int) {
	p.count, p.height = count, max(0, height)
	p.Top = max(0, min(p.Top, count-p.height))
	return p.Top, min(count, p.Top+p.height)
}

// Overflows reports whether the last window left lines out.
func (p *Pager) Overflows() bool { return p.count > p.height }

// Position says which rows are in view, if not all are.
func Position(from, to, count int) string {
	if to-from >= count {
		return ""
	}
	return " " + units.Count(from+1) + "–" + units.Count(to) + " of " + units.Count(count)
}
