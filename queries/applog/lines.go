package applog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/plaintext"
)

// A line is one line as the application wrote it.
type line struct {
	text   string
	number int    // in the file, from 1
	source string // the container or process that wrote it, if a collector says so
	stamp  string // what the collector put before it, which may hold the time
	first  bool   // it is known to be the first line of a message
}

const levels = `TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL`

var (
	colour = lazyregexp.New(`(?:\x1b|\^\[|#033|\\e|␛|\x{fffd})\[[\d;]*[mK]`)
	// bareColour is what is left of a colour code once a page or an editor has dropped the escape character.
	bareColour = lazyregexp.New(`\[\d\d?(?:;\d\d?)*m`)

	// collector matches the prefixes of docker compose, foreman, kubectl, Heroku and syslog, each with the source's name.
	collector = lazyregexp.New(`^(?:(?:(?:\d{4}-\d\d-\d\d )?\d\d:\d\d:\d\d(?:\.\d+)? )?([A-Za-z][\w.-]*) +\|(?: |$)|\[(pod/[^\] ]+)\] ?|` +
		`(?:\d{4}-\d\d-\d\dT\S+|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d)(?: [\w.-]+)? ([a-z][\w.-]*\[[\w.]+\]): ?)`)
	// runtimeStamp is the time that a container's runtime or a CI service puts before every line.
	runtimeStamp = lazyregexp.New(`^\d{4}-\d\d-\d\dT[\d:]+\.\d{7,9}(?:Z|[+-][\d:]+)(?: std(?:out|err) F)?(?: |$)`)
	level        = lazyregexp.New(`(?i)^(?:` + levels + `|notice)$`)
)

// eachLine visits the lines of a log until visit returns false.
func eachLine(in io.Reader, visit func(line) bool) error {
	const longest = 1 << 30
	scanner := bufio.NewScanner(in)
	scanner.Buffer(nil, longest)
	scanner.Split(plaintext.ScanAnyLines)
	source := ""
	for number := 1; scanner.Scan(); number++ {
		text := string(plaintext.FromServer(bytes.TrimRight(scanner.Bytes(), "\r\n")))
		// A line without a collector's prefix goes on from the line before it.
		l := uncollected(line{text: withoutColours(text), number: number, source: source})
		source = l.source
		for _, own := range unwrapped(l) {
			if !visit(own) {
				return nil
			}
		}
	}
	return scanner.Err()
}

func withoutColours(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	if strings.ContainsAny(text, "\x1b␛") || strings.Contains(text, "[0m") {
		text = colour().ReplaceAllString(text, "")
	}
	if strings.Contains(text, "[0m") {
		text = bareColour().ReplaceAllString(text, "")
	}
	return text
}

func uncollected(l line) line {
	cut := func(prefix string) { l.stamp, l.text = l.stamp+prefix, l.text[len(prefix):] }
	cut(runtimeStamp().FindString(l.text))
	match := collector().FindStringSubmatch(l.text)
	if match != nil && !level().MatchString(match[1]) {
		l.source = match[1] + match[2] + match[3]
		cut(match[0])
		cut(runtimeStamp().FindString(l.text))
	}
	return l
}

// unwrapped returns the lines of the message in a record of JSON, or else the line itself.
func unwrapped(l line) []line {
	var record map[string]any
	if !strings.HasPrefix(l.text, `{"`) || json.Unmarshal([]byte(l.text), &record) != nil {
		return []line{l}
	}
	field := func(names ...string) string {
		for _, name := range names {
			if text, _ := record[name].(string); text != "" {
				return text
			}
		}
		return ""
	}
	l.stamp += field("@timestamp", "timestamp", "Timestamp", "time", "asctime", "@t")
	text := field("log", "textPayload") // a line as the application printed it
	if text == "" {
		l.first = true
		text = field("message", "Message", "msg", "@m", "RenderedMessage", "event")
		if query := field("query"); statementStart().MatchString(query) { // Prisma's event
			text = "Query: " + query + "\nParams: " + field("params")
		}
		text = "[" + field("thread_name", "thread", "process.thread.name", "request_id", "reqId") + "] " +
			field("logger_name", "logger", "loggerName", "log.logger", "name") + " : " + text
	}
	var lines []line
	for own := range strings.Lines(text) {
		l.text = withoutColours(strings.TrimRight(own, "\r\n"))
		lines, l.first = append(lines, l), false
	}
	return lines
}
