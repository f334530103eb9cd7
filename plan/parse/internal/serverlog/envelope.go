package serverlog

import (
	"bytes"

	"example.com/hotleaf/plan/lazyregexp"
)

// An envelope is what syslog, journald, Compose and their like put before each line of a message.
// No collector is known by name: the lines of one message start alike, but for their times and counters.
// So an envelope is a start of the entry's first line, with marks in the place of those.
type envelope []byte

const (
	anyNumber  = 0
	partNumber = 1 // syslog's count of a message's lines, as in "[7-2]"
)

var changingNumbers = lazyregexp.New(`^\d+[\s:]|\d{4}[-/]\d\d[-/]\d\d|(?:\b\d+ +)?\d+:\d\d:\d\d(?:[.,]\d+)?|\[ *\d+\.\d{6}|\d+\.\d{6}|\d{10,}`)

var firstPart = lazyregexp.New(`\[(?:\d+-)?1\]`)

// envelopeOf returns the most that could be an envelope in the text before an entry's message.
func envelopeOf(prefix []byte) envelope {
	masked := changingNumbers().ReplaceAllFunc(bytes.TrimLeft(prefix, " "), func(text []byte) []byte {
		var out []byte
		for i, c := range text {
			if c == ' ' && text[0] == '[' {
				continue // padding, which shrinks as the number grows
			}
			if !isDigit(c) {
				out = append(out, c)
			} else if i == 0 || !isDigit(text[i-1]) {
				out = append(out, anyNumber)
			}
		}
		return out
	})
	if at := firstPart().FindIndex(masked); at != nil {
		masked[at[1]-len("1]")] = partNumber
	}
	return masked
}

// Unwrap returns the lines that start like prefix, without it, and how many they are. The others become blank.
func Unwrap(text, prefix []byte) (unwrapped []byte, count int) {
	e := envelopeOf(bytes.TrimRight(prefix, " "))
	for line := range bytes.Lines(text) {
		if m := e.match(line); m.envelope == len(e) {
			unwrapped = append(unwrapped, bytes.TrimSuffix(line[m.line:], []byte{'\n'})...)
			count++
		}
		unwrapped = append(unwrapped, '\n')
	}
	return unwrapped, count
}

// A match is how far a line agrees with an envelope. Spaces at its end are not counted.
type match struct {
	envelope, line int // the lengths in each
	part           int // the line's part number, or 0
}

func (e envelope) match(line []byte) match {
	var m match
	for i, at := 0, skip(line, 0, isSpace); i < len(e) && at < len(line); {
		mayBePadded := i > 0 && e[i-1] == '['
		switch c := e[i]; {
		case c == ' ' && line[at] == ' ':
			i, at = skip(e, i, isSpace), skip(line, at, isSpace)
			continue
		case c == anyNumber && line[at] == ' ' && mayBePadded:
			at++
			continue
		case c == anyNumber && isDigit(line[at]):
			at = skip(line, at, isDigit)
		case c == partNumber && isDigit(line[at]):
			for m.part = 0; at < len(line) && isDigit(line[at]); at++ {
				m.part = min(10*m.part+int(line[at]-'0'), 1<<27)
			}
		case c == line[at]:
			at++
		default:
			return m
		}
		i++
		m.envelope, m.line = i, at
	}
	return m
}

func skip(text []byte, at int, test func(byte) bool) int {
	for at < len(text) && test(text[at]) {
		at++
	}
	return at
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isSpace(c byte) bool { return c == ' ' }
