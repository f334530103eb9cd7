// Package sqltext works on SQL as text, with PostgreSQL's own scanner: tokens, statements, parameters, quoting and masking.
package sqltext

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	pg "github.com/pganalyze/pg_query_go/v5"
	"github.com/pganalyze/pg_query_go/v5/parser"
)

// A SyntaxError is SQL that the parser rejects.
type SyntaxError struct {
	message string
	Offset  int // in bytes; -1 when the fault has no one place
}

func (e *SyntaxError) Error() string { return e.message }

// A Kind is a class of token, as a highlighter needs it.
type Kind int

// The kinds of token.
const (
	Other Kind = iota
	Keyword
	Literal
	Comment
	Parameter
)

// A Token is one word or symbol, by its byte offsets.
type Token struct {
	Start, End int
	Kind       Kind

	ID       pg.Token
	WordLike bool // a name or any keyword
	Reserved bool // a keyword that cannot name a column
}

// These are the IDs of punctuation, which the scanner names by their character codes.
const (
	Semicolon    = pg.Token_ASCII_59
	Dot          = pg.Token_ASCII_46
	Equals       = pg.Token_ASCII_61
	OpenBracket  = pg.Token_ASCII_40
	CloseBracket = pg.Token_ASCII_41
	comma        = pg.Token_ASCII_44
	colon        = pg.Token_ASCII_58
	openSquare   = pg.Token_ASCII_91
	closeSquare  = pg.Token_ASCII_93
)

// Is reports whether the token has one of the IDs.
func (t Token) Is(ids ...pg.Token) bool { return slices.Contains(ids, t.ID) }

// Name reads a word of the SQL as the server does, which takes off its quotes or else lowers its ASCII letters.
func (t Token) Name(sql string) string {
	word := sql[t.Start:t.End]
	if len(word) >= 2 && word[0] == '"' {
		return strings.ReplaceAll(word[1:len(word)-1], `""`, `"`)
	}
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, word)
}

// isValue reports whether the token is a constant or a parameter.
func (t Token) isValue() bool { return t.Kind == Literal || t.Kind == Parameter }

// isName reports whether the token is a word that a highlighter would not take for a keyword.
func (t Token) isName() bool { return t.WordLike && t.Kind != Keyword }

// MaxStatementBytes bounds one statement, as reading it takes about 100 times its size in memory.
// An INSERT with the most parameters that a server takes is well under 1 MiB.
const MaxStatementBytes = 4 << 20

// Tokens splits SQL into tokens, comments included. A long text is scanned a few statements at a time.
func Tokens(sql string) ([]Token, error) {
	err := checkBytes(sql)
	if err != nil {
		return nil, err
	}
	var tokens []Token
	from := 0
	for len(sql)-from > MaxStatementBytes {
		whole := wholeStatements(sql, from)
		if len(whole) == 0 {
			return nil, &SyntaxError{"the statement is larger than 4 MiB, which is the most that hotleaf reads. " +
				"Shorten its lists, or give long values as parameters", len(sql) - len(strings.TrimLeft(sql[from:], " \t\r\n"))}
		}
		tokens, from = append(tokens, whole...), whole[len(whole)-1].End
	}
	last, failure := scanPart(sql, from, len(sql))
	if failure != nil {
		return nil, failure
	}
	if tokens == nil {
		return last, nil
	}
	return append(tokens, last...), nil
}

// wholeStatements returns the tokens of the statements that end within MaxStatementBytes of an offset.
func wholeStatements(sql string, from int) []Token {
	to := from + strings.LastIndexByte(sql[from:from+MaxStatementBytes], ';') + 1
	for to > from {
		tokens, failure := scanPart(sql, from, to)
		if failure != nil {
			to = min(failure.Offset, to-1) // the last semicolon was in a string or a comment, which starts there
			continue
		}
		for len(tokens) > 0 && tokens[len(tokens)-1].ID != Semicolon {
			tokens = tokens[:len(tokens)-1]
		}
		return tokens
	}
	return nil
}

