package indexes

import (
	"slices"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/db"
)

func TestForeignKeysWithoutAnIndex(t *testing.T) {
	t.Parallel()
	conn := db.New(pgtest.Empty(t, `
		CREATE TABLE one (id int PRIMARY KEY) PARTITION BY HASH (id);
		CREATE TABLE one_0 PARTITION OF one FOR VALUES WITH (MODULUS 1, REMAINDER 0);
		CREATE TABLE two (a int, b int, PRIMARY KEY (a, b));
		CREATE TABLE child (
			bare int CONSTRAINT bare REFERENCES one, "Odd" int CONSTRAINT odd REFERENCES one, second int CONSTRAINT second REFERENCES one,
			sparse int CONSTRAINT sparse REFERENCES one, partial int CONSTRAINT partial REFERENCES one, a int, b int, c int, d int UNIQUE,
			CONSTRAINT reversed FOREIGN KEY (a, b) REFERENCES two, CONSTRAINT half FOREIGN KEY (b, c) REFERENCES two,
			CONSTRAINT by_unique FOREIGN KEY (c, d) REFERENCES two);
		CREATE INDEX ON child ("Odd" DESC, second);
		CREATE INDEX ON child (sparse) WHERE sparse IS NOT NULL;
		CREATE INDEX ON child (partial) WHERE a > 0;
		CREATE INDEX b_a ON child (b, a);
		CREATE TABLE parts (region int CONSTRAINT bound REFERENCES one, x int CONSTRAINT one_leaf REFERENCES one, y int CONSTRAINT every_leaf REFERENCES one)
			PARTITION BY LIST (region);
		CREATE TABLE parts_1 PARTITION OF parts FOR VALUES IN (1);
		CREATE TABLE parts_2 PARTITION OF parts FOR VALUES IN (2);
		CREATE INDEX ON parts_1 (x);
		CREATE INDEX ON parts (region, y)`))
	defer conn.Close()
	var bare []string
	err := conn.Do(t.Context(), db.Policy{}, func(tx *db.Tx) error {
		c, err := Read(t.Context(), tx)
		if err != nil {
			return err
		}
		for _, k := range c.unindexedKeys {
			bare = append(bare, k.Name)
		}
		return nil
	})
	if want := []string{"bare", "half", "one_leaf", "partial", "second"}; err != nil || !slices.Equal(bare, want) {
		t.Errorf("got %v (%v), want %v", bare, err, want)
	}
}
