package sqltext

import (
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
)

var dollarTag = lazyregexp.New(`^\$(?:[\pL_][\pL\w]*)?\$`)

// Blanked returns a text of the same length, with spaces for its comments and for what stands between quotes.
// A pattern that is searched for in it finds only code. Unlike Tokens, it takes text that is not SQL yet,
// such as a template or a line of a log.
func Blanked(sql string) string {
	blanked := []byte(sql)
	for i := 0; i < len(sql); i++ {
		from, to, next := quotedAt(sql, i)
		for k := from; k < to; k++ {
			blanked[k] = ' '
		}
		i = max(i, next-1)
	}
	return string(blanked)
}

// quotedAt returns the content of the constant, quoted name or comment that starts at an offset, and where the text goes on.
// One that is not closed reaches to the end. It returns zeros if none starts there.
func quotedAt(sql string, at int) (from, to, next int) {
	until := func(from int, closing string) int {
		if length := strings.Index(sql[from:], closing); length >= 0 {
			return from + length
		}
		return len(sql)
	}
	switch rest := sql[at:]; {
	case rest[0] == '\'' && followsE(sql, at):
		to = endOfEscapeString(sql, at+1)
		return at + 1, to, to + 1
	case rest[0] == '\'' || rest[0] == '"':
		to = until(at+1, rest[:1])
		return at + 1, to, to + 1
	case strings.HasPrefix(rest, "--"):
		to = until(at, "\n")
		return at, to, to
	case strings.HasPrefix(rest, "/*"):
		to = min(len(sql), until(at+2, "*/")+2)
		return at, to, to
	case rest[0] == '$' && !followsWord(sql, at):
		if tag := dollarTag().FindString(rest); tag != "" {
			to = until(at+len(tag), tag)
			return at + len(tag), to, to + len(tag)
		}
	}
	return 0, 0, 0
}

func followsWord(sql string, at int) bool {
	if at == 0 {
		return false
	}
	c := sql[at-1]
	isLetter := 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80
	return isLetter || c == '_' || isDigit(c)
}

// followsE reports whether the letter E stands by itself before an offset, as it does before a string with escapes.
func followsE(sql string, at int) bool {
	return at > 0 && strings.EqualFold(sql[at-1:at], "e") && !followsWord(sql, at-1)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func endOfEscapeString(sql string, from int) int {
	for i := from; i < len(sql); i++ {
		switch {
		case sql[i] == '\\' || strings.HasPrefix(sql[i:], "''"):
			i++
		case sql[i] == '\'':
			return i
		}
	}
	return len(sql)
}
