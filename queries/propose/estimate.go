package propose

import (
	"context"
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// estimate chooses without building anything.
func (w *search) estimate(ctx context.Context) error {
	w.hasHypoPG = slices.ContainsFunc(w.queries, func(q *query) bool { return q.Run.HasHypoPG() })
	err := w.explore(ctx, w.wanted(), w.estimateBundle)
	w.set = w.choose(w.Budget)
	return err
}

// guess goes by the findings for the bundles that have not been tried.
func (w *search) guess(bundles [][]*candidate) {
	for _, bundle := range bundles {
		if w.hasTried(bundle) {
			continue
		}
		for _, q := range w.concerned(bundle) {
			q.guess(bundle)
		}
	}
}

// guessTheRest chooses at once, and asks the server nothing.
func (w *search) guessTheRest() {
	w.guess(w.wanted())
	for range mostRounds {
		w.guess(w.mergers(w.choose(0)))
	}
	w.set = w.choose(w.Budget)
}

// estimateBundle is an experiment that asks the planner, where HypoPG is installed and knows the kind of index, and otherwise goes by the findings.
func (w *search) estimateBundle(ctx context.Context, bundle []*candidate) error {
	indexes := sqltree.IndexesAmong(statementsFor(bundle))
	for _, x := range bundle {
		w.sampleSize(ctx, x)
	}
	for _, q := range w.concerned(bundle) {
		if !w.hasHypoPG || !q.askPlanner(ctx, bundle, indexes) {
			q.guess(bundle)
		}
	}
	return ctx.Err()
}

func (q *query) askPlanner(ctx context.Context, bundle []*candidate, indexes []sqltree.CreateIndex) (answered bool) {
	plans, hypothetical, err := q.ExplainHypothetical(ctx, indexes)
	if err != nil || len(hypothetical) != len(bundle) {
		return false
	}
	var uses []*candidate
	for i, x := range bundle {
		if hypothetical[i].MaybeIgnored {
			return false
		}
		if hypothetical[i].Used {
			uses = append(uses, x)
		}
	}
	q.note(uses, q.base*plans[0].Root.Estimate.TotalCost/max(1, q.Run.Plan.Root.Estimate.TotalCost))
	return true
}

// likelyLeft is the part of the work at stake that an index is taken to leave.
const likelyLeft = 0.05

func (q *query) guess(bundle []*candidate) {
	for _, wanted := range q.wants {
		serves := func(x *candidate) bool {
			return slices.ContainsFunc(wanted.indexes, func(index catalog.Index) bool { return x.Covers(index) })
		}
		if wanted.isMetBy(bundle) {
			q.note(lists.Filter(bundle, serves), q.base*(1-wanted.share*(1-likelyLeft)))
		}
	}
}
