package queries

import (
	"slices"
	"strings"
	"unicode"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

var (
	fenceLine   = lazyregexp.New("(?m)^[ \t]*(?:```+|~~~+)[ \t]*([\\w+-]*)[^`\n]*$")
	sqlLanguage = lazyregexp.New(`(?i)^$|sql|^postgres`)
	inlineCode  = lazyregexp.New("^(\\s*)`+([^`]+)`+\\s*$")
	// oddSpace is what pages and word processors put for a space. The server takes it for a letter.
	oddSpace = lazyregexp.New(`[\x{a0}\x{2000}-\x{200b}\x{202f}\x{205f}\x{2060}\x{3000}\x{feff}]`)
)

// asTyped undoes what a chat, a page or a document does to SQL. Lines keep their numbers, and constants their content.
func asTyped(text string) string {
	return withPlainSpaces(withoutMarkdown(text))
}

// withoutMarkdown keeps the code blocks that may be SQL, and ends a statement after each.
func withoutMarkdown(text string) string {
	fences := fenceLine().FindAllStringSubmatchIndex(text, -1)
	if len(fences) == 0 {
		return inlineCode().ReplaceAllString(text, "$1$2")
	}
	if isQuoted(text, fences[0][0]) {
		return text
	}
	var out strings.Builder
	copied := 0
	for pair := range slices.Chunk(fences, 2) {
		from, to := pair[0][1], len(text)
		if len(pair) == 2 {
			to = pair[1][0]
		}
		if sqlLanguage().MatchString(text[pair[0][2]:pair[0][3]]) {
			out.WriteString(strings.Repeat("\n", strings.Count(text[copied:from], "\n")) + text[from:to])
			if len(pair) == 2 {
				out.WriteString(";")
			}
			copied = to
		}
	}
	return out.String()
}

// isQuoted reports whether an offset is in a constant or a comment. A quote right after a word is prose's apostrophe.
func isQuoted(sql string, offset int) bool {
	tokens, _ := sqltext.Tokens(sql) // what does not scan has no constants
	i := slices.IndexFunc(tokens, func(t sqltext.Token) bool { return t.Start < offset && offset < t.End })
	return i >= 0 && (i == 0 || !unicode.IsLetter(rune(sql[tokens[i].Start-1])))
}

// withPlainSpaces replaces the odd spaces between tokens.
func withPlainSpaces(sql string) string {
	places := oddSpace().FindAllStringIndex(sql, -1)
	if len(places) == 0 {
		return sql
	}
	tokens, err := sqltext.Tokens(oddSpace().ReplaceAllStringFunc(sql, func(space string) string { return strings.Repeat(" ", len(space)) }))
	if err != nil {
		return sql // and is reported later
	}
	var out strings.Builder
	copied := 0
	for _, place := range places {
		for len(tokens) > 0 && tokens[0].End <= place[0] {
			tokens = tokens[1:]
		}
		isBetweenTokens := len(tokens) == 0 || place[0] < tokens[0].Start
		// A comment may give a parameter its value, between quotes.
		if isBetweenTokens || tokens[0].Kind == sqltext.Comment && strings.Count(sql[tokens[0].Start:place[0]], "'")%2 == 0 {
			out.WriteString(sql[copied:place[0]] + " ")
			copied = place[1]
		}
	}
	return out.String() + sql[copied:]
}
