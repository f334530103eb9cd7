package locate_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/locate"
	"example.com/hotleaf/plan/plantest"
)

const placesSchema = `
CREATE TABLE owners AS SELECT g AS id, 'n' || g AS name, g % 7 AS kind FROM generate_series(1, 2000) g;
CREATE TABLE pets (id int, owner_id int, "Age" int) PARTITION BY RANGE (id);
CREATE TABLE pets_low PARTITION OF pets FOR VALUES FROM (0) TO (1000);
CREATE TABLE pets_high PARTITION OF pets DEFAULT;
INSERT INTO pets SELECT g, g % 2000, g % 15 FROM generate_series(1, 3000) g;
CREATE INDEX ON owners (id);
CREATE VIEW people AS SELECT * FROM owners;
CREATE VIEW litters AS SELECT owner_id, count(*) FROM pets GROUP BY 1;
ANALYZE`

func TestNodesAreFoundInTheQuerysText(t *testing.T) {
	session := plantest.Connect(t, pgtest.Empty(t, placesSchema))
	const joined = `SELECT o.kind, count(*) FROM owners AS o -- FROM nowhere
		JOIN pets p ON p.owner_id = o.id WHERE (p."Age" BETWEEN 2 AND 9 AND lower(o.name) <> 'x') GROUP BY o.kind ORDER BY 2 DESC LIMIT 3`
	const twice = `SELECT name FROM owners WHERE kind = 1 UNION ALL SELECT name FROM public.owners WHERE name LIKE 'n1%'`
	const common = `WITH few AS MATERIALIZED (SELECT * FROM pets WHERE id < 9) SELECT rank() OVER (ORDER BY "Age") FROM few, generate_series(1, 2) g`
	for _, c := range []struct{ sql, node, want string }{
		{joined, "Seq Scan on owners", `owners AS o | lower(o.name) <> 'x'`},
		{joined, "Seq Scan on pets_high", `pets p | p."Age" BETWEEN 2 AND 9`},
		{joined, "Hash Join", "p.owner_id = o.id"},
		{joined, "Append", `pets p | p."Age" BETWEEN 2 AND 9`},
		{`SELECT id FROM pets WHERE id > 5 UNION ALL SELECT id FROM owners`, "Append", "pets | owners"},
		{joined, "HashAggregate", "GROUP BY o.kind"},
		{joined, "Sort", "ORDER BY 2 DESC"},
		{joined, "Limit", "LIMIT 3"},
		{twice, "Seq Scan on owners", "owners | kind = 1"},
		{twice, "owners_1", "public.owners | name LIKE 'n1%'"},
		{common, "CTE Scan on few", "few"},
		{common, "Function Scan on generate_series", "generate_series(1, 2) g"},
		{common, "Sort", `OVER (ORDER BY "Age")`},
		{`SELECT * FROM people v WHERE v.id = 5`, "Index Scan on owners", "people v | v.id = 5"},
		{`SELECT * FROM people v JOIN litters l ON l.owner_id = v.id WHERE v.kind = 5`, "Seq Scan on pets_low", "litters l"},
		{`SELECT * FROM owners WHERE id = 5 OR id > 1990`, "Bitmap Index Scan on owners_id_idx", "id = 5"},
		{`SELECT * FROM owners o WHERE o.id NOT IN (SELECT owner_id FROM pets_low)`, "Seq Scan on owners", "owners o | o.id NOT IN (SELECT owner_id FROM pets_low)"},
		{`UPDATE owners SET kind = 2 WHERE name = 'n5'`, "Seq Scan on owners", "owners | name = 'n5'"},
	} {
		for _, options := range []string{"COSTS", "VERBOSE, FORMAT JSON"} {
			p := session.Explain(t, options, c.sql, "SET LOCAL enable_mergejoin = off")
			at := slices.IndexFunc(p.Nodes, func(n *plan.Node) bool { return n.String() == c.node || n.Alias == c.node })
			if at < 0 {
				t.Fatalf("the server plans %s without a %s", c.sql, c.node)
			}
			var got []string
			for _, place := range locate.Read(analysis.Of(p, catalog.Catalog{}), c.sql).Of(p.Nodes[at]) {
				got = append(got, c.sql[place[0]:place[1]])
			}
			if strings.Join(got, " | ") != c.want {
				t.Errorf("with %s, %s is at %q, want %q, in %s", options, c.node, got, c.want, c.sql)
			}
		}
	}
}

func TestPlacesLieWithinAnyText(t *testing.T) {
	a := analysis.Of(plantest.Recorded(t, "pg15-cte-twice.json"), catalog.Catalog{})
	words := strings.Fields(`select from where ( ) ( ) , . and or on join with recursive as order by group limit over case end
		distinct union between :: = 1 'é' "" using lateral into ` + a.Plan.Costliest().Target())
	plantest.Check(t, func(t *rapid.T) {
		for range 20 {
			sql := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 14).Draw(t, "words"), " ")
			places := locate.Read(a, sql)
			for _, n := range append(places.Named(), a.Plan.Nodes...) {
				for _, place := range places.Of(n) {
					if place[0] < 0 || place[0] >= place[1] || place[1] > len(sql) {
						t.Fatalf("%v in %q", place, sql)
					}
				}
			}
		}
	})
}
