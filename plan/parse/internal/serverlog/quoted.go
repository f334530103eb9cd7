package serverlog

import (
	"bytes"
	"cmp"
	"io"

	"github.com/go-faster/jx"
)

// maxLayers bounds records within records, such as a container's around CloudNativePG's.
const maxLayers = 3

// A recordReader reads the messages in JSON records as the stderr log that they came from. It goes by
// the strings alone, so any nesting, layout and name will do: a message is where an entry is found.
type recordReader struct {
	outer   *scanner
	rest    []byte // of the outer's line
	key     []byte // of the string in raw
	raw     []byte
	pending bytes.Buffer

	// byLine is set if each record has one line. Then every string under messageKey is a part of the log.
	byLine, hasLineEnds bool
	messageKey          string

	loggedAt string
	damage   error
	ended    bool
}

// mayHoldRecords reports whether an entry could be in one of the current line's strings.
// A statement or a plan can quote a record, but only after a severity or an apostrophe.
func (s *scanner) mayHoldRecords() bool {
	mayHoldEntry := s.partial || MentionsPlan(s.start)
	if !mayHoldEntry || s.csv || s.layer == maxLayers {
		return false
	}
	before, _, quoted := bytes.Cut(s.start, []byte{'"'})
	if !quoted {
		return false
	}
	inMessage := bytes.ContainsRune(before, '\'') || startsMessage(before) || s.start[0] == '\t' && len(bytes.TrimSpace(before)) > 0
	return !inMessage && !endsInHeading(s.start)
}

func endsInHeading(line []byte) bool {
	return bytes.HasSuffix(bytes.TrimSpace(line), []byte("plan:"))
}

// scanRecords yields the entries from here to the end, or to the next entry that is in no record.
func (s *scanner) scanRecords(yield func(Entry) bool) bool {
	r := &recordReader{outer: s, rest: s.start}
	if !r.nextInLine() {
		return true
	}
	inner := newScanner(r, s.limit)
	inner.records, inner.layer = r, s.layer+1
	return inner.scan(yield)
}

// Read returns at most one message, so that the reader's state is always that of the line being looked at.
func (r *recordReader) Read(p []byte) (int, error) {
	for s := r.outer; r.pending.Len() == 0 && !r.nextInLine(); {
		if r.ended = r.ended || !s.next(); r.ended {
			return 0, io.EOF
		}
		r.loggedAt = ""
		switch holds := s.mayHoldRecords(); {
		case !holds && MentionsPlan(s.start):
			s.again, r.ended = true, true
			return 0, io.EOF
		case holds || r.byLine:
			r.rest = s.start
		default:
			s.skipLine()
		}
	}
	return r.pending.Read(p)
}

// place gives an entry what only its record knows.
func (r *recordReader) place(e *Entry) {
	e.Line, e.oneLine = r.outer.number, true
	e.LoggedAt = cmp.Or(e.LoggedAt, r.loggedAt)
	e.Damage = cmp.Or(e.Damage, r.damage)
	if r.outer.records != nil {
		r.outer.records.place(e)
	}
}

// nextInLine makes the line's next message pending.
func (r *recordReader) nextInLine() bool {
	for r.pending.Len() == 0 && r.nextString() {
		isLine := r.byLine && string(r.key) == r.messageKey
		mayBeTime := len(r.raw) > 1 && isDigit(r.raw[1]) && len(r.raw) < prefixBytes
		switch {
		case isLine || MentionsPlan(r.raw):
			r.addMessage(isLine)
		case r.loggedAt == "" && mayBeTime:
			r.loggedAt = string(timePattern().Find(r.raw))
		}
	}
	return r.pending.Len() > 0
}

func (r *recordReader) addMessage(isLine bool) {
	text, err := jx.DecodeBytes(r.raw).StrBytes()
	if err != nil {
		r.damage = cmp.Or(r.damage, ErrCutOff)
		if heading := anyHeading().Find(r.raw); heading != nil {
			r.pending.Write(heading)
		} else if isLine {
			r.pending.WriteString("\t...") // the plan's reader then knows that something is left out
		}
		r.pending.WriteByte('\n')
		return
	}
	first, body, hasLineEnd := bytes.Cut(text, []byte{'\n'})
	prefix, _, _ := bytes.Cut(first, []byte("duration: "))
	switch {
	case MentionsPlan(first) && (first[0] == '{' || !bytes.ContainsRune(prefix, '\'')):
		r.messageKey, r.byLine, r.hasLineEnds = string(r.key), len(body) == 0, hasLineEnd
	case !isLine && startsMessage(first) && bytes.Contains(body, []byte("plan:\n\t")): // a whole log
		r.pending.Write(text)
		r.pending.WriteByte('\n')
		return
	case !isLine:
		return
	}
	text = bytes.TrimSuffix(text, []byte{'\n'})
	if len(body) > 0 && body[0] != '\t' {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\n\t"))
	}
	r.pending.Write(text)
	// Docker cuts a long line into several records, and only the last has the line's end.
	if hasLineEnd || !r.hasLineEnds {
		r.pending.WriteByte('\n')
	}
}

// nextString reads the line's next string into raw, with its quotes, and the name before it into key.
func (r *recordReader) nextString() bool {
	named := false
	for {
		if !r.fill() {
			r.raw = r.raw[:0]
			return false
		}
		between, after, found := bytes.Cut(r.rest, []byte{'"'})
		r.rest = after
		if gap := bytes.TrimSpace(between); len(gap) > 0 {
			named = string(gap) == ":"
		}
		if bytes.ContainsRune(between, '}') && bytes.ContainsRune(between, '{') { // the next record
			r.loggedAt = ""
		}
		if found {
			break
		}
	}
	r.key = r.key[:0]
	if named {
		r.key, r.raw = r.raw, r.key
	}
	r.raw, r.damage = append(r.raw[:0], '"'), nil
	for escaped := false; r.fill(); {
		end := 0
		for ; end < len(r.rest) && (escaped || r.rest[end] != '"'); end++ {
			escaped = !escaped && r.rest[end] == '\\'
		}
		closed := end < len(r.rest)
		r.take(min(end+1, len(r.rest)))
		if closed {
			break
		}
	}
	return true
}

// take moves bytes of the line to raw. Of a long string that is no message, only the start is kept.
func (r *recordReader) take(count int) {
	long := len(r.raw) > bufferBytes
	switch {
	case long && !r.byLine && !MentionsPlan(r.raw[:bufferBytes]):
	case long && len(r.raw) > r.outer.limit:
		r.damage = ErrTooLarge
	default:
		r.raw = append(r.raw, r.rest[:count]...)
	}
	r.rest = r.rest[count:]
}

// fill reports whether the line has more.
func (r *recordReader) fill() bool {
	if len(r.rest) == 0 && r.outer.partial && !r.ended {
		r.outer.read()
		r.rest = r.outer.start
	}
	return len(r.rest) > 0
}
