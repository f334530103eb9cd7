// Package propose chooses one small set of indexes for a whole workload. It tries each query's own candidates,
// their merged and leaner forms, picks among them by what they save, and runs every query again under the set.
package propose

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/queries/workload"
)

const (
	// mostTrials bounds the builds. The queries that cost most have theirs first.
	mostTrials = 150
	// mostRounds bounds how often a set is chosen anew, after running under it has shown further candidates or idle ones.
	mostRounds = 3
)

// A Search is for one set of indexes.
type Search struct {
	workload.Runner
	Budget    int64 // in bytes; 0 for none
	Databases trial.Provider
	// Take is handed the proposal before the trial database is closed, for which an interrupted command cannot wait.
	Take func(*Proposal)
}

// A query is one of the workload's, with all that is known of it.
type query struct {
	*workload.Outcome // on the source
	demand
	wants  []want
	tables map[catalog.Name]bool // that it reads, by the top of their partition trees

	before, after *workload.Outcome // in the trial database
	uses          []*candidate      // under the set
	unfaithful    []string          // how the trial database differs from the source
}

// A want is the indexes of one fix, with the share of the query's work that it is about.
type want struct {
	indexes []catalog.Index
	share   float64
}

type search struct {
	Search
	*Proposal
	database   *trial.Database
	writes     []write
	candidates []*candidate
	tried      [][]*candidate
}

// Run proposes indexes. If it is interrupted, it hands on the best set that it knows of, and returns the error.
func (s Search) Run(ctx context.Context, set *workload.Set) (err error) {
	s.Steady = true
	w := &search{Search: s, Proposal: &Proposal{where: s.Site.Origin.String(), budget: s.Budget, notices: slices.Clone(set.Notices)}}
	err = w.runOnSource(ctx, set)
	if err == nil && slices.ContainsFunc(w.queries, func(q *query) bool { return len(q.wants) > 0 }) {
		err = w.open(ctx)
	}
	switch {
	case err != nil:
	case w.database == nil:
		err = w.estimate(ctx)
	default:
		defer func() { err = errors.Join(err, w.database.Close()) }()
		err = w.measure(ctx)
	}
	if err == nil || ctx.Err() != nil && len(w.queries) > 0 {
		w.conclude(err != nil)
		s.Take(w.Proposal)
	}
	return err
}

func (w *search) runOnSource(ctx context.Context, set *workload.Set) error {
	outcomes, err := w.Runner.Run(ctx, set.Items)
	var barred []string
	for _, o := range outcomes {
		switch {
		case o.Barred:
			barred = append(barred, o.Name)
		case o.Run == nil:
			w.failed = append(w.failed, o)
		default:
			w.queries = append(w.queries, newQuery(o))
		}
	}
	if barred != nil {
		w.notices = append(w.notices, "This role may not write, and so cannot plan "+units.List(barred, 3)+". Their upkeep is counted, but no index is sought for them.")
	}
	w.writes = writesOf(set, outcomes)
	slices.SortStableFunc(w.queries, func(a, b *query) int { return cmp.Compare(b.calls*b.base, a.calls*a.base) })
	return err
}

// open gets a trial database for all the queries, or else for those on the tables that may gain an index.
// A server's costliest statements often have one that no twin can run, such as a monitor's.
func (w *search) open(ctx context.Context) (err error) {
	w.database, err = w.Databases.Open(ctx, w.Request, runsOf(w.queries), w.Progress)
	concerned := w.concerned(slices.Concat(w.wanted()...))
	if err == nil || ctx.Err() != nil || len(concerned) == len(w.queries) {
		return err
	}
	w.obstacle = cmp.Or(errors.Unwrap(err), err)
	w.aside = slices.DeleteFunc(w.queries, func(q *query) bool { return slices.Contains(concerned, q) })
	w.queries = concerned
	w.database, err = w.Databases.Open(ctx, w.Request, runsOf(concerned), w.Progress)
	return err
}

func runsOf(queries []*query) (runs []*engine.Run) {
	for _, q := range queries {
		runs = append(runs, q.Run)
	}
	return runs
}

func newQuery(o *workload.Outcome) *query {
	q := &query{Outcome: o, demand: demand{calls: o.Calls, base: work(o)}, wants: wantsOf(o), tables: map[catalog.Name]bool{}}
	for _, run := range o.Runs() {
		for _, t := range run.Facts.Tables {
			q.tables[t.Root], q.tables[t.Name] = true, true
		}
	}
	return q
}

// work is the pages that a query took, those of a spill among them, or if it was not run, the planner's cost.
func work(o *workload.Outcome) float64 {
	if !o.Measured() {
		return max(1, o.Cost())
	}
	pages := o.Blocks().Value
	for _, run := range o.Runs() {
		pages += float64(run.Plan.Total.Buffers[plan.TempRead] + run.Plan.Total.Buffers[plan.TempWritten])
	}
	return max(1, pages)
}

