package advice

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/partition"
)

// Questions returns, for each table of a plan that has a partial index, the conditions whose answers belong in its Impossible.
func Questions(p *plan.Plan, known catalog.Lookup) map[*catalog.Table][]string {
	r := newReview(Input{Plan: p, Catalog: known, Partitions: partition.Of(p, known)})
	r.groupScans()
	questions := map[*catalog.Table][]string{}
	for _, g := range r.groups {
		t := r.factsOf(g.costliest)
		if t != nil && t.HasPartialIndex() {
			c := r.caseOf(g)
			questions[t] = append(questions[t], c.table.Questions(c.allTerms())...)
		}
	}
	return questions
}
