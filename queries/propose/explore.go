package propose

import (
	"context"
	"slices"
	"time"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
)

// bundle returns the candidates for some indexes, each once and always in one order.
func (w *search) bundle(indexes ...catalog.Index) (bundle []*candidate) {
	for _, index := range indexes {
		at := slices.IndexFunc(w.candidates, func(x *candidate) bool { return sameIndex(x.Index, index) })
		if at < 0 {
			at = len(w.candidates)
			w.candidates = append(w.candidates, w.newCandidate(index))
		}
		bundle = append(bundle, w.candidates[at])
	}
	return lists.Filter(w.candidates, func(x *candidate) bool { return slices.Contains(bundle, x) })
}

// sameIndex takes no notice of the order of the included columns.
func sameIndex(a, b catalog.Index) bool {
	if a.Table != b.Table || !slices.Equal(a.Keys, b.Keys) {
		return false
	}
	a.Include, b.Include = slices.Sorted(slices.Values(a.Include)), slices.Sorted(slices.Values(b.Include))
	return a.Definition() == b.Definition()
}

func (w *search) newCandidate(index catalog.Index) *candidate {
	x := &candidate{Index: advice.IndexesFix(index).Indexes[0]}
	x.bytes = shapeOf(index, w.tableOf(index)).bytes()
	x.writes, x.upkeep = upkeep(index, w.writes)
	return x
}

func indexesIn(set []*candidate) (indexes []catalog.Index) {
	for _, x := range set {
		indexes = append(indexes, x.Index)
	}
	return indexes
}

func statementsFor(set []*candidate) []string { return advice.IndexesFix(indexesIn(set)...).Statements }

// An experiment finds what a bundle does for the queries on its tables, and notes that among their options.
type experiment func(context.Context, []*candidate) error

// explore tries the bundles, and then the indexes that would stand in for two of the best set, until there is no new one.
func (w *search) explore(ctx context.Context, queue [][]*candidate, try experiment) error {
	for {
		err := w.tryEach(ctx, queue, try)
		if err != nil {
			return err
		}
		queue = slices.DeleteFunc(w.mergers(w.choose(0)), w.hasTried)
		if len(queue) == 0 || w.outOfTime {
			return nil
		}
	}
}

// tryEach tries the bundles, and the leaner forms of any that helped. When the time for trials is over, it guesses the rest.
func (w *search) tryEach(ctx context.Context, queue [][]*candidate, try experiment) error {
	for ; len(queue) > 0; queue = queue[1:] {
		bundle := queue[0]
		if w.hasTried(bundle) {
			continue
		}
		if time.Until(w.deadline).Seconds() < (1-trialShare)*w.TimeLimit.Seconds() {
			w.outOfTime = true
			w.guess(queue)
			return nil
		}
		// The queue grows as it goes, but progress should not go back.
		w.fraction = max(w.fraction, float64(len(w.tried))/float64(len(w.tried)+len(queue)))
		w.Progress(engine.Progress{Step: "Trying " + describe(bundle), Fraction: w.fraction})
		err := try(ctx, bundle)
		if err != nil {
			return err
		}
		w.tried = append(w.tried, bundle)
		for _, leaner := range w.leanerForms(bundle) {
			if !w.hasTried(leaner) && !containsBundle(queue, leaner) {
				queue = append(queue, leaner)
			}
		}
	}
	return nil
}

// leanerForms returns what is worth trying after a bundle: the leaner forms of those of its indexes that helped a query together.
// Several count only if they did clearly better than fewer of them are known to do.
func (w *search) leanerForms(bundle []*candidate) (bundles [][]*candidate) {
	for _, q := range w.queries {
		for _, o := range q.options {
			needless := func(x *candidate) bool { return o.cost > mostLeft*q.bestUnder(without(o.uses, x)).cost }
			if !containsAll(bundle, o.uses) || slices.ContainsFunc(o.uses, needless) {
				continue
			}
			for _, leaner := range advice.IndexesFix(indexesIn(o.uses)...).Slimmer() {
				bundles = append(bundles, w.bundle(leaner.Indexes...))
			}
		}
	}
	return bundles
}

// describe names a bundle for a line of progress. That is written before anything is redacted, so it has no constants.
func describe(bundle []*candidate) string {
	var titles []string
	for _, x := range bundle {
		titles = append(titles, x.Table.Name+" "+x.Masked(sqltext.Redact).Definition())
	}
	return units.List(titles, 3)
}

func (w *search) hasTried(bundle []*candidate) bool { return containsBundle(w.tried, bundle) }

func containsBundle(bundles [][]*candidate, bundle []*candidate) bool {
	return slices.ContainsFunc(bundles, func(other []*candidate) bool { return slices.Equal(other, bundle) })
}

// wanted returns the bundles that the queries' findings ask for.
func (w *search) wanted() (bundles [][]*candidate) {
	for _, q := range w.queries {
		for _, wanted := range q.wants {
			bundles = append(bundles, w.bundle(wanted.indexes...))
		}
	}
	return bundles
}

// concerned returns the queries that read a table of the bundle.
func (w *search) concerned(bundle []*candidate) []*query {
	return lists.Filter(w.queries, func(q *query) bool {
		return slices.ContainsFunc(bundle, func(x *candidate) bool { return q.tables[x.Table] })
	})
}

// note replaces what an earlier trial found with the same indexes.
func (q *query) note(uses []*candidate, cost float64) {
	if len(uses) > 0 {
		q.options = slices.DeleteFunc(q.options, func(o option) bool { return slices.Equal(o.uses, uses) })
		q.options = append(q.options, option{uses, max(1, cost)})
	}
}

func (w *search) choice(budget int64) choice {
	var demands []*demand
	for _, q := range w.queries {
		demands = append(demands, &q.demand)
	}
	return newChoice(demands, budget)
}

func (w *search) choose(budget int64) []*candidate {
	c := w.choice(budget)
	return w.bundle(indexesIn(w.mergeIncludes(c, c.best()))...)
}
