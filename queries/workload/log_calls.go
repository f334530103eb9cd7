package workload

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

var (
	stepMessage     = lazyregexp.New(`^(?:duration:\pZ([\d.]+)\pZms\pZ+)?(?:(statement)|(parse|bind|execute\pZfetch\pZfrom|execute)\pZ.*?):\pZ`)
	durationMessage = lazyregexp.New(`^duration:\pZ([\d.]+)\pZms\s*$`)
	cutMessage      = lazyregexp.New(`^(?:duration:|statement:|execute (?:<unnamed>|\S+:))`)
	// translatedStep is a duration or a statement under a word that is not the English one.
	translatedStep    = lazyregexp.New(`^[\pL\pZ]{1,30}[:：]\pZ*[\d.]+\pZ*(?:ms|мс|ミリ秒|毫秒)|^(?:\pL+\pZ?|\pL+\pZ<unnamed>\pZ?)[:：]\pZ*(?:SELECT|INSERT|UPDATE|DELETE|WITH|select|insert|update|delete)\b`)
	parametersMessage = lazyregexp.New(`^[Pp]arameters: `)
	// portalContext is where log_parameter_max_length_on_error puts the values.
	portalContext = lazyregexp.New(`(?m)^(?:unnamed portal|portal ".*?") with parameters: `)
	nestedContext = lazyregexp.New(`(?s)^SQL statement "(.*?)"\nPL/pgSQL function`)

	// tooCostly matches the errors that end a statement for its own work. A driver's timeout is a user request.
	tooCostly = lazyregexp.New(`^(?:canceling statement due to (?:statement timeout|user request)|` +
		`terminating connection due to transaction timeout|temporary file size exceeds)`)
	// heldUp matches those that end it for what another session did, which says nothing against its values.
	heldUp = lazyregexp.New(`^canceling statement due to (?:lock timeout|conflict with recovery)`)
)

// A step is how far a call has come. The server logs each one apart, and only if it was slow enough.
type step int

const (
	parsed step = iota + 1
	bound
	executed
	ended
)

// An openCall is a session's latest call, to which later messages may add.
type openCall struct {
	call
	step step
}

// note records what log_statement and log_min_duration_statement write, the statements that were
// canceled, and the texts that ran inside a function.
func (t *tally) note(r record) {
	if r.damaged {
		t.damaged++
		return
	}
	if quoted := nestedContext().FindStringSubmatch(r.Context); quoted != nil && !r.failed {
		t.noteNested(quoted[1])
	}
	if r.failed {
		t.noteCanceled(r)
		return
	}
	// Where log_statement has written the text, the duration comes later and alone.
	if alone := durationMessage().FindStringSubmatch(r.Message); alone != nil {
		if open := t.sessions[r.session]; open.step == executed {
			t.advance(r.session, call{sql: open.sql, ms: milliseconds(alone[1])}, ended)
		}
		return
	}
	head := stepMessage().FindStringSubmatch(r.Message)
	if head == nil {
		t.noteUnknown(r.Message)
		return
	}
	c := call{sql: r.Message[len(head[0]):], values: after(parametersMessage(), r.Detail), ms: milliseconds(head[1])}
	switch word := head[2] + head[3]; word {
	case "parse":
		t.advance(r.session, c, parsed)
	case "bind":
		t.advance(r.session, c, bound)
	case "statement", "execute":
		t.advance(r.session, c, executed)
	default: // a further fetch, which is a part of the call before
		if open := t.sessions[r.session]; open.sql == c.sql {
			t.sessions[r.session] = openCall{open.call, bound}
		}
		t.advance(r.session, c, executed)
	}
	if open := t.sessions[r.session]; open.step == executed && head[1] != "" {
		t.sessions[r.session] = openCall{open.call, ended}
	}
}

// noteUnknown counts a message that should have held a statement.
func (t *tally) noteUnknown(message string) {
	first, _, _ := strings.Cut(message, "\n")
	switch {
	case strings.HasPrefix(first, "duration:") && strings.Contains(first, "plan:"): // auto_explain's entries have a reader of their own
	case cutMessage().MatchString(first):
		t.unread++
	case translatedStep().MatchString(first):
		t.translated++
	}
}

func (t *tally) noteCanceled(r record) {
	c := call{sql: r.Statement, values: after(portalContext(), r.Context)}
	message := strings.Join(strings.Fields(r.Message), " ") // a log that was copied from a page has other spaces
	switch {
	case tooCostly().MatchString(message):
		c.ms = math.Inf(1)
	case !heldUp().MatchString(message):
		delete(t.sessions, r.session)
		return
	}
	t.advance(r.session, c, ended)
}

// advance adds a step (parse, bind or execute) to a session's open call, or else begins a new call. A call counts once, from when it is bound.
func (t *tally) advance(session string, c call, to step) {
	open, calls := t.sessions[session], 1.0
	valuesUnknown := c.values == "" || open.values == "" || c.mayBeTruncated()
	sameValues := valuesUnknown || c.values == open.values
	if open.step < to && open.sql == c.sql && sameValues {
		c.ms += open.ms
		if open.values != "" {
			c.values = open.values
		}
		if open.step >= bound {
			calls = 0
		}
	}
	if to == parsed {
		calls = 0
	}
	if len(t.sessions) > mostTexts {
		clear(t.sessions)
	}
	t.sessions[session] = openCall{c, to}
	t.add(c, calls)
}

// milliseconds reads a logged duration. It returns 0 for a message that has no duration.
func milliseconds(text string) float64 {
	ms, _ := strconv.ParseFloat(text, 64)
	return ms
}

func after(heading *regexp.Regexp, text string) string {
	at := heading.FindStringIndex(text)
	if at == nil {
		return ""
	}
	return strings.TrimSpace(text[at[1]:])
}
