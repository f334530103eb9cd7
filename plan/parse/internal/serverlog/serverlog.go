// Package serverlog finds auto_explain's entries in a PostgreSQL log in stderr, csvlog or jsonlog form, also
// inside a collector's envelopes or records. It holds only the entries being read, and nothing of the other lines.
package serverlog

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"example.com/hotleaf/plan/lazyregexp"
)

// The ways in which an entry can be damaged.
var (
	ErrTooLarge = errors.New("the entry is too large")
	ErrCutOff   = errors.New("the log entry is cut off, or another entry was written in the middle of it")

	errLinesLost = errors.New("some of the log entry's numbered lines are missing. The program that collects the log may have dropped them")
)

// An Entry is one plan in a log.
type Entry struct {
	Line     int    // where the entry starts, from 1
	Duration string // in milliseconds
	LoggedAt string // empty if the log has no times
	Plan     []byte // valid until the next entry
	Damage   error  // if set, Plan is incomplete
	oneLine  bool
	lines    []int // of each line of Plan, where others may stand between them
}

// LineOf turns a line of Plan into the line of the log. For 0 it returns the entry's first line.
func (e Entry) LineOf(n int) int {
	if e.oneLine || n == 0 {
		return e.Line
	}
	if len(e.lines) > 0 {
		return e.lines[min(n, len(e.lines))-1]
	}
	return e.Line + n
}

const (
	linesToTellForm = 100
	prefixBytes     = 512 // what a line has before its message

	timestamp = `\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(?:\.\d+)?(?: [A-Z]{2,5}\b| ?[-+]\d\d(?::?\d\d)?\b|Z)?`
	csvStart  = timestamp + `,(?:"[^\n]*")?,(?:"[^\n]*")?,\d*,`
	heading   = `duration: (\d+(?:\.\d+)?) ms +plan:`
)

var (
	timePattern      = lazyregexp.New(timestamp + `|\b\d{10}\.\d{3}\b`)
	csvStartPattern  = lazyregexp.New(`^` + csvStart)
	csvRecordPattern = lazyregexp.New(`^` + csvStart + `.*,\p{Lu}+,\w{5},"`)
	stderrHeading    = lazyregexp.New(`(?:^ *|\pL ?: +(?:\w{5}: )?)` + heading + `\s*($|#012|\\n|Query Text:|\{)`)
	csvHeading       = lazyregexp.New(`(?:^|,)"(?:[^"']*\pL ?: +)?` + heading + `\s*$`)
	anyHeading       = lazyregexp.New(heading)
	syslogTime       = lazyregexp.New(`^[A-Z][a-z]{2} +\d+ \d\d:\d\d:\d\d`)
	// A server may translate its severities, but they stay in capitals.
	severityPattern = lazyregexp.New(`\p{Lu}{3} ?:  `)
)

// logLinePattern matches the start of a line of csvlog, jsonlog or stderr.
var logLinePattern = lazyregexp.New(`(?m)^(?:` + csvStart + `|\{"timestamp": ?"|.{0,200}\b(?:LOG|STATEMENT|FATAL):  |.{0,40}` +
	timestamp + `.{0,200}\p{Lu}{3} ?:  )`)

// timeIn returns the time in the start of a line. Syslog's has no year, so any other is better.
func timeIn(prefix []byte) string {
	if found := timePattern().Find(prefix); found != nil {
		return string(found)
	}
	return string(syslogTime().Find(prefix))
}

// StartsLog reports whether the start of an input has a line that a server wrote to its log.
func StartsLog(head []byte) bool {
	for text := range bytes.Lines(head) {
		text = text[:min(len(text), prefixBytes)]
		if (bytes.Contains(text, []byte(":  ")) || bytes.Count(text, []byte(":")) > 1) && logLinePattern().Match(text) {
			return true
		}
	}
	return bytes.Contains(head, []byte(`"logging_pod":`)) // CloudNativePG's
}

// MentionsPlan reports whether text has the words with which auto_explain starts an entry.
func MentionsPlan(text []byte) bool {
	return bytes.Contains(text, []byte("plan:")) &&
		(bytes.Contains(text, []byte("ms  plan:")) || bytes.Contains(text, []byte("ms plan:")))
}

// Entries yields each entry in turn, and last any error in reading. An entry may hold limit bytes.
func Entries(in io.Reader, limit int) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		s := newScanner(in, limit)
		ranToEnd := s.scan(func(e Entry) bool { return yield(e, nil) })
		if ranToEnd && !errors.Is(s.err, io.EOF) {
			yield(Entry{Line: s.number}, s.err)
		}
	}
}

// HasEntry reports whether an entry starts in text, as opposed to a plan that quotes the words of one.
func HasEntry(text []byte) bool {
	if !MentionsPlan(text) {
		return false
	}
	for _, err := range Entries(bytes.NewReader(text), 0) {
		return err == nil
	}
	return false
}
