package applog

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

// A place says where and when something was logged.
type place struct {
	line    int
	thread  string  // the same for the messages of one thread or request; "" if the log does not say
	seconds float64 // since midnight; 0 if the log has no times
}

// A message is a line that a reader knows, with the lines below it up to the next message.
// Other output of the application may be among those, so the reader must find its own end.
type message struct {
	place
	prefix string // what the logger put before the text
	text   string
	caller string // the application's code that sent the query
	reader reader
}

// A stream is the lines of one container or process.
type stream struct {
	*tally
	requests requests

	open    *message
	text    strings.Builder // of the open message
	seconds float64
	last    *Query // that was sent
	// held has the calls whose values may follow in later messages, by their thread.
	held map[string]*call
}

// mostThreads bounds what is remembered by thread, since a request's id is one too.
const mostThreads = 10_000

var (
	// loggerPrefix matches how most loggers begin a message: with the time or the level.
	loggerPrefix = lazyregexp.New(`^(?:\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ]\d|\d\d:\d\d:\d\d|(?:` + levels + `)\b)|[DIWEF], \[|` +
		`\[(?:debug|info|notice|warn|warning|error)\]|(?:trce|dbug|info|warn|fail|crit): |prisma:)`)
	leadingTime      = lazyregexp.New(`^\d{4}-\d\d-\d\d[T ][\d:.,]+(?:Z|[+-][\d:]+)?(?:[ \t]|$)`)
	afterLoggersTime = lazyregexp.New(`^\s*\[|^.{0,60}\b(?:` + levels + `)\b|^(?:trce|dbug|info|warn|fail|crit): `)
	timeOfDay        = lazyregexp.New(`(\d\d):(\d\d):(\d\d(?:[.,]\d+)?)`)
	// threadMark finds what may name a thread, a process or a request: [main], (executor-1), #411 and request_id=F1.
	threadMark = lazyregexp.New(`(?:^|[\s\]])\[ *([^\]\[]+)|\s\(([\w -]+-\d+)\)|#(\d+)\]|\b(?:request_id|pid)=(\S+)`)
	loggerName = lazyregexp.New(`[A-Za-z]\w*\.[A-Za-z][\w.$!]*`)
)

func newStream(t *tally) *stream {
	return &stream{tally: t, requests: requests{}, held: map[string]*call{}}
}

func (s *stream) take(l line) {
	if r, at := readerOf(l.text); r != nil {
		s.close()
		s.noteTime(l.stamp + l.text[:at])
		s.open = &message{place: place{l.number, threadOf(l.text[:at]), s.seconds}, prefix: l.text[:at], reader: r}
		s.text.WriteString(l.text[at:])
		return
	}
	_, caller, namesCaller := strings.Cut(l.text, "↳ ")
	mark, at := requestMarkIn(l.text)
	switch {
	case namesCaller && s.open != nil:
		s.open.caller = strings.TrimSpace(caller)
		s.close()
	case mark != noMark:
		s.close()
		thread := threadOf(l.text[:at])
		s.release(func(c *call) bool { return c.thread == thread })
		s.requests.mark(thread, mark)
	case !l.first && s.goesOnAfterTime(l.text):
		s.add(l.text[len(leadingTime().FindString(l.text)):])
	case l.first || loggerPrefix().MatchString(l.text):
		s.close()
		s.noteTime(l.stamp + l.text[:min(len(l.text), 60)])
	case s.open != nil:
		s.add(l.text)
	}
}

func (s *stream) add(text string) {
	if s.text.Len() <= sqltext.MaxStatementBytes {
		s.text.WriteString("\n" + text)
	}
}

// goesOnAfterTime reports whether a line is a part of the open message although it starts with a time,
// as where a viewer puts one before every line. A logger's own time is followed by a level or a thread.
func (s *stream) goesOnAfterTime(text string) bool {
	if s.open == nil || !leadingTime().MatchString(s.open.prefix) {
		return false
	}
	time := leadingTime().FindString(text)
	return time != "" && !afterLoggersTime().MatchString(text[len(time):])
}

// close hands the open message to its reader.
func (s *stream) close() {
	if s.open == nil {
		return
	}
	m := *s.open
	m.text, s.open = s.text.String(), nil
	s.text.Reset()
	m.reader.read(m, s)
}

func (s *stream) end() {
	s.close()
	s.release(func(*call) bool { return true })
	s.requests.end()
}

func (s *stream) noteTime(prefix string) {
	if match := timeOfDay().FindStringSubmatch(prefix); match != nil {
		s.seconds = 3600*number(match[1]) + 60*number(match[2]) + number(strings.Replace(match[3], ",", ".", 1))
	}
}

// number reads digits that a pattern has matched. It returns 0 for none.
func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}

func threadOf(prefix string) (thread string) {
	for _, match := range threadMark().FindAllStringSubmatch(strings.ReplaceAll(prefix, "][", "] ["), -1) {
		name := strings.TrimSpace(match[1] + match[2] + match[3] + match[4])
		if _, process, found := strings.Cut(name, " #"); found { // as Ruby writes it after the time
			name = process
		}
		if !level().MatchString(name) && !timeOfDay().MatchString(name) && !loggerName().MatchString(name) {
			thread += name + " "
		}
	}
	return thread
}

// send counts a call.
func (s *stream) send(c *call) {
	c.sent = true
	statements := c.statements()
	if len(statements) == 0 {
		s.skip(c.place)
	}
	for i, one := range statements {
		q := s.count(one, c)
		// A batch goes to the server in one round trip.
		if !c.batched && i == 0 {
			s.requests.add(q, one, c, s.last != nil && s.last != q)
			s.last = cmp.Or(q, s.last)
		}
	}
}

// hold keeps a call until its values come, and sends the one that was held under that key.
func (s *stream) hold(key string, c *call) {
	s.drop(key)
	if len(s.held) >= mostThreads {
		s.release(func(*call) bool { return true })
	}
	s.held[key] = c
}

// drop sends the call that is held under a key, with the values that it has by now.
func (s *stream) drop(key string) {
	if c := s.held[key]; c != nil && !c.sent {
		s.send(c)
	}
	delete(s.held, key)
}

func (s *stream) release(wanted func(*call) bool) {
	keys := slices.SortedFunc(maps.Keys(s.held), func(a, b string) int { return cmp.Compare(s.held[a].line, s.held[b].line) })
	for _, key := range keys {
		if wanted(s.held[key]) {
			s.drop(key)
		}
	}
}
