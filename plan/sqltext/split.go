package sqltext

import (
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/lazyregexp"
)

// A Piece is one statement of a file, with the comments above it.
type Piece struct {
	Text   string
	Offset int    // of Text in the file
	Name   string // from sqlc's "-- name: X" or pgtyped's "/* @name X */", if it has one
}

var nameComment = lazyregexp.New(`^(?:(?:--|/\*)\s*name:|(?s:/\*.*?@name)\s)\s*([\w.-]+)`)

// Split cuts SQL at its semicolons, psql commands and "-- name:" comments. It does not parse, so a
// statement with a mistake is kept, to be reported when someone asks for it.
func Split(sql string) ([]Piece, error) {
	tokens, err := Tokens(sql)
	if err != nil {
		return nil, err
	}
	var pieces []Piece
	start, end, name := -1, -1, ""
	finish := func() {
		if end > 0 {
			pieces = append(pieces, Piece{Text: sql[start:end], Offset: start, Name: name})
		}
		start, end, name = -1, -1, ""
	}
	skipTo := 0
	for _, t := range tokens {
		// A psql command, such as \timing or \g, runs to the end of its line.
		if sql[t.Start:t.End] == `\` {
			line, _, _ := strings.Cut(sql[t.Start:], "\n")
			skipTo = t.Start + len(line)
		}
		if t.ID == Semicolon || t.Start < skipTo {
			finish()
			continue
		}
		if t.Kind != Comment {
			end = t.End
		} else if match := nameComment().FindStringSubmatch(sql[t.Start:t.End]); match != nil {
			finish()
			name = match[1]
		}
		if start < 0 {
			start = t.Start
		}
	}
	finish()
	return pieces, nil
}

// WithoutExplain blanks out a leading EXPLAIN and its options, so that the offsets of the rest stay as they are.
func WithoutExplain(sql string) string {
	if !strings.Contains(strings.ToLower(sql), "explain") {
		return sql
	}
	w, _ := wordsOf(sql) // SQL that does not scan is returned as it is, and reported later
	tokens := w.tokens
	if len(tokens) < 2 || tokens[0].ID != pg.Token_EXPLAIN {
		return sql
	}
	next := 1
	if len(tokens) > 2 && tokens[1].ID == OpenBracket && !StartsQuery(tokens[2]) {
		for next < len(tokens) && tokens[next-1].ID != CloseBracket {
			next++
		}
	}
	for next < len(tokens) && tokens[next].Is(pg.Token_ANALYZE, pg.Token_ANALYSE, pg.Token_VERBOSE) {
		next++
	}
	from, to := tokens[0].Start, tokens[next-1].End
	blank := []byte(strings.Repeat(" ", to-from))
	for i := range blank {
		if sql[from+i] == '\n' {
			blank[i] = '\n'
		}
	}
	return sql[:from] + string(blank) + sql[to:]
}

// StartsQuery reports whether a query that only reads can start with a token.
func StartsQuery(t Token) bool {
	return t.Is(pg.Token_SELECT, pg.Token_WITH, pg.Token_VALUES, pg.Token_TABLE, OpenBracket)
}

var declareCursor = lazyregexp.New(`(?is)^\s*declare\s.*?\bcursor\s+(?:with(?:out)?\s+hold\s+)?for\b`)

// WithoutDeclare returns the query of a DECLARE CURSOR, and any other statement as it is.
func WithoutDeclare(sql string) string {
	if !strings.Contains(strings.ToLower(sql), "declare") {
		return sql
	}
	return strings.TrimSpace(sql[len(declareCursor().FindString(Blanked(sql))):])
}
