package applog

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/internal/command"
)

// A Repeat is the longest series of calls of one query that one request made: the N+1 pattern.
type Repeat struct {
	Count int

	inRequest  bool // the log marks the request. Otherwise the calls only came in a row
	sameValues bool
	writes     bool
	first      message
	callers    map[string]int // how many of the calls each place in the application's code made
}

func (r *Repeat) add(c *call) {
	if r.callers == nil {
		r.callers = map[string]int{}
	}
	r.Count++
	r.callers[c.caller]++
}

func (r *Repeat) commonestCaller() string {
	callers := slices.Sorted(maps.Keys(r.callers))
	return slices.MaxFunc(callers, func(a, b string) int { return r.callers[a] - r.callers[b] })
}

const (
	// leastRepeats is how many calls with other values make an N+1. Fewer are usual in a sound request.
	leastRepeats = 5
	// leastUnsureRepeats holds where the calls may be those of several requests: the log marks none, or the values are the same.
	leastUnsureRepeats = 10
	// Without marks, a series ends at a pause of longestPause seconds. If the log's times show a loop
	// whose turns take up to tightLoop seconds, up to mostBetween other queries may stand between two calls.
	longestPause, tightLoop, mostBetween = 1.0, 0.2, 2
)

// Title says it in a few words.
func (r *Repeat) Title() string {
	if r.inRequest {
		return "N+1: sent " + units.Count(r.Count) + " times in one request"
	}
	return "N+1: sent " + units.Count(r.Count) + " times in a row"
}

// Message says where it happened in the log of that name, and how to fix it. It holds no value.
func (r *Repeat) Message(name string) string {
	where := fmt.Sprintf("starting at line %d of %s", r.first.line, name)
	if caller := r.commonestCaller(); caller != "" && len(r.callers) > 1 {
		where += ", most often from " + caller
	} else if caller != "" {
		where += ", from " + caller
	}
	fix := "Fetch the rows for all the values in one query: " + r.first.reader.eagerLoading() + "."
	switch {
	case r.writes:
		fix = "Write all the rows with one statement, or send the statements as a batch."
	case r.sameValues:
		fix = "Its values are the same each time, so run it once and keep the result."
	}
	if !r.inRequest {
		return fmt.Sprintf("It was sent %s times in a row (N+1), %s. The log does not show where requests start. If one request made all these calls, it made unnecessary round trips to the server. %s",
			units.Count(r.Count), where, fix)
	}
	return fmt.Sprintf("One request sent it %s times (N+1), %s. Each call is a round trip to the server. %s", units.Count(r.Count), where, fix)
}

// A requestMark is a line that a web server or a job runner writes about a request.
type requestMark int

const (
	noMark     requestMark = iota
	started                // a request begins
	dispatched             // a request has reached its controller. A controller's test logs only this
	finished
)

const methods = `(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)`

var (
	requestStart = lazyregexp.New(`\bStarted ` + methods + ` "|\bPerforming \S+ \(Job ID|\bRequest starting HTTP|\[info\] +` + methods + ` /\S*$|` +
		methods + ` "/[^"]*", parameters=|\bincoming request$|<-- ` + methods + ` /`)
	requestEnd = lazyregexp.New(`\bCompleted \d{3}\b|\bPerformed \S+ \(Job ID|\bRequest finished\b|\b(?:Sent|Chunked) \d{3} in |\brequest completed$|` +
		methods + ` /\S*(?: HTTP/[\d.]+"?| responded| -)? \d{3}\b`)
	// markWords has a word of each mark, to spare most lines the patterns.
	markWords = []string{" /", ` "/`, "Started ", "Completed ", "(Job ID", "equest ", " request", "Sent ", "Chunked "}
)

// requestMarkIn returns the mark in a line, and where it begins.
func requestMarkIn(line string) (requestMark, int) {
	if at := strings.Index(line, "Processing by "); at >= 0 && strings.Contains(line, "#") {
		return dispatched, at
	}
	if !slices.ContainsFunc(markWords, func(word string) bool { return strings.Contains(line, word) }) {
		return noMark, 0
	}
	if at := requestStart().FindStringIndex(line); at != nil {
		return started, at[0]
	}
	if at := requestEnd().FindStringIndex(line); at != nil {
		return finished, at[0]
	}
	return noMark, 0
}

