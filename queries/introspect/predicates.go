package introspect

import (
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// askAboutPredicates asks the planner whether the plans' conditions imply or contradict the predicates of their tables' partial indexes.
func askAboutPredicates(ctx context.Context, tx *db.Tx, known catalog.Catalog, plans []*plan.Plan) error {
	const mostAtOnce = 300
	if !slices.ContainsFunc(known.Tables, func(t catalog.Table) bool { return t.HasPartialIndex() }) {
		return nil
	}
	lookup := known.Lookup()
	questions := map[*catalog.Table][]string{}
	for _, p := range plans {
		for t, conditions := range advice.Questions(p, lookup) {
			questions[t] = append(questions[t], conditions...)
		}
	}
	for t, conditions := range questions {
		slices.Sort(conditions)
		t.Impossible = map[string]bool{}
		for batch := range slices.Chunk(slices.Compact(conditions), mostAtOnce) {
			// A plan from a file may not fit today's table. The advice says nothing that rests on a missing answer.
			answers, _ := tx.Impossible(ctx, describedAs(t).Qualified(), batch)
			for i, impossible := range answers {
				t.Impossible[batch[i]] = impossible
			}
		}
	}
	return ctx.Err()
}

// describedAs returns the table to name in a question about t's columns. For a partition
// that is its root, since the role may have no right to use the partition's schema.
func describedAs(t *catalog.Table) catalog.Name {
	if t.Inherits() {
		return t.Name
	}
	return t.Root
}
