package framing

import (
	"bytes"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

const verbs = `select|with|insert|update|delete|merge|execute|create|table|values|declare|refresh`

var (
	explainPattern = lazyregexp.New(`(?i)(?:^|[#>;])\s*(explain)(?:\s*\(|\s*$| for: |\s+(?:analy[sz]e|verbose|` + verbs + `)\b)`)
	queryPattern   = lazyregexp.New(`(?is)^explain\s*(?:for:|\([^()]*\)|(?:analy[sz]e\s+)?(?:verbose\s+)?)\s*((?:\(|--|/\*|(?:` + verbs + `)\b).*)`)
	promptPattern  = lazyregexp.New(`^\s*\S*[-=('"$*][*!?]?#( |$)|^\s*\w\S*[-=('"$*][*!?]?>( |$)`)
)

// railsBinds is the list of values that Rails' explain puts after the query. The plan's conditions show them too.
var railsBinds = lazyregexp.New(`(?s) \[(?:\[(?:"\w*"|nil), |#<Active).*\]\s*$`)

// explainAt returns where an EXPLAIN statement starts in a line, or -1.
func explainAt(text []byte) int {
	if !contains(text, "xplain") && !contains(text, "XPLAIN") {
		return -1
	}
	match := explainPattern().FindSubmatchIndex(text)
	// Before it stands a prompt or another statement, and not the start of a plan's own field.
	if match == nil || bytes.ContainsAny(text[:match[2]], `"<`) || contains(text[:match[2]], ": ") {
		return -1
	}
	return match[2]
}

// statementAt returns the query of the EXPLAIN that starts in the first line, and the lines that it takes.
// Without a clear end it takes none, so that a plan is never mistaken for the rest of a query.
func statementAt(lines []line) (query string, length int) {
	start := explainAt(lines[0].text)
	if start < 0 {
		return "", 0
	}
	var sql []byte
	var quote byte
	for i, l := range lines {
		text := l.text[len(promptPattern().Find(l.text)):]
		switch role := roleOf(text); {
		case i == 0:
			text = l.text[start:]
		case role != content && role != rule || isLabelled(text):
			return explained(sql, i)
		case role == rule && !hasPrefix(trimLeft(text), "--"):
			return explained(sql, i)
		case namesNode(text) || explainAt(text) >= 0:
			return "", 0
		}
		if at := railsBinds().FindIndex(text); at != nil {
			text = text[:at[0]] // its strings have Ruby's escapes
		}
		if end := statementEnd(text, &quote); end >= 0 {
			return explained(append(sql, text[:end]...), i+1)
		}
		sql = append(append(sql, text...), '\n')
	}
	return "", 0
}

// namesNode is HasPlanSign without the arrow, which SQL has too.
func namesNode(text []byte) bool {
	return slices.ContainsFunc([]string{"(cost=", "(actual ", "Node Type", "<Node-Type>"}, func(sign string) bool { return contains(text, sign) })
}

// statementEnd finds the semicolon or psql command that sends a statement. Quote carries over between lines.
func statementEnd(text []byte, quote *byte) int {
	for i, c := range text {
		switch {
		case *quote != 0:
			if c == *quote {
				*quote = 0
			}
		case c == '\'' || c == '"':
			*quote = c
		case c == ';' || c == '\\':
			return i
		case hasPrefix(text[i:], "--"):
			return -1
		}
	}
	return -1
}

func explained(sql []byte, length int) (string, int) {
	match := queryPattern().FindSubmatch(sql)
	if match == nil {
		return "", 0
	}
	return strings.TrimSpace(string(match[1])), length
}
