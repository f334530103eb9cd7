package serverlog

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

// A scanner looks at the start of each line, and reads the rest only for an entry.
type scanner struct {
	in      *bufio.Reader
	start   []byte // of the current line
	number  int
	partial bool // the line goes on after start
	again   bool // the line ended an entry, and may start the next
	csv     bool // there, unlike in stderr, a statement's own lines can pass for messages
	err     error

	body     []byte
	limit    int
	tooLarge bool

	prefix  []byte          // of the last entry's first line
	open    []*wrappedEntry // entries whose lines are in envelopes, the oldest first
	records *recordReader   // the input, if it is drawn from JSON records
	layer   int
}

const bufferBytes = 64 << 10

func newScanner(in io.Reader, limit int) *scanner {
	return &scanner{in: bufio.NewReaderSize(in, bufferBytes), limit: limit}
}

func (s *scanner) next() bool {
	if s.again {
		s.again = false
		return true
	}
	s.skipLine()
	if s.err != nil {
		return false
	}
	s.read()
	s.number++
	return len(s.start) > 0
}

func (s *scanner) skipLine() {
	for s.partial {
		s.read()
	}
}

func (s *scanner) read() {
	s.start, s.err = s.in.ReadSlice('\n')
	if s.partial = errors.Is(s.err, bufio.ErrBufferFull); s.partial {
		s.err = nil
	}
}

// keep adds the current line, from an offset to its end, to the body.
func (s *scanner) keep(from int) {
	for text := s.start[from:]; ; text = s.start {
		if s.tooLarge = len(s.body)+len(text) > s.limit; s.tooLarge {
			return
		}
		s.body = append(s.body, text...)
		if !s.partial {
			return
		}
		s.read()
	}
}

// scan yields the entries, and reports whether it was let run to the end.
func (s *scanner) scan(yield func(Entry) bool) bool {
	for s.next() {
		s.csv = s.csv || s.number <= linesToTellForm && csvRecordPattern().Match(s.start[:min(len(s.start), prefixBytes)])
		goOn := true
		switch {
		case s.continueWrapped():
		case s.mayHoldRecords():
			goOn = s.scanRecords(yield)
		case MentionsPlan(s.start):
			entry, whole := s.entry()
			goOn = !whole || yield(entry)
		}
		if !goOn || !s.yieldWrapped(false, yield) {
			return false
		}
	}
	return s.yieldWrapped(true, yield)
}

// entry reads the entry that the current line starts, if it starts one. One in envelopes is only opened.
func (s *scanner) entry() (e Entry, whole bool) {
	var match []int
	if bytes.ContainsRune(s.start, '"') {
		match = csvHeading().FindSubmatchIndex(s.start)
	}
	inCSV := match != nil
	if !inCSV && !s.csv {
		match = stderrHeading().FindSubmatchIndex(s.start)
	}
	if match == nil || !inCSV && continuesMessage(s.start[:match[2]]) {
		return e, false
	}
	inline := !inCSV && match[4] < match[5]
	if inline && bytes.ContainsAny(s.start[:match[2]], `'"`) {
		return e, false // a constant that quotes an entry
	}
	s.prefix = append(s.prefix[:0], s.start[:match[2]]...)
	e = Entry{Line: s.number, Duration: string(s.start[match[2]:match[3]]), LoggedAt: timeIn(s.prefix)}
	if s.records != nil {
		s.records.place(&e)
	}
	s.body, s.tooLarge = s.body[:0], false
	switch {
	case e.Damage != nil:
	case inCSV:
		s.csvBody(&e)
	case inline:
		s.inlineBody(&e, match[4])
	case s.isWrapped():
		s.open = append(s.open, &wrappedEntry{Entry: e, envelope: envelopeOf(s.prefix), lastLine: s.number})
		return e, false
	default:
		s.stderrBody(&e)
	}
	if s.tooLarge {
		e.Plan, e.Damage, s.body = nil, ErrTooLarge, nil
	}
	return e, true
}

// continuesMessage reports whether a line has the tab of a message's further lines, with or without an envelope.
func continuesMessage(prefix []byte) bool {
	return bytes.HasPrefix(prefix, []byte("\t")) ||
		slices.ContainsFunc([]string{" \t", "#011", "]:         "}, func(tab string) bool { return bytes.Contains(prefix, []byte(tab)) })
}

// isWrapped looks at the next line, which in a plain log is the plan's first.
func (s *scanner) isWrapped() bool {
	s.again = s.next()
	return s.again && s.start[0] != '\t' && len(bytes.TrimSpace(s.start)) > 0 && !planStart().Match(s.start)
}

// inlineBody reads a message that a collector has put on one line.
func (s *scanner) inlineBody(e *Entry, from int) {
	s.keep(from)
	e.Plan, e.oneLine = s.body, true
	for _, spelling := range []struct{ lineEnd, tab string }{{"#012", "#011"}, {`\n`, `\t`}} {
		if bytes.HasPrefix(s.body, []byte(spelling.lineEnd)) {
			lines := strings.NewReplacer(spelling.lineEnd+spelling.tab, "\n", spelling.lineEnd, "\n")
			e.Plan = []byte(lines.Replace(string(s.body)))
		}
	}
}

// stderrBody reads the lines that the server continued with a tab. In a pasted log the tabs may have
// become spaces, and psql shows such a message with no indentation: then it lasts to the next message.
func (s *scanner) stderrBody(e *Entry) {
	tabbed, indented := false, false
	for !s.tooLarge && s.next() {
		first := s.start[0]
		if len(s.body) == 0 {
			tabbed, indented = first == '\t', first == ' '
		}
		if tabbed && first == '\t' {
			s.keep(1)
			continue
		}
		blank := len(bytes.TrimSpace(s.start)) == 0
		leavesMargin := tabbed || indented && first != ' '
		isNewMessage := MentionsPlan(s.start) || first != ' ' && severityPattern().Match(s.start)
		if !blank && (leavesMargin || isNewMessage) {
			s.again = true
			break
		}
		s.keep(0)
	}
	e.Plan = s.body
}

// csvBody reads to the end of the quoted message, and leaves the other columns to be skipped.
func (s *scanner) csvBody(e *Entry) {
	e.Damage = ErrCutOff
	tabbed := false
	for !s.tooLarge && s.next() {
		s.again = isDigit(s.start[0]) && csvStartPattern().Match(s.start)
		if s.again {
			return
		}
		from := len(s.body)
		// A stderr log that was exported as CSV still has its tabs.
		tabbed = (tabbed || from == 0) && s.start[0] == '\t'
		if tabbed {
			s.start = s.start[1:]
		}
		s.keep(0)
		out, rest := s.body[:from], s.body[from:]
		for {
			before, after, found := bytes.Cut(rest, []byte{'"'})
			out = append(out, before...)
			if !found {
				break
			}
			if !bytes.HasPrefix(after, []byte{'"'}) {
				if bytes.HasPrefix(after, []byte(",")) || !s.csv && len(bytes.TrimSpace(after)) == 0 {
					e.Plan, e.Damage = out, nil
				}
				return
			}
			out, rest = append(out, '"'), after[1:]
		}
		s.body = out
	}
}
