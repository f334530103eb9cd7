package workload

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/internal/command"
	"example.com/hotleaf/queries/statements"
)

// readStatistics reads pg_stat_statements as it was saved to CSV, with any of its columns beside query.
func (r *reader) readStatistics(path string, in io.Reader, separator rune) error {
	records := csv.NewReader(in)
	records.Comma, records.FieldsPerRecord = separator, -1
	header, err := records.Read()
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	column := func(name string) int {
		return slices.IndexFunc(header, func(heading string) bool { return strings.EqualFold(strings.TrimSpace(heading), name) })
	}
	queryColumn, callsColumn, unread := column("query"), column("calls"), 0
	for {
		fields, err := records.Read()
		_, damaged := errors.AsType[*csv.ParseError](err)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil && !damaged {
			return fmt.Errorf("cannot read %s: %w", path, err)
		}
		if damaged || len(fields) != len(header) || queryColumn < 0 {
			unread++
			continue
		}
		calls := 1.0
		if callsColumn >= 0 {
			calls = countIn(fields[callsColumn])
		}
		if !r.addRow(fields[queryColumn], calls) {
			unread++
		}
	}
	if unread > 0 {
		r.Notices = append(r.Notices, "Left out "+units.Plural(unread, "row")+" of "+path+" whose query is hidden, cut short or damaged.")
	}
	return nil
}

// groupedDigits is a count as a spreadsheet may save it: 9,000 or 9.000 or 9 000.
var groupedDigits = lazyregexp.New(`^\d{1,3}(?:\D\d{3})+$`)

func countIn(field string) float64 {
	field = strings.TrimSpace(field)
	if groupedDigits().MatchString(field) {
		field = strings.Join(strings.FieldsFunc(field, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	count, err := strconv.ParseFloat(strings.Replace(field, ",", ".", 1), 64)
	if err != nil || !(count >= 1 && count < 1e18) {
		return 1
	}
	return count
}

// addRow adds a statement under the name that --top gives it. It reports whether the text could be read.
func (r *reader) addRow(sql string, calls float64) bool {
	if statements.IsOwn(sql) {
		return true
	}
	if !statements.HasPlan(sql) {
		word := command.Of(sql)
		if word != "" {
			r.others = append(r.others, word)
		}
		return word != ""
	}
	q, err := queries.ParseFirst("top", sqltext.FromStatistics(sql))
	if err == nil {
		_, err = sqltext.Parse(q.Main.SQL)
	}
	if err == nil {
		r.addCounted(r.counted, q.Source, Item{Calls: calls})
	}
	return err == nil
}
