package queries

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
)

var (
	mapperFile = lazyregexp.New(`(?s)^\s*<.*(?:<mapper\s+namespace|DTD Mapper)|^\s*<(?:select|insert|update|delete)\s+id=`)
	// mapperParameter is a parameter of a statement that was copied out of a mapper.
	mapperParameter = lazyregexp.New(`#\{\w`)
	// serverLog matches a text whose first line is a message of the server's, after the usual prefix or none.
	serverLog = lazyregexp.New(`^\s*(?:\d{4}-\d\d-\d\d .*)?\bLOG:  `)
	jinjaTag  = lazyregexp.New(`\{[{%#]`)
)

// NotSQL returns an error that says what to do, if a text is a template from which a framework makes SQL. Otherwise it returns nil.
func NotSQL(name, text string) error {
	isXML := strings.HasPrefix(strings.TrimSpace(text), "<") && mapperFile().MatchString(text)
	code := ""
	if strings.Contains(text, "{") {
		code = sqltext.Blanked(asTyped(text))
	}
	switch {
	case isXML || mapperParameter().MatchString(code):
		return fmt.Errorf("%s is a MyBatis mapper, whose SQL is put together only when it runs. "+
			"Set the mapper's log level to DEBUG, run your tests, and give hotleaf that log", name)
	case jinjaTag().MatchString(code) && !strings.Contains(text, `\set`):
		return fmt.Errorf("%s is a Jinja template, such as a dbt model, and not SQL yet. "+
			"Run dbt compile, and give hotleaf the files in target/compiled", name)
	default:
		return nil
	}
}

// StatementsHeader finds the header of pg_stat_statements saved as CSV, which may stand below a title.
// It returns the header's offset and its separator, which is 0 for any other text.
func StatementsHeader(text string) (offset int, separator rune) {
	const mostTitles = 6
	head := strings.ReplaceAll(text[:min(len(text), 4096)], "\r", "\n")
	titles := 0
	for line := range strings.Lines(head) {
		separator = separatorOf(strings.ToLower(strings.TrimSuffix(line, "\n")), offset == 0)
		if separator != 0 {
			return offset, separator
		}
		if line != "\n" {
			titles++
		}
		if titles > mostTitles || sqlWord().MatchString(line) {
			break
		}
		offset += len(line)
	}
	return 0, 0
}

// sqlWord shows that the lines below may be a list of columns in a query.
var sqlWord = lazyregexp.New(`(?i)\b(?:select|insert|returning|create)\b`)

func separatorOf(header string, isFirstLine bool) rune {
	isFigure := func(name string) bool {
		return name == "calls" || name == "queryid" || strings.HasSuffix(name, "_time")
	}
	for _, separator := range ",;\t" {
		columns := strings.Split(header, string(separator))
		for i := range columns {
			columns[i] = strings.Trim(columns[i], "\" \u00a0")
		}
		isOnlyColumn := len(columns) == 1 && isFirstLine
		isCode := sqlWord().MatchString(header) || strings.HasPrefix(header, "--")
		isHeader := slices.Contains(columns, "query") && (isOnlyColumn || slices.ContainsFunc(columns, isFigure))
		if isHeader && !isCode {
			return separator
		}
	}
	return 0
}
