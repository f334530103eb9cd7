package serverlog

import (
	"bytes"
	"cmp"
	"slices"

	"example.com/hotleaf/plan/lazyregexp"
)

// maxGap is how many lines of other sources may come before an entry is taken to be over.
const maxGap = 1000

// maxWaiting is how many entries look for their second line at once. In a log that grep has filtered, all would.
const maxWaiting = 16

// planStart finds the first line of a plan. Its group is the margin: the server's tab, as the collector shows it.
var planStart = lazyregexp.New(`^(\s*(?:#011|\^I|\\t|\\011)?\s*)` +
	`(?:Query Text:|[\[{]\s*$|\{\s*"(?:Query Text|Plan)"|<explain|Plan:|[A-Z][a-z][^:|]*\((?:cost=|actual ))`)

// A wrappedEntry gathers its lines from among those of other processes.
type wrappedEntry struct {
	Entry
	envelope envelope
	known    bool // a second line has shown where the envelope ends
	numbered bool
	margin   []byte

	text     []byte
	parts    []part
	lastLine int
	over     bool
}

// A part is one line without its envelope.
type part struct{ number, line, from, to int }

// claims reports whether the line is the entry's, and where its text starts.
func (w *wrappedEntry) claims(line []byte) (m match, ok bool) {
	m = w.envelope.match(line)
	rest := line[m.line:]
	switch {
	case !w.known:
		return w.learn(line, m)
	case m.envelope < len(w.envelope):
		return m, false
	case w.numbered:
		w.over = m.part == 1
	default:
		w.over = len(bytes.TrimSpace(rest)) > 0 && !w.continues(rest)
	}
	return m, !w.over
}

// learn takes the envelope from the first line that is plainly the entry's.
func (w *wrappedEntry) learn(line []byte, m match) (match, bool) {
	partEnd := bytes.IndexByte(w.envelope, partNumber) + len("1]")
	if m.part > 1 && m.envelope >= partEnd {
		w.envelope, w.known, w.numbered = w.envelope[:partEnd], true, true
		return w.envelope.match(line), true
	}
	w.margin, w.known = marginOf(line[m.line:])
	if w.known {
		w.envelope = w.envelope[:m.envelope]
	}
	return m, w.known
}

func marginOf(text []byte) ([]byte, bool) {
	found := planStart().FindSubmatch(text)
	if found == nil {
		return nil, false
	}
	return bytes.Clone(found[1]), true
}

// continues tells a further line from a new message, also where the collector has dropped the tab.
func (w *wrappedEntry) continues(text []byte) bool {
	rest, indented := bytes.CutPrefix(text, w.margin)
	tabless := len(w.margin) <= 2 && len(bytes.Trim(w.margin, " ")) == 0
	return indented && (!tabless || bytes.HasPrefix(rest, []byte("  ")) || !startsMessage(rest))
}

func startsMessage(text []byte) bool {
	return severityPattern().Match(text[:min(len(text), prefixBytes)])
}

// finish joins the parts. Numbered ones may come in any order, and syslog cuts a long line into several.
func (w *wrappedEntry) finish() Entry {
	e := w.Entry
	if e.Damage != nil {
		return e
	}
	if w.numbered {
		slices.SortStableFunc(w.parts, func(a, b part) int { return cmp.Compare(a.number, b.number) })
		w.parts = slices.CompactFunc(w.parts, func(a, b part) bool { return a.number == b.number })
		w.margin, _ = marginOf(w.text[w.parts[0].from:w.parts[0].to])
	}
	e.Plan = make([]byte, 0, len(w.text))
	for i, p := range w.parts {
		text := bytes.TrimRight(w.text[p.from:p.to], "\r\n")
		switch {
		case w.numbered && p.number != i+2:
			e.Damage = errLinesLost
			return e
		case w.continues(text) || len(bytes.TrimSpace(text)) == 0 || i == 0:
			e.Plan = append(e.Plan, bytes.TrimPrefix(text, w.margin)...)
			e.lines = append(e.lines, p.line)
		case startsMessage(text): // the message's context or statement
			return e
		default:
			e.Plan = append(e.Plan[:len(e.Plan)-1], bytes.TrimPrefix(text, []byte(" "))...)
		}
		e.Plan = append(e.Plan, '\n')
	}
	return e
}

// continueWrapped gives the current line to the open entry that it belongs to, if there is one.
func (s *scanner) continueWrapped() bool {
	waiting := 0
	for _, w := range slices.Backward(s.open) {
		if !w.known {
			waiting++
		}
		if w.over || !w.known && waiting > maxWaiting {
			continue
		}
		m, ok := w.claims(s.start)
		if !ok {
			continue
		}
		w.lastLine = s.number
		s.body = s.body[:0]
		s.keep(m.line)
		if s.tooLarge || len(w.text)+len(s.body) > s.limit {
			w.Damage, w.text, w.parts = ErrTooLarge, nil, nil
		}
		if w.Damage == nil {
			w.parts = append(w.parts, part{m.part, s.number, len(w.text), len(w.text) + len(s.body)})
			w.text = append(w.text, s.body...)
		}
		return true
	}
	return false
}

// yieldWrapped hands over the entries that are over, in the order in which they began.
func (s *scanner) yieldWrapped(all bool, yield func(Entry) bool) bool {
	isOver := func(w *wrappedEntry) bool { return w.over || s.number-w.lastLine > maxGap }
	for len(s.open) > 0 && (all || isOver(s.open[0])) {
		first := s.open[0]
		s.open = slices.Delete(s.open, 0, 1)
		if !yield(first.finish()) {
			return false
		}
	}
	return true
}
