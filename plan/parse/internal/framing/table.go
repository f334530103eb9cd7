package framing

import (
	"bytes"
	"slices"

	"example.com/hotleaf/plan/lazyregexp"
)

const (
	wrapMarks    = ".…"
	lineEndMarks = "+↵"
	// Below this width a line is taken to end where it was meant to.
	narrowestTerminal = 40
)

var (
	labelPattern      = lazyregexp.New(`^(\s*(?:[|│║] )?)` + columnName + `( [|│║]|[|, ])\s*[^\s|│║,;]`)
	rangeStartPattern = lazyregexp.New(`=\d+\.\d+$`)
	rangeEndPattern   = lazyregexp.New(`^\d+\.\d`)
	lineStartPattern  = lazyregexp.New(`^(\s*$|  +[^ (]|[A-Z][A-Za-z ]+:|Trigger |\]\s*$|</explain)`)
)

// isLabelled reports whether the line starts a row of psql's expanded display.
func isLabelled(text []byte) bool { return contains(text, columnName) && labelPattern().Match(text) }

// dedent moves a table that was indented as a whole back to the margin, where its widths can be compared.
func (b *block) dedent() {
	indent := b.rule[:len(b.rule)-len(bytes.TrimLeft(b.rule, " \t"))]
	if len(indent) == 0 || count(b.lines, func(t []byte) bool { return filled(t) && !bytes.HasPrefix(t, indent) }) > 0 {
		return
	}
	b.rule = b.rule[len(indent):]
	for i := range b.lines {
		b.lines[i].text = bytes.TrimPrefix(b.lines[i].text, indent)
	}
}

// dropBars removes the sides of a box, or the bar that ends each of DBeaver's rows.
func (b *block) dropBars() (boxed bool) {
	mostEnd := 2*count(b.lines, func(t []byte) bool { return endsIn(t, bars) }) > count(b.lines, filled)
	for i, l := range b.lines {
		text, closed := cutLast(l.text, bars)
		if !closed {
			continue
		}
		text, opened := cutFirst(text, bars)
		if opened || mostEnd {
			b.lines[i].text, boxed = text, true
		}
	}
	return boxed
}

// dropLabels removes the left column of the expanded display.
func (b *block) dropLabels(boxed bool) {
	match := labelPattern().FindSubmatch(b.lines[0].text)
	if match == nil {
		return
	}
	separator, labelEnd := string(match[2]), len(match[1])+len(columnName)
	b.lines = slices.DeleteFunc(b.lines, line.blank)
	label := bytes.Clone(b.lines[0].text[:labelEnd])
	if separator == "|" || separator == "," { // unaligned and CSV
		for i, l := range b.lines {
			b.lines[i].text = bytes.TrimPrefix(l.text, append(label, separator...))
		}
		return
	}
	// The old-ascii style shows a wrapped line by a semicolon in place of the bar.
	wrapped := append(bytes.Repeat([]byte{' '}, labelEnd), " ; "...)
	b.lines = join(b.lines, func(this, next []byte) (int, int, bool) {
		if boxed {
			this = bytes.TrimSuffix(this, []byte{' '})
		}
		return len(this), len(wrapped), bytes.HasPrefix(next, wrapped)
	})
	for i, l := range b.lines {
		if len(l.text) > labelEnd && (bytes.HasPrefix(l.text, label) || !filled(l.text[:labelEnd])) {
			b.lines[i].text = l.text[labelEnd:]
			if separator != " " {
				b.lines[i].text, _ = cutFirst(b.lines[i].text, bars+":")
			}
		}
	}
}

// joinWrapped undoes psql's wrapped format.
func (b *block) joinWrapped(boxed bool) {
	edge := 0
	if !boxed && !b.expanded {
		edge = b.borderlessEdge()
	}
	before := len(b.lines)
	b.lines = join(b.lines, func(this, next []byte) (int, int, bool) {
		kept, marked := cutLast(this, wrapMarks)
		if edge > 0 {
			return len(kept), 0, marked && width(kept) == edge
		}
		rest, resumed := cutFirst(next, wrapMarks)
		return len(kept), len(next) - len(rest), marked && resumed && !splitsRange(kept, rest)
	})
	if len(b.lines) == before && b.rule != nil {
		b.joinUnmarked(boxed)
	}
}

// splitsRange reports whether two dots that look like marks are those of "0.00..1.50", parted by a terminal.
func splitsRange(before, after []byte) bool {
	return rangeEndPattern().Match(after) && rangeStartPattern().Match(before)
}

// borderlessEdge returns the width at which a table with border 0 wraps, or 0 if this is no such table.
// That border has no mark where a line resumes, so only its column tells a mark from a full stop.
func (b *block) borderlessEdge() int {
	edge, first, unpaired := 0, 0, false
	for i, l := range b.lines[:len(b.lines)-1] {
		if kept, marked := cutLast(l.text, wrapMarks); marked && width(kept) >= edge {
			if width(kept) > edge {
				edge, first, unpaired = width(kept), i, false
			}
			unpaired = unpaired || !startsIn(b.lines[i+1].text, wrapMarks)
		}
	}
	if b.ruled {
		if edge != width(b.rule) {
			return 0
		}
		return edge
	}
	marks := 0
	for _, l := range b.lines[first:] {
		if kept, marked := cutLast(l.text, wrapMarks+lineEndMarks); marked && width(kept) == edge {
			marks++
		} else if width(l.text) > edge {
			return 0
		}
	}
	if !unpaired || marks < 2 && !endsIn(b.lines[first].text, "…") {
		return 0
	}
	return edge
}

// joinUnmarked undoes wrapping in the old-ascii style, which has a space for a mark. There a line
// goes on if it fills the column and the next does not start as a line of a plan does.
func (b *block) joinUnmarked(boxed bool) {
	full, margin := width(b.rule), 1
	if boxed {
		full -= 2
	} else if !hasPrefix(b.lines[0].text, " ") {
		full, margin = full+1, 0
	}
	const mostPadding = 3 // the mark, and the two spaces before a node's costs
	b.lines = join(b.lines, func(this, next []byte) (int, int, bool) {
		padding := len(this) - len(trimRight(this))
		return len(this) - 1, margin, padding > 0 && padding <= mostPadding && width(this) == full &&
			len(next) > margin && !filled(next[:margin]) && !lineStartPattern().Match(next[margin:])
	})
}

// dropLineEnds removes padding, and the mark that psql puts after each line of a cell but the last.
func (b *block) dropLineEnds(boxed bool) {
	marked := func(text []byte) bool { return endsIn(text, lineEndMarks) }
	marks := count(b.lines, marked)
	oneCell := marks >= 3 && 4*marks >= len(b.lines)
	if oneCell && b.ruled && b.rule == nil { // a terminal wrapped the rule, and so the rows
		last := len(b.lines) - 1
		for !marked(b.lines[last].text) {
			last--
		}
		b.lines = append(join(b.lines[:last+1], func(this, _ []byte) (int, int, bool) {
			return len(this), 0, !marked(this) && width(this) >= narrowestTerminal
		}), b.lines[last+1:]...)
	}
	for i, l := range b.lines {
		text, cut := cutLast(l.text, lineEndMarks)
		atRightEdge := cut && b.rule != nil && width(text) >= width(b.rule)-1
		isLineEnd := cut && (oneCell || endsIn(l.text, "↵"))
		if boxed || atRightEdge || isLineEnd {
			b.lines[i].text = trimRight(text)
		}
	}
}
