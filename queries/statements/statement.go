package statements

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/internal/command"
)

// A Statement is one query's totals in pg_stat_statements.
type Statement struct {
	ID                 int64
	SQL                string
	Calls, Rows        int64
	TotalMS            float64
	Blocks, ReadBlocks int64
	Share              float64 // of the time of all statements in the database
	// Slower is nil unless it has become slower. Only a Top sets it.
	Slower *Slowdown `db:"-"`
}

var (
	writeWord = lazyregexp.New(`(?i)\b(insert|update|merge)\b`)
	// ownText finds hotleaf's EXPLAINs by their options, and the statements with which it sets a connection or a transaction up.
	ownText = lazyregexp.New(`^EXPLAIN \([^\n]*VERBOSE, SETTINGS, SUMMARY, FORMAT JSON\)\n|^PREPARE hotleaf_|^SELECT pg_catalog\.(set_config\(\$1, \$2, |pg_advisory_unlock_all)` +
		`|^SELECT WHERE pg_catalog\.pg_is_in_recovery\(\)$`)
)

// IsOwn reports whether hotleaf sent a statement.
func IsOwn(sql string) bool { return strings.Contains(sql, db.OwnMark) || ownText().MatchString(sql) }

func startsWith(sql string, words ...string) bool {
	return slices.Contains(words, strings.ToLower(command.FirstWord(sql)))
}

// HasPlan reports whether EXPLAIN takes the statement.
func HasPlan(sql string) bool {
	return startsWith(sql, "select", "with", "insert", "update", "delete", "merge", "table", "values", "explain", "prepare", "declare")
}

// Writes reports whether the statement may add entries to an index.
func Writes(sql string) bool {
	return startsWith(sql, "insert", "update", "merge") || startsWith(sql, "with") && writeWord().MatchString(sql)
}
