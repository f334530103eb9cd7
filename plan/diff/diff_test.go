package diff_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/diff"
	"example.com/hotleaf/plan/plantest"
)

func align(before, after *plan.Plan) *diff.Diff {
	return diff.Of(analysis.Of(before, catalog.Catalog{}), analysis.Of(after, catalog.Catalog{}))
}

func TestLeavesAlignWhenTheShapeChanges(t *testing.T) {
	server := plantest.Connect(t, pgtest.Empty(t,
		"CREATE TABLE visits (id int, site int) PARTITION BY HASH (id)",
		"CREATE TABLE visits_p0 PARTITION OF visits FOR VALUES WITH (MODULUS 3, REMAINDER 0)",
		"CREATE TABLE visits_p1 PARTITION OF visits FOR VALUES WITH (MODULUS 3, REMAINDER 1)",
		"CREATE TABLE visits_p2 PARTITION OF visits FOR VALUES WITH (MODULUS 3, REMAINDER 2)",
		"INSERT INTO visits SELECT g, g FROM generate_series(1, 9000) g",
		"CREATE INDEX ON visits_p0 (site)", "CREATE INDEX ON visits_p2 (site)", "ANALYZE visits"))
	const options = "ANALYZE, BUFFERS, FORMAT JSON"
	d := align(
		server.Explain(t, options, "SELECT * FROM visits WHERE site = 7"),
		server.Explain(t, options, "WITH found AS MATERIALIZED (SELECT * FROM visits v WHERE site = 7) SELECT count(*) FROM found",
			"CREATE INDEX ON visits_p1 (site)"))
	if len(d.Access) != 1 || !slices.Equal(d.Access[0].Labels, []string{"p1"}) ||
		d.Access[0].Before != "Seq Scan" || !strings.Contains(d.Access[0].After, "using visits_p1_site_idx") {
		t.Fatalf("access changes %+v", d.Access)
	}
	if top := d.Steps[0]; top.Before.Node.Relation != "visits_p1" || top.After.Node.Relation != "visits_p1" {
		t.Errorf("the largest change is %s → %s", top.Before.Node, top.After.Node)
	}
	for _, step := range d.Steps {
		if step.After.Node == nil {
			t.Errorf("%s found no counterpart", step.Before.Node)
		}
	}
}

func TestEveryBlockOfBothPlansIsInOneStep(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		before, after := plantest.Damaged(t), plantest.Damaged(t)
		var was, is plan.Work
		for _, move := range align(before, after).Moves() {
			was.Add(&move.Before)
			is.Add(&move.After)
		}
		if was.Buffers != before.Total.Buffers || is.Buffers != after.Total.Buffers {
			t.Fatalf("steps have %v and %v, plans %v and %v", was.Buffers, is.Buffers, before.Total.Buffers, after.Total.Buffers)
		}
		for _, step := range align(before, before).Steps {
			if step.Before.Node != step.After.Node {
				t.Fatalf("against itself, %v is paired with %v", step.Before.Node, step.After.Node)
			}
		}
	})
}
