package sqltext

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
)

// Mask stands for a constant of any type. As a string it is valid wherever a value is.
const Mask = "'?'"

// Redact masks the constants and comments of a statement, or of an expression from a plan.
// If the text cannot be scanned, it is masked whole.
func Redact(sql string) string {
	tokens, err := Tokens(sql)
	if err != nil {
		return Mask
	}
	var out strings.Builder
	var code []string // the words so far, without comments
	start := 0        // of the current statement, in code
	for i, t := range tokens {
		// The scanner's end offsets are not reliable, so a token reaches up to the next one.
		end := len(sql)
		if i+1 < len(tokens) {
			end = tokens[i+1].Start
		}
		word := strings.TrimRight(sql[t.Start:end], " \t\r\n\f")
		space := sql[t.Start+len(word) : end]
		switch {
		case word == `\`:
			// Either psql's syntax, or a string that escapes its quotes and so was scanned inside out.
			return Mask
		case t.ID == pg.Token_SQL_COMMENT:
			word = "-- ?"
		case t.Kind == Comment:
			word = "/* ? */"
		case t.ID == pg.Token_USCONST:
			word = "U&" + Mask
		case t.ID == pg.Token_ICONST && isStructural(code, word, tokens[i+1:]):
		case t.Kind == Literal && !endsWith(code, "uescape"):
			word = Mask
		case (t.WordLike || t.ID == pg.Token_UIDENT) && isBareValue(code[start:], word):
			word = Mask
		}
		if t.Kind != Comment {
			code = append(code, word)
		}
		if word == ";" {
			start = len(code)
		}
		out.WriteString(word)
		out.WriteString(space)
	}
	return out.String()
}

func endsWith(code []string, words ...string) bool {
	return len(code) > 0 && slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, code[len(code)-1]) })
}

// isBareValue reports whether a word after the start of a statement is a value without quotes, as in SET app.tenant = acme or LISTEN user_7.
func isBareValue(statement []string, word string) bool {
	if len(statement) == 0 || endsWith([]string{word}, "default", "on", "off", "true", "false") {
		return false
	}
	if endsWith(statement[:1], "listen", "unlisten", "notify") {
		return true
	}
	altersSettings := len(statement) > 1 && endsWith(statement[:1], "alter") && endsWith(statement[1:2], "role", "user", "database", "system")
	sets := endsWith(statement[:1], "set") || altersSettings
	continuesList := endsWith(statement, ",") && endsWith(statement[:len(statement)-1], Mask)
	return sets && (endsWith(statement, "=", "to") || continuesList)
}

// isStructural reports whether the number after code is a part of the statement's structure, and so holds no data.
func isStructural(code []string, number string, rest []Token) bool {
	return endsWith(code, "InitPlan", "SubPlan") || isTypeSize(code) || isPosition(code, number, rest)
}

// isTypeSize reports whether the number after code is a length or precision, as in numeric(10, 2).
func isTypeSize(code []string) bool {
	n := len(code)
	isSecondNumber := n > 3 && code[n-1] == "," && isSmallNumber(code[n-2])
	if isSecondNumber && endsWith(code[:n-3], "numeric", "decimal", "dec") {
		code = code[:n-2]
	}
	if !endsWith(code, "(") {
		return false
	}
	code = code[:len(code)-1]
	if endsWith(code, "second") {
		return endsWith(code[:len(code)-1], "interval", "to", Mask)
	}
	return endsWith(code, "varchar", "varying", "character", "char", "nchar", "bit", "numeric", "decimal", "dec", "float",
		"time", "timestamp", "interval", "current_time", "current_timestamp", "localtime", "localtimestamp")
}

// isPosition reports whether the number after code names an output column, as in ORDER BY 1, 2.
func isPosition(code []string, number string, rest []Token) bool {
	isWholeKey := len(rest) == 0 || rest[0].WordLike || rest[0].Is(comma, CloseBracket, Semicolon)
	if !isSmallNumber(number) || !isWholeKey {
		return false
	}
	if endsWith(code, "by") {
		return endsWith(code[:len(code)-1], "order", "group")
	}
	if !endsWith(code, ",") {
		return false
	}
	code = code[:len(code)-1]
	if endsWith(code, "asc", "desc") {
		code = code[:len(code)-1]
	}
	// A number that is still there was kept as a position itself.
	return len(code) > 1 && isSmallNumber(code[len(code)-1]) && endsWith(code[:len(code)-1], "by", ",")
}

func isSmallNumber(word string) bool { return len(word) <= 2 && strings.Trim(word, "0123456789") == "" }
