package propose

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/queries/workload"
)

const (
	// fewBlocks is a count that a session's first run, which also reads the catalog, can move by a noticeable part.
	fewBlocks = 200
	// unfinished is how much worse a query is taken to be when it no longer finishes.
	unfinished = 100
)

func (w *search) measure(ctx context.Context) error {
	err := w.measureBefore(ctx)
	bundles := w.wanted()
	for range mostRounds {
		if err == nil {
			err = w.explore(ctx, bundles, w.build)
		}
		next := w.choose(w.Budget)
		if slices.Equal(next, w.set) {
			break
		}
		w.set, w.verified = next, false
		if err != nil || len(next) == 0 {
			break
		}
		err = w.verify(ctx)
		bundles = w.unlocked()
	}
	if err != nil {
		return err
	}
	w.set = slices.DeleteFunc(w.set, func(x *candidate) bool { return x.idle })
	return w.measureInserts(ctx)
}

func (w *search) measureBefore(ctx context.Context) error {
	site, err := w.database.Site(ctx)
	if err != nil {
		return err
	}
	w.measuredOn = site.Origin.Name
	outcomes, err := w.runSettled(ctx, site, w.queries, (*query).trialItem)
	if err != nil {
		return err
	}
	for i, q := range w.queries {
		q.before = outcomes[i]
		if q.before.Run == nil {
			q.unfaithful = []string{"It fails there: " + workload.Brief(q.before.Err) + "."}
			continue
		}
		q.base = work(q.before)
		likeness, err := w.database.Likeness(ctx, q.Run, q.before.Run)
		if err != nil {
			return err
		}
		if likeness != nil && !likeness.Faithful {
			q.unfaithful = likeness.Lines[:1]
		}
	}
	return nil
}

// trialItem only plans a query that has not finished, which would time out again and again.
func (q *query) trialItem() workload.Item {
	it := q.Item
	it.PlanOnly = !q.Measured() || q.before != nil && !q.before.Measured()
	return it
}

func (w *search) run(ctx context.Context, site *engine.Site, queries []*query, item func(*query) workload.Item) ([]*workload.Outcome, error) {
	var items []workload.Item
	for _, q := range queries {
		items = append(items, item(q))
	}
	runner := w.Runner
	runner.Site, runner.Progress = site, engine.Silent
	outcomes, err := runner.Run(ctx, items)
	for _, o := range outcomes {
		if errors.Is(o.Err, db.ErrLost) {
			return nil, o.Err // and with it, perhaps, the indexes
		}
	}
	return outcomes, err
}

// runSettled runs the small queries twice.
func (w *search) runSettled(ctx context.Context, site *engine.Site, queries []*query, item func(*query) workload.Item) ([]*workload.Outcome, error) {
	w.Progress(engine.Progress{Step: "Running every query on the " + site.Origin.Name, Fraction: -1})
	outcomes, err := w.run(ctx, site, queries, item)
	if err != nil {
		return nil, err
	}
	var places []int
	var small []*query
	for i, o := range outcomes {
		if o.Measured() && o.Blocks().Value < fewBlocks {
			places, small = append(places, i), append(small, queries[i])
		}
	}
	again, err := w.run(ctx, site, small, item)
	for k, o := range again {
		outcomes[places[k]] = o
	}
	return outcomes, err
}

// alter runs measure under some indexes. If building them has recounted a clone's rows and pages, which alone can change
// a plan, it then runs the queries without them again, so that the indexes do not get the credit.
func (w *search) alter(ctx context.Context, statements []string, measure func(*engine.Site) error) (trial.Build, error) {
	build, err := w.database.Alter(ctx, statements, measure)
	if build.Recounted && ctx.Err() == nil {
		err = cmp.Or(w.measureBefore(ctx), err)
	}
	return build, err
}

