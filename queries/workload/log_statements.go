package workload

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

// A logForm is one of the server's log destinations.
type logForm int

const (
	noLog logForm = iota
	stderrLog
	csvLog
	jsonLog
	collectedLog // stderr's lines as strings in a collector's JSON
)

var (
	csvRecord   = lazyregexp.New(`(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[^,\n]*,.*,\p{Lu}+,\w{5},"`)
	jsonRecord  = lazyregexp.New(`(?m)^\{.*"error_severity": ?"`)
	quotedLine  = lazyregexp.New(`(?m)^\s*[\[{"].*": ?"[^"\n]*\b(?:LOG|ERROR):  `)
	jsonString  = lazyregexp.New(`"(?:[^"\\]|\\.)*"`)
	stderrLine  = lazyregexp.New(`(?m)^(?:[^-\t\n'][^\n']{0,200})?\b(?:LOG|ERROR|FATAL): +\S|duration: [\d.]+ ms +plan:`)
	lineMessage = lazyregexp.New(`\b(LOG|DETAIL|STATEMENT|QUERY|LOCATION|ERROR|FATAL|PANIC|WARNING|NOTICE|INFO|DEBUG\d?|CONTEXT|HINT):[ \x{a0}]+(?:[0-9A-Z]{5}: )?`)
	// serverStatement is a sure sign of a server's log. An application's log may quote the server's errors, but not these.
	serverStatement = lazyregexp.New(`(?:\bLOG:  (?:\w{5}: )?|,00000,"|"message": ?")(?:duration: [\d.]+ ms|statement: |execute \S+: )`)
	// translatedLine is a line of a server whose lc_messages translates even the severities. Two spaces follow each.
	translatedLine = lazyregexp.New(`(?m)^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d.{0,200}[\s\]:][\p{Lu}\p{Lo}]{2,} ?:  \S|^[\p{Lu}\p{Lo}]{2,} ?:  \S.*[:：] ?(?i:select) `)
	// collected is what syslog or a container's runtime puts before a further line, up to the server's tab.
	collected = lazyregexp.New(`^.*?(?:\t|#011)`)

	// sessionMark finds a process or a session in log_line_prefix. The number in [411-3] counts its lines.
	sessionMark = lazyregexp.New(`\[(?:\w+\.)?\d+\]|\bpid=\d+|\b[0-9a-f]{8}\.[0-9a-f]+\b`)
	changing    = lazyregexp.New(`\d{4}-\d\d-\d\d|\d+:\d\d:\d\d(?:[.,]\d+)?|\d{10}\.\d+|-\d+\]`)
)

func formOf(head []byte) logForm {
	switch {
	case jsonRecord().Match(head):
		return jsonLog
	case csvRecord().Match(head):
		return csvLog
	case quotedLine().Match(head):
		return collectedLog
	case stderrLine().Match(head):
		return stderrLog
	default:
		return noLog
	}
}

// A record is one message of the server's.
type record struct {
	Message, Detail, Context, Statement string

	session string // the same for all the messages of one session
	failed  bool
	damaged bool // nothing of it could be read
}

func isFailure(severity string) bool { return severity == "ERROR" || severity == "FATAL" }

// A loggedJSON is a record as jsonlog or CloudNativePG writes it.
type loggedJSON struct {
	record
	Query    string
	Severity string `json:"error_severity"`
	Session  string `json:"session_id"`
	PID      json.RawMessage
}

func (j loggedJSON) plain() record {
	r := j.record
	r.Statement, r.session, r.failed = cmp.Or(r.Statement, j.Query), j.Session+string(j.PID), isFailure(j.Severity)
	return r
}

// sessionOf identifies a session from a line's prefix, which is the text before the message's severity.
func sessionOf(prefix string) string {
	if marks := sessionMark().FindAllString(prefix, -1); marks != nil {
		return strings.Join(marks, "")
	}
	return changing().ReplaceAllString(prefix, "")
}

func readRecords(in io.Reader, form logForm, entry func(record)) error {
	switch form {
	case csvLog:
		return readCSV(in, entry)
	case jsonLog:
		return eachLine(in, func(line string) {
			var own struct {
				loggedJSON
				Record loggedJSON // as CloudNativePG has it
			}
			if json.Unmarshal([]byte(line), &own) == nil {
				entry(own.plain())
				entry(own.Record.plain())
			} else if strings.ContainsAny(line, "{}") {
				entry(record{damaged: true})
			}
		})
	case collectedLog:
		return readStderr(in, eachQuotedLine, entry)
	default:
		return readStderr(in, eachLine, entry)
	}
}

func eachQuotedLine(in io.Reader, visit func(string)) error {
	return eachLine(in, func(line string) {
		for _, quoted := range jsonString().FindAllString(line, -1) {
			var text string
			if json.Unmarshal([]byte(quoted), &text) != nil || !strings.HasPrefix(text, "\t") && !lineMessage().MatchString(text) {
				continue
			}
			for own := range strings.Lines(text) {
				visit(strings.TrimRight(own, "\r\n"))
			}
		}
	})
}

func readCSV(in io.Reader, entry func(record)) error {
	const processColumn, severityColumn, messageColumn, detailColumn, contextColumn, statementColumn = 3, 11, 13, 14, 18, 19
	records := csv.NewReader(in)
	records.FieldsPerRecord, records.ReuseRecord = -1, true
	for {
		fields, err := records.Read()
		_, damaged := errors.AsType[*csv.ParseError](err) // as the first and last of a piece of a log are
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case damaged:
			entry(record{damaged: true})
		case err != nil:
			return err
		case len(fields) > statementColumn:
			entry(record{
				Message: fields[messageColumn], Detail: fields[detailColumn], Context: fields[contextColumn], Statement: fields[statementColumn],
				session: fields[processColumn], failed: isFailure(fields[severityColumn]),
			})
		default:
			entry(record{damaged: true})
		}
	}
}

// readStderr relies on the server's writing a message and its detail together, with a tab before each further line.
func readStderr(in io.Reader, lines func(io.Reader, func(string)) error, entry func(record)) error {
	var r record
	var text strings.Builder
	var open *string // the field that the text is for
	begun := false
	parts := map[string]*string{"DETAIL": &r.Detail, "CONTEXT": &r.Context, "STATEMENT": &r.Statement, "HINT": nil, "QUERY": nil, "LOCATION": nil}
	finish := func() {
		if open != nil {
			*open = text.String()
		}
		open = nil
		text.Reset()
	}
	err := lines(in, func(line string) {
		var head []int
		if !strings.HasPrefix(line, "\t") {
			head = lineMessage().FindStringSubmatchIndex(line)
		}
		if head == nil {
			// A pasted line may have lost its tab. To leave it out could turn the query into another that still runs.
			if open != nil {
				text.WriteString("\n" + line[len(collected().FindString(line)):])
			}
			// The log starts in the middle of a message.
			r.damaged = r.damaged || !begun && strings.HasPrefix(line, "\t")
			return
		}
		begun = true
		finish()
		severity := line[head[2]:head[3]]
		field, isPart := parts[severity]
		switch {
		case !isPart:
			entry(r)
			r, open = record{session: sessionOf(line[:head[0]]), failed: isFailure(severity)}, &r.Message
		case field != nil && *field == "":
			open = field
		}
		text.WriteString(strings.ReplaceAll(line[head[1]:], "#012#011", "\n"))
	})
	finish()
	entry(r)
	return err
}

// longestLine is as long as a message of the server's can be.
const longestLine = 1 << 30

func eachLine(in io.Reader, visit func(string)) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		visit(lines.Text())
	}
	return lines.Err()
}
