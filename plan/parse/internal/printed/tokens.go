package printed

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

type kind int

const (
	mark     kind = iota // a bracket or a separator
	word                 // a name or a number
	quoted               // a string, decoded
	unclosed             // a quote that its line does not close
)

type token struct {
	kind       kind
	text       string
	line       int
	start, end int
}

func (t token) is(marks string) bool { return t.kind == mark && strings.Contains(marks, t.text) }

// tokenize reads the literals that languages have in common. No printer lets a string pass the end of a line.
func tokenize(data []byte) []token {
	var tokens []token
	offset, number := 0, 0
	for line := range bytes.Lines(data) {
		number++
		for at := 0; at < len(line) && !bytes.HasPrefix(line, []byte("```")); {
			t, size := nextToken(line, at)
			t.line, t.start, t.end = number, offset+at, offset+at+size
			if t.kind != mark || t.text != "" {
				tokens = append(tokens, t)
			}
			at += size
		}
		offset += len(line)
	}
	return joinStrings(tokens)
}

func nextToken(line []byte, at int) (t token, size int) {
	rest := line[at:]
	switch c := rest[0]; {
	case c == '\\':
		return token{}, min(2, len(rest))
	case bytes.HasPrefix(rest, []byte("=>")):
		return token{text: ":"}, 2
	case strings.IndexByte("[](){},:=+", c) >= 0:
		return token{text: string(c)}, 1
	case isQuote(c) && (at == 0 || !inWord(line[at-1])):
		return stringAt(rest)
	case strings.IndexByte("bu", c) >= 0 && len(rest) > 1 && isQuote(rest[1]): // Python's prefixes
		t, size = stringAt(rest[1:])
		return t, size + 1
	case !inWord(c):
		return token{}, 1
	}
	signsExponent := func(i int) bool { return rest[i] == '+' && rest[i-1] == 'e' }
	for size < len(rest) && (inWord(rest[size]) || signsExponent(size)) {
		size++
	}
	return token{kind: word, text: string(rest[:size])}, size
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func inWord(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c == '-'
}

func stringAt(text []byte) (t token, size int) {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return token{kind: quoted, text: unescape(text[1:i])}, i + 1
		}
	}
	return token{kind: unclosed, text: unescape(bytes.TrimSpace(text[1:]))}, len(text)
}

func unescape(raw []byte) string {
	if bytes.IndexByte(raw, '\\') < 0 {
		return string(raw)
	}
	// JSON alone spells some characters as two escapes.
	var text string
	if json.Unmarshal([]byte(`"`+string(raw)+`"`), &text) == nil {
		return text
	}
	var out []byte
	for rest := string(raw); ; {
		before, after, found := strings.Cut(rest, `\`)
		out = append(out, before...)
		if !found || after == "" {
			return string(out)
		}
		r, isRune, tail, err := strconv.UnquoteChar(rest[len(before):], 0)
		switch {
		case err != nil: // a quote, or another character that stands for itself
			out, tail = append(out, after[0]), after[1:]
		case isRune:
			out = utf8.AppendRune(out, r)
		default:
			out = append(out, byte(r))
		}
		rest = tail
	}
}

// joinStrings joins the long strings that Python's pprint and Node spread over several lines.
func joinStrings(tokens []token) []token {
	out := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		var pieces []string
		for t.kind == quoted {
			next := i + 1
			if next < len(tokens) && tokens[next].is("+") {
				next++
			}
			if next == len(tokens) || tokens[next].kind != quoted || tokens[next].line != tokens[i].line+1 {
				break
			}
			pieces, i = append(pieces, tokens[next].text), next
		}
		t.text += strings.Join(pieces, "")
		out = append(out, t)
	}
	return out
}
