package ui

// A list is a selection in rows, with the window that is on screen.
type list struct {
	selected, top int
	height        int // of the last window
}

// move applies an action that moves the selection, and reports whether it was one.
func (l *list) move(a action, count int) bool {
	by, ok := step(a, l.height, count)
	l.selected = max(0, min(count-1, l.selected+by))
	return ok
}

func step(a action, page, count int) (int, bool) {
	switch a {
	case goUp:
		return -1, true
	case goDown:
		return 1, true
	case pageUp:
		return -max(1, page-1), true
	case pageDown:
		return max(1, page-1), true
	case goTop:
		return -count, true
	case goBottom:
		return count, true
	default:
		return 0, false
	}
}

// window returns the rows to draw, keeping a few on both sides of the selection in view.
func (l *list) window(count, height int) (from, to int) {
	l.height = max(1, height)
	l.selected = max(0, min(count-1, l.selected))
	margin := min(2, (l.height-1)/2)
	l.top = min(max(l.top, l.selected+margin+1-l.height), l.selected-margin)
	l.top = max(0, min(l.top, count-l.height))
	return l.top, min(count, l.top+l.height)
}

// click selects the row at y in the window, and reports whether it was selected already.
func (l *list) click(y, count int) (again bool) {
	if row := l.top + y; y >= 0 && y < l.height && row < count {
		again, l.selected = row == l.selected, row
	}
	return again
}

// A pager is a window on text that has no selection.
type pager struct{ top, height int }

func (p *pager) move(a action, count int) bool {
	by, ok := step(a, p.height, count)
	p.top += by
	return ok
}

func (p *pager) window(count, height int) (from, to int) {
	p.height = max(0, height)
	p.top = max(0, min(p.top, count-p.height))
	return p.top, min(count, p.top+p.height)
}
