package sqltree_test

import (
	"testing"

	"example.com/hotleaf/plan/sqltree"
)

func TestParseIndex(t *testing.T) {
	for sql, want := range map[string]string{
		"create index concurrently on t(a);": "CREATE INDEX ON t (a)",
		"/* ( */ CREATE UNIQUE INDEX IF NOT EXISTS \"A b\" ON s.\"T\" USING btree (a -- ;\n, b) WHERE c = ';--'; -- end": `CREATE UNIQUE INDEX "A b" ON s."T" USING btree (a , b) WHERE c = ';--'`,
		"":                                    "",
		"DROP TABLE t":                        "",
		"CREATE INDEX ON t (a); DROP TABLE t": "",
		"CREATE INDEX ON ONLY t (a)":          "",
		"CREATE INDEX ON t (a) TABLESPACE x":  "",
		"CREATE INDEX ON t (a)\x00; SELECT 1": "",
	} {
		index, err := sqltree.ParseCreateIndex(sql)
		if (err != nil) != (want == "") || err == nil && index.SQL() != want {
			t.Errorf("%q gave %q, %v; want %q", sql, index.SQL(), err, want)
		}
	}
}
