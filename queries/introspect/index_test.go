package introspect_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

func TestEveryCallerGetsAnIndexAsItWasDefined(t *testing.T) {
	t.Parallel()
	want := []string{
		`(a DESC, "B ""b" NULLS FIRST, d DESC NULLS LAST) INCLUDE (c)`,
		`(c text_pattern_ops DESC, d COLLATE "C")`,
		`(d)`,
		`(d bpchar_ops)`,
		`(lower(c), (a + 1)) WHERE a > 0`,
		`USING gin (e)`,
		`USING gin (f jsonb_path_ops)`,
		`USING hash (d)`,
	}
	setup := `CREATE TABLE t (a int, "B ""b" int, c text, d varchar, e int[], f jsonb)`
	for i, definition := range want {
		setup += fmt.Sprintf("; CREATE INDEX i%d ON t %s", i, definition)
	}
	conn := db.New(pgtest.Empty(t, setup))
	defer conn.Close()
	check := func(caller string, indexes []catalog.Index) {
		var got []string
		for _, index := range indexes {
			got = append(got, index.Definition())
		}
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s got %q", caller, got)
		}
	}
	err := conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) error {
		known, err := introspect.ForPlans(t.Context(), tx, []*plan.Plan{plantest.Parse(t, "Seq Scan on t  (cost=0.00..1.00 rows=1 width=4)")})
		if err != nil {
			return err
		}
		check("a plan", known.Tables[0].Indexes)
		schema, err := introspect.ForStatement(t.Context(), tx, "TABLE t")
		if err != nil {
			return err
		}
		check("a statement", schema.Tables[0].Indexes)
		inventory, err := introspect.ReadInventory(t.Context(), tx)
		check("the inventory", inventory.Indexes)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