// build is an experiment. It plans the queries on the bundle's tables, and runs those whose plans use it.
func (w *search) build(ctx context.Context, bundle []*candidate) error {
	queries, built := w.concerned(bundle), false
	var outcomes []*workload.Outcome
	build, err := w.alter(ctx, statementsFor(bundle), func(site *engine.Site) error {
		built = true
		planned, err := w.run(ctx, site, queries, func(q *query) workload.Item {
			it := q.Item
			it.PlanOnly = true
			return it
		})
		if err != nil {
			return err
		}
		var users []*query
		for i, q := range queries {
			if q.before.Run != nil && readsNewIndex(planned[i], q.before) {
				users = append(users, q)
			}
		}
		queries = users
		outcomes, err = w.run(ctx, site, queries, (*query).trialItem)
		return err
	})
	if err != nil && !built && ctx.Err() == nil {
		// One that the server refuses, as for a value that is too long, does not end the search.
		bundle[0].fault = err
		_, err = w.database.Site(ctx)
		return err
	}
	if err != nil {
		return err
	}
	noteSizes(bundle, build)
	for i, q := range queries {
		q.note(used(bundle, build, outcomes[i]), q.costOf(outcomes[i]))
	}
	return nil
}

func indexesOf(o *workload.Outcome) map[string]bool {
	names := map[string]bool{}
	for _, run := range o.Runs() {
		for _, n := range run.Plan.Nodes {
			names[n.Index] = true
		}
	}
	delete(names, "")
	return names
}

func readsNewIndex(now, before *workload.Outcome) bool {
	had := indexesOf(before)
	for name := range indexesOf(now) {
		if !had[name] {
			return true
		}
	}
	return false
}

func used(set []*candidate, build trial.Build, o *workload.Outcome) []*candidate {
	read := indexesOf(o)
	return slices.DeleteFunc(slices.Clone(set), func(x *candidate) bool {
		return !slices.ContainsFunc(build.Indexes, func(index trial.NewIndex) bool {
			return index.Name == x.Name && slices.ContainsFunc(index.Parts, func(part string) bool { return read[part] })
		})
	})
}

func noteSizes(set []*candidate, build trial.Build) {
	for _, x := range set {
		for _, index := range build.Indexes {
			if index.Name == x.Name {
				x.bytes = index.Bytes
			}
		}
	}
}

// costOf gives an outcome's cost in the same unit as the query's base.
func (q *query) costOf(o *workload.Outcome) float64 {
	switch {
	case !q.before.Measured():
		return o.Cost()
	case !o.Measured():
		return unfinished * q.base
	default:
		return work(o)
	}
}

// verify builds the whole set, and runs every query under it.
func (w *search) verify(ctx context.Context) error {
	var outcomes []*workload.Outcome
	build, err := w.alter(ctx, statementsFor(w.set), func(site *engine.Site) (err error) {
		outcomes, err = w.runSettled(ctx, site, w.queries, func(q *query) workload.Item { return q.Item })
		return err
	})
	if err != nil {
		return err
	}
	noteSizes(w.set, build)
	for i, q := range w.queries {
		q.after, q.uses = outcomes[i], used(w.set, build, outcomes[i])
		if q.before.Run != nil {
			q.note(q.uses, q.costOf(q.after))
		}
	}
	for _, x := range w.set {
		x.idle = !slices.ContainsFunc(w.queries, func(q *query) bool { return slices.Contains(q.uses, x) })
	}
	w.verified = true
	return nil
}

// unlocked returns what the queries want now that they have the set, as a join may once its first table has its index.
func (w *search) unlocked() (bundles [][]*candidate) {
	for _, q := range w.queries {
		if q.after == nil || len(q.uses) == 0 {
			continue
		}
		for _, more := range wantsOf(q.after) {
			bundles = append(bundles, w.bundle(slices.Concat(proposals(q.uses), more.indexes)...))
		}
	}
	return bundles
}

// measureInserts takes each table's new indexes together, as an insert meets them.
func (w *search) measureInserts(ctx context.Context) error {
	for i, x := range w.set {
		onTable := func(other *candidate) bool { return other.Table == x.Table }
		if slices.IndexFunc(w.set, onTable) < i {
			continue
		}
		w.Progress(engine.Progress{Step: "Measuring inserts into " + x.Table.Name, Fraction: float64(i) / float64(len(w.set))})
		own := slices.DeleteFunc(slices.Clone(w.set), func(other *candidate) bool { return !onTable(other) })
		cost, err := w.database.InsertCost(ctx, statementsFor(own))
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			w.notices = append(w.notices, "The cost of inserts into "+x.Table.Name+" could not be measured: "+workload.Brief(db.Masked(ctx, err))+".")
		case cost.Rows > 0:
			w.inserts = append(w.inserts, inserts{x.Table, len(own), cost})
		}
	}
	return nil
}
