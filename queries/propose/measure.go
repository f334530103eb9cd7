package propose

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/queries/workload"
)

const (
	// fewBlocks is a count that a session's first run, which also reads the catalog, can move by a noticeable part.
	fewBlocks = 200
	// manyBlocks is a count that takes seconds to read.
	manyBlocks = 1e6
	// unfinishedFactor is how much worse a query is taken to be when it no longer finishes.
	unfinishedFactor = 100
)

var errTooSlow = errors.New("it makes a query time out")

// measure keeps the last set that it has verified, whatever ends it.
func (w *search) measure(ctx context.Context) error {
	err := w.measureBefore(ctx)
	if err != nil {
		return err
	}
	bundles := w.wanted()
	for range mostRounds {
		err = w.explore(ctx, bundles, w.build)
		if err != nil {
			return err
		}
		next := w.choose(w.Budget)
		if slices.Equal(next, w.set) {
			break
		}
		if len(next) == 0 {
			w.set, w.verified = nil, false
			break
		}
		err = w.verify(ctx, next)
		if err != nil {
			return err
		}
		bundles = w.newlyWanted()
	}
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
		if q.timedOut() && q.timesOutAt == 0 {
			// From now on, only an index with which it has finished is one that it must have.
			q.base, q.timesOutAt, q.mustGain = work(q.before), work(q.before), false
		} else if !q.timedOut() {
			q.base = work(q.before)
		}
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

func (q *query) timedOut() bool { return q.TimedOut() || q.before != nil && q.before.TimedOut() }

// trialItem only plans a query that has not finished, which would time out again and again.
func (q *query) trialItem() workload.Item {
	it := q.Item
	it.PlanOnly = !q.Measured() || q.before != nil && !q.before.Measured()
	return it
}

// mayFinish reports whether a query that timed out is worth waiting for with a new plan.
// Its estimates may be far off, so an index that it asked for is always tried.
func (q *query) mayFinish(bundle []*candidate, planned *workload.Outcome) bool {
	asked := slices.ContainsFunc(q.wants, func(wanted want) bool { return wanted.isMetBy(bundle) })
	return q.timedOut() && (asked || planned.Cost() < q.timesOutAt/2)
}

func (w *search) run(ctx context.Context, site *engine.Site, queries []*query, item func(*query) workload.Item) ([]*workload.Outcome, error) {
	items := lists.Map(queries, item)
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

// withIndexes builds some indexes and runs measure under them. One that the server refuses, as for a value that is too long,
// does not end the search: it gets its fault, and built is false.
func (w *search) withIndexes(ctx context.Context, set []*candidate, measure func(*engine.Site) error) (build trial.Build, built bool, err error) {
	build, err = w.alter(ctx, statementsFor(set), func(site *engine.Site) error {
		built = true
		return measure(site)
	})
	if err != nil && !built && ctx.Err() == nil {
		assignFault(set, err)
		_, err = w.database.Site(ctx)
	}
	noteSizes(set, build)
	return build, built, err
}

// assignFault gives a fault to the index that it names, or else to all that have never been built.
func assignFault(set []*candidate, fault error) {
	named := slices.ContainsFunc(set, func(x *candidate) bool { return strings.Contains(fault.Error(), x.Name) })
	for _, x := range set {
		if strings.Contains(fault.Error(), x.Name) || !named && !x.built {
			x.fault = fault
		}
	}
}

// build is an experiment. It plans the queries on the bundle's tables, and runs those whose plans use it.
func (w *search) build(ctx context.Context, bundle []*candidate) error {
	var users []*query
	var outcomes []*workload.Outcome
	build, built, err := w.withIndexes(ctx, bundle, func(site *engine.Site) error {
		queries := w.concerned(bundle)
		planned, err := w.run(ctx, site, queries, func(q *query) workload.Item {
			it := q.Item
			it.PlanOnly = true
			return it
		})
		if err != nil {
			return err
		}
		items := map[*query]workload.Item{}
		for i, q := range queries {
			if q.before.Run == nil || !q.hasNewPlan(bundle, planned[i]) || q.isOutdone(planned[i]) {
				continue
			}
			users, items[q] = append(users, q), q.trialItem()
			if q.mayFinish(bundle, planned[i]) {
				items[q] = q.Item
			}
		}
		outcomes, err = w.run(ctx, site, users, func(q *query) workload.Item { return items[q] })
		return err
	})
	if unanswered, ok := errors.AsType[*db.UnansweredError](err); ok {
		return w.rejectAsTooSlow(ctx, bundle, unanswered)
	}
	if err != nil || !built {
		return err
	}
	for i, q := range users {
		uses := used(bundle, build, outcomes[i])
		if outcomes[i].Run == nil {
			uses = bundle // it has failed, and left no plan
		}
		w.observe(q, uses, outcomes[i])
	}
	return nil
}

// rejectAsTooSlow rules out the indexes with which a query ignored its cancel, so that the search goes on with a new connection.
func (w *search) rejectAsTooSlow(ctx context.Context, bundle []*candidate, unanswered *db.UnansweredError) error {
	const waitParts = 10 // of the time limit
	_, unreachable := unanswered.AwaitEnd(ctx, w.TimeLimit/waitParts)
	if unreachable != nil {
		return unanswered
	}
	for _, x := range bundle {
		x.fault = errTooSlow
	}
	return nil
}

// observe notes what a query cost with some indexes, and any harm that they did.
func (w *search) observe(q *query, uses []*candidate, o *workload.Outcome) {
	switch {
	case q.timedOut() && o.Measured():
		if !q.mustGain && len(uses) > 0 {
			q.options, q.mustGain = nil, true // the estimates of plans that did not finish no longer count
		}
		q.base = max(q.base, unfinishedFactor*work(o))
	case q.timedOut() && o.TimedOut():
		q.timesOutAt = min(q.timesOutAt, o.Cost())
	}
	if q.mustGain && !o.Measured() && o.Err == nil {
		return // it was only planned
	}
	cost := q.costOf(o)
	q.note(uses, cost)
	if cost*tenTimes <= q.base {
		q.fixCost = max(q.fixCost, o.Cost())
	}
	if len(uses) > 0 && workload.Grew(int64(q.base), int64(cost)) {
		w.harms = append(w.harms, harm{q, uses, o})
	}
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

// isOutdone reports whether a very costly query has a fix already, and the planner expects far more work of a new plan than of that fix.
// To run each such plan would take up the time limit. Any harm that it does still shows when the set is measured.
func (q *query) isOutdone(planned *workload.Outcome) bool {
	return q.before.Blocks().Value > manyBlocks && q.fixCost > 0 && planned.Cost() > tenTimes*q.fixCost
}

// hasNewPlan reports whether a plan reads new indexes, other than just those with which the query has been tried already.
func (q *query) hasNewPlan(bundle []*candidate, planned *workload.Outcome) bool {
	added := indexesOf(planned)
	for name := range indexesOf(q.before) {
		delete(added, name)
	}
	return len(added) > 0 && !slices.ContainsFunc(q.options, func(o option) bool {
		allAdded := lists.Every(o.uses, func(x *candidate) bool { return added[x.Name] })
		return allAdded && len(o.uses) == len(added) && containsAll(bundle, o.uses)
	})
}

func used(set []*candidate, build trial.Build, o *workload.Outcome) []*candidate {
	read := indexesOf(o)
	return lists.Filter(set, func(x *candidate) bool {
		return slices.ContainsFunc(build.Indexes, func(index trial.NewIndex) bool {
			return index.Name == x.Name && slices.ContainsFunc(index.Parts, func(part string) bool { return read[part] })
		})
	})
}

func noteSizes(set []*candidate, build trial.Build) {
	for _, x := range set {
		for _, index := range build.Indexes {
			if index.Name == x.Name {
				x.bytes, x.built = index.Bytes, true
			}
		}
	}
}

// costOf gives an outcome's cost in the same unit as the query's base.
func (q *query) costOf(o *workload.Outcome) float64 {
	switch {
	case o.Run == nil, q.before.Measured() && !o.Measured():
		return unfinishedFactor * q.base
	case q.timedOut() && o.Measured():
		return work(o)
	case q.mustGain:
		return q.base
	case !q.before.Measured():
		return o.Cost()
	default:
		return work(o)
	}
}

// verify builds a whole set, and runs every query under it. Those of its indexes that are used become the proposal,
// if they fit the budget and do no worse than the last set.
func (w *search) verify(ctx context.Context, set []*candidate) error {
	var outcomes []*workload.Outcome
	build, built, err := w.withIndexes(ctx, set, func(site *engine.Site) (err error) {
		outcomes, err = w.runSettled(ctx, site, w.queries, func(q *query) workload.Item { return q.Item })
		return err
	})
	if err != nil || !built {
		return err
	}
	idle, uses := set, make([][]*candidate, len(w.queries))
	for i, q := range w.queries {
		uses[i] = used(set, build, outcomes[i])
		idle = without(idle, uses[i]...)
		if q.before.Run != nil {
			w.observe(q, uses[i], outcomes[i])
			q.prefer(preference{uses[i], set})
		}
	}
	set = without(set, idle...)
	c := w.choice(w.Budget)
	overBudget, worseThanTheLast := w.Budget > 0 && size(set) > w.Budget, w.verified && c.score(w.set).beats(c.score(set))
	if overBudget || worseThanTheLast {
		return nil
	}
	w.set, w.verified = set, true
	for i, q := range w.queries {
		q.after, q.uses = outcomes[i], uses[i]
	}
	return nil
}

// newlyWanted returns what the queries want now that they have the set, as a join may once its first table has its index.
func (w *search) newlyWanted() (bundles [][]*candidate) {
	for _, q := range w.queries {
		if q.after == nil || len(q.uses) == 0 || q.causes != nil {
			continue
		}
		for _, more := range wantsOf(q.after) {
			kept := slices.DeleteFunc(indexesIn(q.uses), func(old catalog.Index) bool {
				return slices.ContainsFunc(more.indexes, func(index catalog.Index) bool { return index.Covers(old) })
			})
			bundles = append(bundles, w.bundle(slices.Concat(kept, more.indexes)...))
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
		own := lists.Filter(w.set, onTable)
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
