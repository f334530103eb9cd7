package introspect_test

import (
	"maps"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

func TestEveryCallerGetsTheSameVerdictOnAForeignKey(t *testing.T) {
	t.Parallel()
	conn := db.New(pgtest.Empty(t, `
		CREATE TABLE one (id int PRIMARY KEY, b int, UNIQUE (id, b));
		CREATE TABLE child (
			summed int CONSTRAINT by_brin REFERENCES one, other int CONSTRAINT other_predicate REFERENCES one, note text,
			a int, "B" int, c int, d int UNIQUE, e int,
			CONSTRAINT both_not_null FOREIGN KEY (a, "B") REFERENCES one (id, b), CONSTRAINT half FOREIGN KEY (c, a) REFERENCES one (id, b),
			CONSTRAINT by_unique FOREIGN KEY (e, d) REFERENCES one (id, b));
		CREATE INDEX ON child USING brin (summed);
		CREATE INDEX ON child (other) WHERE note IS NOT NULL;
		CREATE INDEX a_b ON child (a, "B") WHERE a IS NOT NULL AND "B" IS NOT NULL;
		CREATE INDEX on_c ON child (c);
		CREATE TABLE parts (region int, x int CONSTRAINT each_partition REFERENCES one, y int CONSTRAINT one_partition REFERENCES one, z int)
			PARTITION BY LIST (region);
		CREATE TABLE parts_1 PARTITION OF parts FOR VALUES IN (1);
		CREATE TABLE parts_2 (z int CONSTRAINT on_a_partition REFERENCES one, y int, x int, region int);
		ALTER TABLE parts ATTACH PARTITION parts_2 FOR VALUES IN (2);
		CREATE INDEX ON parts_1 (x); CREATE INDEX ON parts_2 (x); CREATE INDEX ON parts_1 (y); CREATE INDEX ON parts_2 (region, z);
		CREATE TABLE no_parts (x int CONSTRAINT no_partition REFERENCES one) PARTITION BY HASH (x)`))
	defer conn.Close()
	want := map[string]int{
		"by_brin": 0, "other_predicate": 0, "both_not_null": 2, "half": 1, "by_unique": 2,
		"each_partition": 1, "one_partition": 0, "on_a_partition": 1, "no_partition": 0,
	}
	check := func(caller string, keys []catalog.ForeignKey) {
		got := map[string]int{}
		for _, key := range keys {
			got[key.Name] = key.IndexedColumns
			if key.Indexed != (key.IndexedColumns > 0) || (key.PartlyServedBy == "on_c") != (key.Name == "half") {
				t.Errorf("%s got %+v", caller, key)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s got %v, want %v", caller, got, want)
		}
	}
	err := conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) error {
		fired, err := introspect.FiredKeys(t.Context(), tx, []string{"one"}, nil)
		if err != nil {
			return err
		}
		var keys []catalog.ForeignKey
		for _, key := range fired {
			keys = append(keys, key.ForeignKey)
		}
		check("a DELETE", keys)
		text := "Delete on one  (cost=0.00..1.00 rows=1 width=4) (actual time=1.0..9.0 rows=0 loops=1)\nTrigger audit: time=9.0 calls=1"
		known, err := introspect.ForPlans(t.Context(), tx, []*plan.Plan{plantest.Parse(t, text)})
		if err != nil || known.Server.ForeignKeys != nil {
			t.Errorf("a plan with no foreign key got %v, %v", known.Server.ForeignKeys, err)
		}
		for name := range want {
			text += "\nTrigger for constraint " + name + ": time=1.0 calls=1"
		}
		known, err = introspect.ForPlans(t.Context(), tx, []*plan.Plan{plantest.Parse(t, text)})
		if err != nil {
			return err
		}
		check("a plan", known.Server.ForeignKeys)
		inventory, err := introspect.ReadInventory(t.Context(), tx)
		check("the inventory", inventory.ForeignKeys)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
