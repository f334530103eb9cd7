// Package applog reads the queries that an application has logged, with their values.
//
// A log passes through four steps. lines.go removes what a terminal or a collector has put around each line.
// stream.go gathers the lines into messages. A reader, one for each framework, turns its messages into calls.
// tally.go groups the calls by query, while repeats.go looks for the N+1 pattern among them.
package applog

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// A reader knows how one framework logs its queries.
type reader interface {
	// begins returns where one of the framework's messages begins in a line, after the logger's prefix, or -1.
	begins(line string) int
	// read gives the stream the calls that a message holds or completes.
	read(m message, s *stream)
	// eagerLoading says how the framework loads the related rows of many records at once, which is the fix for N+1.
	eagerLoading() string
}

// readers lists the frameworks. The first that knows a line takes it, so those with the surest signs come first.
var readers = []reader{efCore{}, myBatis{}, sqlAlchemy{}, hibernate{}, ecto{}, django{}, rails{}, prisma{}}

// A Log is what was read.
type Log struct {
	Queries  []*Query // in the order in which they first came
	Commands []string // the kinds of statement that are not queries, such as BEGIN

	cached   int   // calls that the framework answered without the server
	unread   int   // messages that are cut short or damaged
	unreadAt []int // the lines of the first few
}

// A Query is all the calls of one statement, whatever their values.
type Query struct {
	SQL   string // of the call that is best to run again, with $1, $2 and so on for its parameters
	Shape string
	// Values has that call's values by the parameter's number, and \N for NULL. Open lists the parameters that have none.
	Values map[string]string
	Open   []string
	MS     float64 // that the call took; 0 if the log does not say
	Calls  int
	Repeat *Repeat // nil unless it was sent many times in one request

	line int // of its first call
}

// Read reads a log of any size, in which several frameworks and containers may have written.
// If the input fails, it returns what came before with the error.
func Read(in io.Reader) (*Log, error) {
	t := newTally()
	streams := map[string]*stream{}
	var order []*stream
	err := eachLine(in, func(l line) bool {
		if streams[l.source] == nil {
			streams[l.source] = newStream(t)
			order = append(order, streams[l.source])
		}
		streams[l.source].take(l)
		return true
	})
	for _, s := range order {
		s.end()
	}
	slices.SortStableFunc(t.log.Queries, func(a, b *Query) int { return a.line - b.line })
	slices.Sort(t.log.unreadAt)
	return t.log, err
}

var (
	sqlOpening = lazyregexp.New(`(?i)^\s*(?:--|/\*|\\|\(*(?:` + verbs + `)\b)`)
	queryWord  = lazyregexp.New(`(?i)\b(?:select|insert|update|delete)\b`)
)

// Is reports whether a text, or the start of one, is an application's log.
// SQL that only quotes a log, in a comment or a constant, does not count.
func Is(text string) (found bool) {
	if sqlOpening().MatchString(text) {
		text = loggedQueriesIn(text)
	}
	_ = eachLine(strings.NewReader(text), func(l line) bool { // a string cannot fail to be read
		r, at := readerOf(l.text)
		found = r != nil && !isEventDetail(l.text[at:])
		return !found
	})
	return found
}

// loggedQueriesIn returns the lines of SQL in which a logged query begins outside the comments and constants.
func loggedQueriesIn(sql string) string {
	var out strings.Builder
	blanked, offset := sqltext.Blanked(sql), 0
	for text := range strings.Lines(sql) {
		r, at := readerOf(strings.TrimRight(text, "\r\n"))
		if r != nil {
			at += len(text[at:]) - len(strings.TrimLeft(text[at:], " \t"))
		}
		if r != nil && queryWord().MatchString(text[at:]) && blanked[offset+at] != ' ' {
			out.WriteString(text)
		}
		offset += len(text)
	}
	return out.String()
}

func readerOf(line string) (reader, int) {
	for _, r := range readers {
		if at := r.begins(line); at >= 0 {
			return r, at
		}
	}
	return nil, -1
}

// Notices says what was left out of the log of that name.
func (l *Log) Notices(name string) (notices []string) {
	if l.unread > 0 {
		lines := lists.Map(l.unreadAt, strconv.Itoa)
		notices = append(notices, "Left out "+units.Plural(l.unread, "logged statement")+" whose text is cut short, damaged or not PostgreSQL's SQL. "+
			"See "+name+", line "+strings.Join(lines, ", ")+".")
	}
	if l.cached > 0 {
		notices = append(notices, "Left out "+units.Plural(l.cached, "call")+" that the application answered from its query cache.")
	}
	return notices
}

// OpenNotice says which of the query's values the log lacks, or returns "".
func (q *Query) OpenNotice() string {
	switch {
	case len(q.Open) == 0:
		return ""
	case len(q.Values) == 0:
		return "The log does not show the values of its parameters."
	default:
		return "The log hides the value of " + units.List(q.Open, 3) + ", or shows only a part of it."
	}
}
