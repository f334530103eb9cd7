package advice_test

import (
	"strings"
	"testing"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
)

func TestAMigrationIsPlainSQLWithItsUndo(t *testing.T) {
	table := catalog.Name{Schema: "shop", Name: "Orders"}
	for name, c := range map[string]struct {
		fix   *advice.Fix
		want  []string
		alone bool
	}{
		"an index": {advice.IndexFix("by_day", table, false, "(day)"),
			[]string{"\nCREATE INDEX CONCURRENTLY by_day ON shop.\"Orders\" (day);\n", "-- DROP INDEX CONCURRENTLY IF EXISTS shop.by_day;"}, true},
		"an index on partitions": {advice.IndexFix("by_day", table, true, "(day)"),
			[]string{"blocks writes", "\nCREATE INDEX by_day ON", "-- DROP INDEX IF EXISTS shop.by_day;"}, false},
		"finer statistics": {advice.StatisticsFix([]advice.Statistic{{Table: table, Column: "Day"}}),
			[]string{"\nANALYZE shop.\"Orders\";", `-- ALTER TABLE shop."Orders" ALTER COLUMN "Day" SET STATISTICS -1;`}, false},
		"extended statistics": {&advice.Fix{Statements: []string{"CREATE STATISTICS IF NOT EXISTS shop.s ON a, b FROM shop.t"}},
			[]string{"-- DROP STATISTICS IF EXISTS shop.s;"}, false},
		"a vacuum": {&advice.Fix{Statements: []string{"VACUUM shop.t"}}, []string{"nothing to undo"}, true},
	} {
		got := c.fix.Migration()
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("%s: no %q in:\n%s", name, want, got)
			}
		}
		if strings.Contains(got, `\`) || strings.Contains(got, "cannot run inside a transaction") != c.alone {
			t.Errorf("%s has a command of psql, or is wrong about transactions:\n%s", name, got)
		}
	}
}