// requests has what each thread has sent since its last mark.
type requests map[string]*request

type request struct {
	begun  bool // a mark began it
	others int  // requests that began together with it, and whose calls cannot be told from its own
	calls  int
	series map[*Query]*series
}

// A series is the calls of one query in a request.
type series struct {
	all, inARow Repeat
	changes     int // calls whose values differ from those before, or are not known
	last        statement
	lastCall    int
	lastSeconds float64
	hasParent   bool // another query came before the calls that are in a row
}

func (all requests) of(thread string) *request {
	if all[thread] == nil {
		if len(all) >= mostThreads {
			all.end()
		}
		all[thread] = &request{series: map[*Query]*series{}}
	}
	return all[thread]
}

func (all requests) mark(thread string, mark requestMark) {
	before := all.of(thread)
	if before.begun || mark == finished {
		before.conclude()
	}
	next := &request{begun: mark != finished, series: map[*Query]*series{}}
	switch {
	case mark == finished:
		next.others = max(0, before.others-1)
	case mark == dispatched:
		next.others = before.others
	case before.begun && before.calls == 0:
		next.others = before.others + 1
	}
	all[thread] = next
}

func (all requests) end() {
	for _, r := range all {
		if r.begun {
			r.conclude()
		}
	}
	clear(all)
}

// add takes a call of a query, or of a command if the query is nil.
func (all requests) add(q *Query, this statement, c *call, followsAnother bool) {
	r := all.of(c.thread)
	if q == nil {
		r.calls += mostBetween + 1 // a COMMIT or the like ends every series of calls in a row
		return
	}
	r.calls++
	s := r.series[q]
	if s == nil {
		verb := command.FirstWord(this.sql)
		s = &series{all: Repeat{inRequest: true, first: c.message, writes: verb != "SELECT" && verb != "WITH"}}
		r.series[q] = s
	}
	changed := !this.repeats(s.last)
	if changed {
		s.changes++
	}
	if !changed || !s.goesOn(r.calls, c.seconds) {
		s.inARow, s.hasParent = Repeat{first: c.message}, followsAnother
	}
	s.all.add(c)
	s.inARow.add(c)
	s.last, s.lastCall, s.lastSeconds = this, r.calls, c.seconds
	// Outside a request, writes in a row are mostly a test's or a seed's rows.
	isLoop := s.hasParent && !s.all.writes && s.inARow.Count >= leastUnsureRepeats
	if isLoop && !r.begun {
		q.note(s.inARow)
	}
}

// repeats reports whether a statement is known to have the same text and values as another.
func (s statement) repeats(other statement) bool {
	return s.sql == other.sql && slices.Equal(s.values, other.values) && !slices.Contains(s.values, value{})
}

func (s *series) goesOn(call int, seconds float64) bool {
	between, pause := call-s.lastCall-1, math.Abs(seconds-s.lastSeconds)
	switch {
	case s.all.Count == 0:
		return false
	case between == 0:
		return pause <= longestPause || s.lastSeconds == 0
	default:
		return between <= mostBetween && seconds > 0 && pause <= tightLoop
	}
}

func (r *request) conclude() {
	for q, s := range r.series {
		if s.changes >= leastRepeats+r.others || s.all.Count >= leastUnsureRepeats+r.others {
			s.all.sameValues = s.changes == 1
			q.note(s.all)
		}
	}
}

// note keeps the repeat that says the most: one in a marked request, then the longest, then the first.
func (q *Query) note(r Repeat) {
	known := q.Repeat
	switch {
	case known == nil:
	case known.inRequest != r.inRequest:
		if known.inRequest {
			return
		}
	case r.Count < known.Count, r.Count == known.Count && r.first.line > known.first.line:
		return
	}
	q.Repeat = &r
}
