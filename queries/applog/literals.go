package applog

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
)

// A value is what was bound to a parameter, in PostgreSQL's text form. The zero value is one that the log does not give whole.
type value struct {
	text  string
	whole bool
	// boundAs is the type that the driver sent, where that may keep an index from being used.
	boundAs string
}

var null = value{text: `\N`, whole: true}

// masked matches what frameworks and their filters write in place of a value.
var masked = lazyregexp.New(`(?i)^(?:[\[<(*]+(?:filtered|redacted|masked|hidden)[\]>)*]+|\*{3,}|<\d+ bytes (?:of binary data|blob)>)$|\(\d+ characters truncated\)`)

func textValue(text string) value {
	isText := utf8.ValidString(text) && !strings.Contains(text, "\x00")
	if !isText || text == null.text || masked().MatchString(text) {
		return value{}
	}
	return value{text: text, whole: true}
}

func bytesValue(data []byte) value { return value{text: `\x` + hex.EncodeToString(data), whole: true} }

func arrayValue(elements []value) value {
	texts := make([]string, len(elements))
	for i, element := range elements {
		switch {
		case !element.whole:
			return value{}
		case element == null:
			texts[i] = "NULL"
		case numeral().MatchString(element.text):
			texts[i] = element.text
		default:
			texts[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(element.text) + `"`
		}
	}
	return value{text: "{" + strings.Join(texts, ",") + "}", whole: true}
}

var (
	numeral   = lazyregexp.New(`^-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?$`)
	timestamp = lazyregexp.New(`^\d{4}-\d\d-\d\d(?:[ T][\d:.]+ ?(?:Z|UTC|[+-][\d:]+)?)?$`)
	uuid      = lazyregexp.New(`^[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
)

// literal reads what Ruby, Python, Elixir and JSON all write alike. The elements of a list are read with element.
func literal(text string, element func(string) value) value {
	switch {
	case text == "nil" || text == "null" || text == "None":
		return null
	case strings.EqualFold(text, "true") || strings.EqualFold(text, "false"):
		return textValue(strings.ToLower(text))
	case numeral().MatchString(text) || timestamp().MatchString(text) || uuid().MatchString(text):
		return textValue(text)
	case strings.HasPrefix(text, `"`):
		content, ok := unquote(text, false)
		if ok {
			return textValue(content)
		}
	case strings.HasPrefix(text, "["):
		items, length := splitList(text)
		// An array of arrays is rare, and is more often JSON.
		if length == len(text) && !strings.HasPrefix(text, "[[") {
			return arrayValue(valuesOf(items, element))
		}
	}
	return value{}
}

func valuesOf(items []string, read func(string) value) []value {
	return lists.Map(items, read)
}

// splitList splits the list that a text starts with, in any kind of brackets, at its own commas.
// It returns the length of the list, or 0 if it is not closed.
func splitList(text string) (items []string, length int) {
	const openers, closers = "([{<", ")]}>"
	var open []byte
	start := 1
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"' || c == '\'':
			i = closingQuote(text, i)
		case c == '<' && strings.HasPrefix(text[i:], "<>"): // Elixir's operator, after a string that was cut short
			i++
		case strings.IndexByte(openers, c) >= 0:
			open = append(open, closers[strings.IndexByte(openers, c)])
		case len(open) == 0:
			return nil, 0
		case c == ',' && len(open) == 1:
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		case c == open[len(open)-1] && text[i-1:i+1] != "=>":
			open = open[:len(open)-1]
			if len(open) > 0 {
				continue
			}
			if last := strings.TrimSpace(text[start:i]); last != "" {
				items = append(items, last)
			}
			return items, i + 1
		}
	}
	return nil, 0
}

func closingQuote(text string, opening int) int {
	for i := opening + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[opening]:
			return i
		}
	}
	return len(text)
}

// cutList parts a statement from the list of values that follows it and ends a line. The pattern finds a space and the list's start.
// A list that is cut short has no items, but shows that the statement is whole.
func cutList(text string, start *regexp.Regexp) (sql string, items []string, found bool) {
	code := sqltext.Blanked(text)
	for _, at := range start.FindAllStringIndex(text, -1) {
		bracket := at[0] + strings.IndexByte(text[at[0]:], '[')
		sql = strings.TrimSpace(text[:bracket])
		if code[bracket] != '[' || strings.EqualFold(sql[max(0, len(sql)-len("array")):], "array") {
			continue
		}
		items, length := splitList(text[bracket:])
		rest, _, _ := strings.Cut(text[bracket+length:], "\n")
		if length == 0 || strings.TrimSpace(rest) == "" {
			return sql, items, true
		}
	}
	return text, nil, false
}

var escape = lazyregexp.New(`(?s)\\(?:u[dD][89abAB]\w\w\\u\w{4}|u\{\w+\}|u\w{4}|U\w{8}|x\w\w|.)`)

// unquote reads a string with backslash escapes. In Python's strings, \xe9 is a character; elsewhere it is a byte.
func unquote(text string, hexIsCharacter bool) (string, bool) {
	if len(text) < 2 || closingQuote(text, 0) != len(text)-1 {
		return "", false
	}
	ok := true
	code := func(digits string) rune {
		n, err := strconv.ParseUint(strings.Trim(digits, "{}"), 16, 31)
		ok = ok && err == nil
		return rune(n)
	}
	content := escape().ReplaceAllStringFunc(text[1:len(text)-1], func(escaped string) string {
		const letters, controls = "0abtnvfre", "\x00\a\b\t\n\v\f\r\x1b"
		switch kind, digits := escaped[1], escaped[2:]; {
		case kind == 'u' && strings.Contains(digits, `\u`):
			return string(utf16.DecodeRune(code(digits[:4]), code(digits[6:])))
		case kind == 'x' && !hexIsCharacter:
			return string([]byte{byte(code(digits))})
		case kind == 'u' || kind == 'U' || kind == 'x':
			return string(code(digits))
		case strings.IndexByte(letters, kind) >= 0:
			return string(controls[strings.IndexByte(letters, kind)])
		default:
			return escaped[1:]
		}
	})
	return content, ok
}

// startOf returns where a pattern's first group, or else its match, begins in a line that holds a word. Otherwise it returns -1.
// Looking for the word first spares most lines the pattern.
func startOf(line, word string, pattern func() *regexp.Regexp) int {
	if !strings.Contains(line, word) {
		return -1
	}
	at := pattern().FindStringSubmatchIndex(line)
	switch {
	case at == nil:
		return -1
	case len(at) > 2 && at[2] >= 0:
		return at[2]
	default:
		return at[0]
	}
}
