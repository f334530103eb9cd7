package advice

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// A migrationStep is one statement of a fix in the form for a migration.
type migrationStep struct {
	sql, undo string
	// alone is set if PostgreSQL refuses the statement inside a transaction.
	alone bool
	note  string
}

// Migration returns the fix as plain SQL for a migration tool: no commands of psql, and its undo in comments, so that the file only applies it.
// It returns "" for a fix that is nil, or that has no statement.
func (f *Fix) Migration() string {
	if f == nil || len(f.Statements) == 0 {
		return ""
	}
	var lines, undo []string
	alone := false
	for _, statement := range f.Statements {
		step := f.migrationStep(statement)
		if step.note != "" {
			lines = append(lines, "-- "+step.note)
		}
		if step.undo != "" {
			undo = append(undo, "-- "+units.Printable(step.undo)+";")
		}
		lines, alone = append(lines, step.sql+";"), alone || step.alone
	}
	if path := f.searchPath(); path != "" {
		lines = slices.Insert(lines, 0, "-- The names that have no schema need this search_path: "+units.Printable(path))
	}
	if alone {
		lines = slices.Insert(lines, 0,
			"-- This cannot run inside a transaction. Set your migration tool to use no transaction here, and to send one statement at a time.",
			"-- If a concurrent build fails, it leaves an invalid index. Drop that index before you run the migration again.")
	}
	if f.Query != "" || len(f.Settings) > 0 {
		lines = append(lines, "", "-- The fix also changes the query or its settings. Run hotleaf without --format sql to see how.")
	}
	if undo == nil {
		return strings.Join(append(lines, "", "-- There is nothing to undo."), "\n") + "\n"
	}
	slices.Reverse(undo)
	return strings.Join(slices.Concat(lines, []string{"", "-- To undo it:"}, undo), "\n") + "\n"
}

func (f *Fix) migrationStep(statement string) migrationStep {
	index, err := sqltree.ParseCreateIndex(statement)
	if err == nil {
		return f.indexStep(statement, index)
	}
	step := migrationStep{sql: statement, alone: strings.HasPrefix(statement, "VACUUM")}
	if name, ok := strings.CutPrefix(statement, "REINDEX INDEX "); ok {
		step.sql, step.alone = "REINDEX INDEX CONCURRENTLY "+name, true
	}
	if strings.HasPrefix(statement, "VACUUM (FULL") {
		step.note = "This blocks even reads of the table until it is done."
	}
	step.undo = sqltree.Undo(statement)
	return step
}

func (f *Fix) indexStep(statement string, index sqltree.CreateIndex) migrationStep {
	name := sqltext.Qualified(index.Schema, index.Name)
	// The script builds concurrently whatever PostgreSQL lets it, which is any index but a partitioned table's.
	start, rest, _ := strings.Cut(statement, "INDEX ")
	if !strings.Contains(f.Script, "INDEX CONCURRENTLY IF NOT EXISTS "+rest) {
		note := "A partitioned table cannot be indexed concurrently, so this blocks writes until it is done. To avoid that, use the psql script that hotleaf prints without --format sql."
		return migrationStep{sql: statement, undo: "DROP INDEX IF EXISTS " + name, note: note}
	}
	return migrationStep{sql: start + "INDEX CONCURRENTLY " + rest, undo: "DROP INDEX CONCURRENTLY IF EXISTS " + name, alone: true}
}
