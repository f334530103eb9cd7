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

// NotSQL says what a text is, and the way on, if it is a template from which a framework makes SQL. Otherwise it returns nil.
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

// StatementsSeparator returns the separator of a text that starts as pg_stat_statements does when it is saved as CSV, or else 0.
func StatementsSeparator(text string) rune {
	header, _, _ := strings.Cut(strings.ToLower(text[:min(len(text), 4096)]), "\n")
	header, _, _ = strings.Cut(header, "\r")
	for _, separator := range ",;\t" {
		columns := strings.Split(header, string(separator))
		for i := range columns {
			columns[i] = strings.Trim(columns[i], `" `)
		}
		isFigure := func(name string) bool {
			return name == "calls" || name == "queryid" || strings.HasSuffix(name, "_time")
		}
		startsAsSQL := strings.Contains(columns[0], " ") && !strings.HasPrefix(header, `"`)
		if !startsAsSQL && slices.Contains(columns, "query") && (len(columns) == 1 || slices.ContainsFunc(columns, isFigure)) {
			return separator
		}
	}
	return 0
}