// scanPart scans sql[from:to], and gives offsets in the whole of sql.
func scanPart(sql string, from, to int) ([]Token, *SyntaxError) {
	scanned, err := pg.Scan(sql[from:to])
	if err != nil {
		failure := syntaxError(sql[from:to], err)
		if failure.Offset >= 0 {
			failure.Offset += from
		}
		return nil, failure
	}
	tokens := make([]Token, len(scanned.Tokens))
	for i, t := range scanned.Tokens {
		tokens[i] = Token{
			Start: from + int(t.Start), End: min(to, from+int(max(t.Start, t.End))), Kind: kindOf(t), ID: t.Token,
			WordLike: t.Token == pg.Token_IDENT || t.KeywordKind != pg.KeywordKind_NO_KEYWORD,
			Reserved: t.KeywordKind > pg.KeywordKind_COL_NAME_KEYWORD,
		}
	}
	return tokens, nil
}

func checkBytes(sql string) error {
	// The C parser stops at a NUL, which would leave the rest unchecked.
	if at := strings.IndexByte(sql, 0); at >= 0 {
		return &SyntaxError{"the SQL contains a NUL byte. If the file is UTF-16, save it as UTF-8", at}
	}
	if !utf8.ValidString(sql) {
		return &SyntaxError{"the SQL is not valid UTF-8. Save it as UTF-8", -1}
	}
	return nil
}

func kindOf(t *pg.ScanToken) Kind {
	switch t.Token {
	case pg.Token_SQL_COMMENT, pg.Token_C_COMMENT:
		return Comment
	case pg.Token_SCONST, pg.Token_USCONST, pg.Token_BCONST, pg.Token_XCONST, pg.Token_ICONST, pg.Token_FCONST:
		return Literal
	case pg.Token_PARAM:
		return Parameter
	case pg.Token_BY, pg.Token_INSERT, pg.Token_UPDATE, pg.Token_DELETE_P, pg.Token_SET, pg.Token_MATERIALIZED, pg.Token_ORDINALITY:
		return Keyword
	}
	if t.KeywordKind > pg.KeywordKind_UNRESERVED_KEYWORD {
		return Keyword
	}
	return Other
}

// WithoutComments returns a copy of the tokens that has no comments.
func WithoutComments(tokens []Token) []Token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t Token) bool { return t.Kind == Comment })
}

func syntaxError(sql string, err error) *SyntaxError {
	failure, ok := errors.AsType[*parser.Error](err)
	if !ok {
		return &SyntaxError{"the SQL could not be parsed: " + err.Error(), -1}
	}
	return &SyntaxError{failure.Message, ByteOffset(sql, failure.Cursorpos)}
}

// ByteOffset turns PostgreSQL's error position, in characters from 1, into bytes from 0. It gives -1 for 0.
func ByteOffset(sql string, position int) int {
	if position <= 0 {
		return -1
	}
	for offset := range sql {
		position--
		if position == 0 {
			return offset
		}
	}
	return len(sql)
}

// A wordList is SQL beside its tokens.
type wordList struct {
	sql    string
	tokens []Token
}

// text returns token i, or "" beyond either end.
func (w wordList) text(i int) string {
	if i < 0 || i >= len(w.tokens) {
		return ""
	}
	return w.sql[w.tokens[i].Start:w.tokens[i].End]
}

func (w wordList) word(i int) string { return strings.ToLower(w.text(i)) }

// wordsOf scans SQL, and leaves out its comments.
func wordsOf(sql string) (wordList, error) {
	tokens, err := Tokens(sql)
	return wordList{sql, WithoutComments(tokens)}, err
}

// has reports whether the tokens from i on are these words, in any case. An empty word stands for any.
func (w wordList) has(i int, words ...string) bool {
	for k, word := range words {
		if word != "" && w.word(i+k) != word {
			return false
		}
	}
	return true
}

// touchesNext reports whether another token follows token i with no space between them.
func (w wordList) touchesNext(i int) bool {
	return i+1 < len(w.tokens) && w.tokens[i+1].Start == w.tokens[i].End
}
