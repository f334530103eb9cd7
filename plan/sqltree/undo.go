package sqltree

import (
	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/sqltext"
)

// Undo returns the statement that takes back a CREATE STATISTICS, or a column's SET STATISTICS. For any other it returns "".
func Undo(sql string) string {
	root, err := parseStatement(sql)
	if err != nil {
		return ""
	}
	if created := root.GetCreateStatsStmt(); created != nil {
		return "DROP STATISTICS IF EXISTS " + qualifiedName(created.Defnames)
	}
	altered := root.GetAlterTableStmt()
	if len(altered.GetCmds()) != 1 || altered.Cmds[0].GetAlterTableCmd().GetSubtype() != pg.AlterTableType_AT_SetStatistics {
		return ""
	}
	table := sqltext.Qualified(altered.Relation.Schemaname, altered.Relation.Relname)
	return "ALTER TABLE " + table + " ALTER COLUMN " + sqltext.Identifier(altered.Cmds[0].GetAlterTableCmd().Name) + " SET STATISTICS -1"
}