// wantsOf takes the fixes that are only indexes, and so serve the query as it is written. Several are also wanted together.
func wantsOf(o *workload.Outcome) (wants []want) {
	var together want
	for _, run := range o.Runs() {
		for _, f := range run.Findings {
			first := len(wants)
			for _, fix := range f.Fixes() {
				if fix.Query == "" && len(fix.Indexes) > 0 {
					wants = append(wants, want{fix.Indexes, f.Share})
				}
			}
			if len(wants) > first {
				together = want{slices.Concat(together.indexes, wants[first].indexes), min(1, together.share+f.Share)}
			}
		}
	}
	if len(wants) > 1 {
		wants = append(wants, together)
	}
	return wants
}

// bundle returns the candidates for some indexes, each once and always in one order.
func (w *search) bundle(indexes ...catalog.Index) (bundle []*candidate) {
	for _, index := range indexes {
		at := slices.IndexFunc(w.candidates, func(x *candidate) bool { return x.Table == index.Table && x.Definition() == index.Definition() })
		if at < 0 {
			at = len(w.candidates)
			w.candidates = append(w.candidates, w.newCandidate(index))
		}
		bundle = append(bundle, w.candidates[at])
	}
	return slices.DeleteFunc(slices.Clone(w.candidates), func(x *candidate) bool { return !slices.Contains(bundle, x) })
}

func (w *search) newCandidate(index catalog.Index) *candidate {
	x := &candidate{Index: advice.IndexesFix(index).Indexes[0]}
	x.bytes = estimateBytes(index, w.queries)
	x.writes, x.upkeep = upkeep(index, w.writes)
	return x
}

func proposals(set []*candidate) (indexes []catalog.Index) {
	for _, x := range set {
		indexes = append(indexes, x.Index)
	}
	return indexes
}

func statementsFor(set []*candidate) []string { return advice.IndexesFix(proposals(set)...).Statements }

// An experiment finds what a bundle does for the queries on its tables, and notes that among their options.
type experiment func(context.Context, []*candidate) error

// explore tries the bundles, then the indexes that would stand in for two of them, and then the leaner forms of any that helped.
func (w *search) explore(ctx context.Context, queue [][]*candidate, try experiment) error {
	wanted := slices.Concat(queue...)
	for _, wide := range wanted {
		for _, narrow := range wanted {
			both, merged := merge(wide.Index, narrow.Index)
			if merged {
				queue = append(queue, w.bundle(both))
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		bundle := queue[0]
		if w.hasTried(bundle) {
			continue
		}
		if len(w.tried) == mostTrials {
			w.cutShort = true
			break
		}
		w.Progress(engine.Progress{Step: "Trying " + bundle[0].Name, Fraction: float64(len(w.tried)) / float64(len(w.tried)+len(queue))})
		err := try(ctx, bundle)
		if err != nil {
			return err
		}
		w.tried = append(w.tried, bundle)
		if len(w.helpedBy(bundle)) > 0 {
			for _, leaner := range advice.IndexesFix(proposals(bundle)...).Slimmer() {
				queue = append(queue, w.bundle(leaner.Indexes...))
			}
		}
	}
	return nil
}

func (w *search) hasTried(bundle []*candidate) bool {
	return slices.ContainsFunc(w.tried, func(other []*candidate) bool { return slices.Equal(other, bundle) })
}

// helpedBy returns the queries that gained by some of the candidates.
func (w *search) helpedBy(set []*candidate) []*query {
	return slices.DeleteFunc(slices.Clone(w.queries), func(q *query) bool {
		return !slices.ContainsFunc(q.options, func(o option) bool { return o.cost <= mostLeft*q.base && containsAll(set, o.uses) })
	})
}

func (w *search) wanted() (bundles [][]*candidate) {
	for _, q := range w.queries {
		for _, wanted := range q.wants {
			bundles = append(bundles, w.bundle(wanted.indexes...))
		}
	}
	return bundles
}

func (w *search) concerned(bundle []*candidate) []*query {
	return slices.DeleteFunc(slices.Clone(w.queries), func(q *query) bool {
		return !slices.ContainsFunc(bundle, func(x *candidate) bool { return q.tables[x.Table] })
	})
}

// note replaces what an earlier trial found with the same indexes.
func (q *query) note(uses []*candidate, cost float64) {
	if len(uses) > 0 {
		q.options = slices.DeleteFunc(q.options, func(o option) bool { return slices.Equal(o.uses, uses) })
		q.options = append(q.options, option{uses, max(1, cost)})
	}
}

func (w *search) choose(budget int64) []*candidate {
	var demands []*demand
	for _, q := range w.queries {
		demands = append(demands, &q.demand)
	}
	return w.bundle(proposals(choose(demands, budget))...)
}
