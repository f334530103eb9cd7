package serverlog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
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
}

func newScanner(in io.Reader, limit int) *scanner {
	return &scanner{in: bufio.NewReaderSize(in, 64<<10), limit: limit}
}

func (s *scanner) next() bool {
	if s.again {
		s.again = false
		return true
	}
	for s.partial {
		s.read()
	}
	if s.err != nil {
		return false
	}
	s.read()
	s.number++
	return len(s.start) > 0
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

// entry reads the entry that the current line starts, if it starts one.
func (s *scanner) entry() (Entry, bool) {
	e := Entry{Line: s.number}
	var readBody func(*Entry)
	var match []int
	if match = jsonHeading.FindSubmatchIndex(s.start); match != nil && s.start[0] == '{' {
		readBody = s.jsonBody
	} else if match = csvHeading.FindSubmatchIndex(s.start); match != nil {
		readBody = s.csvBody
	} else if match = stderrHeading.FindSubmatchIndex(s.start); match != nil && s.start[0] != '\t' && !s.csv {
		readBody = s.stderrBody
	} else {
		return e, false
	}
	e.Duration, e.LoggedAt = string(s.start[match[2]:match[3]]), string(timePattern.Find(s.start[:match[0]]))
	s.body, s.tooLarge = s.body[:0], false
	if readBody(&e); s.tooLarge {
		e.Plan, e.Damage, s.body = nil, ErrTooLarge, nil
	}
	return e, true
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
		if !blank && (tabbed || indented && first != ' ' || MentionsPlan(s.start) || first != ' ' && severityPattern.Match(s.start)) {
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
	for !s.tooLarge && s.next() {
		if s.again = s.start[0] <= '9' && s.start[0] >= '0' && csvStartPattern.Match(s.start); s.again {
			return
		}
		from := len(s.body)
		s.keep(0)
		out, rest := s.body[:from], s.body[from:]
		for {
			before, after, found := bytes.Cut(rest, []byte{'"'})
			out = append(out, before...)
			if !found {
				break
			}
			if !bytes.HasPrefix(after, []byte{'"'}) {
				if bytes.HasPrefix(after, []byte(",")) {
					e.Plan, e.Damage = out, nil
				}
				return
			}
			out, rest = append(out, '"'), after[1:]
		}
		s.body = out
	}
}

func (s *scanner) jsonBody(e *Entry) {
	e.oneLine = true
	var record struct{ Message string }
	if s.keep(0); s.tooLarge || json.Unmarshal(s.body, &record) != nil {
		e.Damage = ErrCutOff
		return
	}
	_, e.Plan, _ = bytes.Cut(append(s.body[:0], record.Message...), []byte{'\n'})
}
