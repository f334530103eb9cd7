// Package propose chooses one small set of indexes for a whole workload. It tries each query's own candidates,
// their merged and leaner forms, picks among them by what they save, and runs every query again under the set.
//
// A candidate is one index, and a bundle is the candidates that are built and tried together. The set is what is proposed.
package propose

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/queries/workload"
)

const (
	// defaultTimeLimit ends a search that is given no limit of its own.
	defaultTimeLimit = 5 * time.Minute
	// trialShare is the part of the time limit after which no further candidate is tried. The rest is for measuring the set.
	trialShare = 0.7
	// mostRounds bounds how often a set is chosen anew, after running under it has shown further candidates or idle ones.
	mostRounds = 4
)

// Options are what a caller of a Search decides.
type Options struct {
	Budget    int64         // in bytes; 0 for none
	TimeLimit time.Duration // 0 for the default
	// First is handed a set that is chosen from the plans alone, before any query is run. It is not called for an empty one.
	First func(*FirstSet)
	// Take is handed the proposal before the trial database is closed, for which an interrupted command cannot wait.
	Take func(*Proposal)
}

// A Search is for one set of indexes.
type Search struct {
	workload.Runner
	Options
	Databases trial.Provider
}

// A query is one of the workload's, with all that is known of it.
type query struct {
	*workload.Outcome // on the source
	demand
	wants  []want
	tables map[catalog.Name]bool // that it reads, by the top of their partition trees

	// causes are the writes that make a foreign key run this query. They are nil for a query of the workload's own.
	causes []write

	before, after *workload.Outcome // in the trial database
	uses          []*candidate      // under the set
	unfaithful    []string          // how the trial database differs from the source
	// timesOutAt is the planner's cost of the cheapest plan with which it has timed out, or 0.
	timesOutAt float64
	// fixCost is the planner's highest cost for a plan that has proved ten times cheaper, or 0.
	fixCost float64
}

// A want is the indexes of one fix, with the share of the query's work that it is about.
type want struct {
	indexes []catalog.Index
	share   float64
}

func (w want) isMetBy(set []*candidate) bool {
	return !slices.ContainsFunc(w.indexes, func(index catalog.Index) bool {
		return !slices.ContainsFunc(set, func(x *candidate) bool { return x.Covers(index) })
	})
}

type search struct {
	Search
	*Proposal
	database   *trial.Database
	writes     []write
	candidates []*candidate
	tried      [][]*candidate
	fraction   float64 // of the trials that are done
	harms      []harm
	keysUnread error       // why the foreign keys could not be read
	clock      *time.Timer // ends the search at the deadline
	deadline   time.Time
}

// Run proposes indexes. When the time limit ends, it hands on the best set that it knows of.
// If it is interrupted it does the same, and returns the error.
func (s Search) Run(parent context.Context, set *workload.Set) (err error) {
	s.Steady, s.TimeLimit = true, cmp.Or(s.TimeLimit, defaultTimeLimit)
	// The end of the time is a cancellation, so that all the work below takes it as it takes Ctrl-C.
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	w := s.start(set)
	err = w.runOnSource(ctx, set, true)
	if err == nil {
		w.showFirstSet(ctx, set)
	}
	w.deadline, w.clock = time.Now().Add(s.TimeLimit), time.AfterFunc(s.TimeLimit, cancel)
	defer w.clock.Stop()
	if err == nil && !s.Request.NoAnalyze {
		err = w.runOnSource(ctx, set, false)
	}
	if err == nil && slices.ContainsFunc(w.queries, func(q *query) bool { return len(q.wants) > 0 }) {
		err = w.openOnItsOwnClock(ctx)
	}
	switch {
	case err != nil:
	case w.database == nil:
		err = w.estimate(ctx)
	default:
		defer func() { err = errors.Join(err, w.database.Close()) }()
		err = w.measure(ctx)
	}
	if err != nil && (ctx.Err() == nil || len(w.queries) == 0) {
		return err
	}
	w.stopped = err != nil
	if w.stopped && parent.Err() == nil {
		w.outOfTime, err = true, nil
	}
	w.conclude()
	s.Take(w.Proposal)
	return err
}

func (s Search) start(set *workload.Set) *search {
	return &search{Search: s, Proposal: &Proposal{where: s.Site.Origin.String(), budget: s.Budget, timeLimit: s.TimeLimit, notices: slices.Clone(set.Notices)}}
}

// showFirstSet chooses in a search of its own, so that none of its guesses is later taken for a measurement.
func (w *search) showFirstSet(ctx context.Context, set *workload.Set) {
	first := w.start(set)
	first.writes, first.stopped = w.writes, true
	for _, q := range w.queries {
		own := *q
		first.queries = append(first.queries, &own)
	}
	first.guessTheRest()
	for _, x := range first.set {
		first.sampleSize(ctx, x)
	}
	first.conclude()
	if len(first.set) > 0 {
		w.First(&FirstSet{first.Proposal})
	}
}

// runOnSource plans or runs the workload, and then the lookups of its foreign keys. A query that it does not get to keeps its plan.
func (w *search) runOnSource(ctx context.Context, set *workload.Set, planOnly bool) error {
	outcomes, err := w.runItems(ctx, set.Items, planOnly)
	if err != nil {
		w.update(outcomes)
		return err
	}
	w.writes = writesOf(set, outcomes)
	lookups, causes, err := w.foreignKeyLookups(ctx)
	if err != nil {
		w.update(outcomes)
		return err
	}
	more, err := w.runItems(ctx, lookups, planOnly)
	w.update(slices.Concat(outcomes, more))
	for _, q := range w.queries {
		cascade, isLookup := causes[q.Name]
		if isLookup {
			q.causes, q.wants = cascade.writes, []want{{[]catalog.Index{cascade.index}, 1}}
		}
	}
	return err
}

func (w *search) runItems(ctx context.Context, items []workload.Item, planOnly bool) ([]*workload.Outcome, error) {
	runner := w.Runner
	if planOnly {
		// Planning alone may take longer than a short timeout.
		runner.Request.NoAnalyze, runner.Request.Timeout = true, max(w.Request.Timeout, db.DefaultTimeout)
		runner.Progress = func(p engine.Progress) {
			p.Step = "Planning the queries"
			w.Progress(p)
		}
	}
	return runner.Run(ctx, items)
}

// update puts outcomes in the place of the earlier ones of the same queries.
func (w *search) update(outcomes []*workload.Outcome) {
	renewed := map[string]bool{}
	for _, o := range outcomes {
		renewed[o.Name] = true
	}
	isRenewed := func(o *workload.Outcome) bool { return renewed[o.Name] }
	w.barred, w.failed = slices.DeleteFunc(w.barred, isRenewed), slices.DeleteFunc(w.failed, isRenewed)
	w.queries = slices.DeleteFunc(w.queries, func(q *query) bool { return renewed[q.Name] })
	for _, o := range outcomes {
		switch {
		case o.Barred:
			w.barred = append(w.barred, o)
		case o.Run == nil:
			w.failed = append(w.failed, o)
		default:
			w.queries = append(w.queries, newQuery(o))
		}
	}
	urgency := func(q *query) float64 {
		if q.TimedOut() {
			return math.Inf(1)
		}
		return q.calls * q.base
	}
	slices.SortStableFunc(w.queries, func(a, b *query) int { return cmp.Compare(urgency(b), urgency(a)) })
}

// openOnItsOwnClock gives a twin as long as the time limit, and takes none of that from the search. A large twin would otherwise leave no time for trials.
func (w *search) openOnItsOwnClock(ctx context.Context) error {
	left := time.Until(w.deadline)
	w.clock.Reset(w.TimeLimit)
	defer func() {
		w.deadline = time.Now().Add(left)
		w.clock.Reset(left)
	}()
	return w.open(ctx)
}

// open gets a trial database for all the queries, or else for those on the tables that may gain an index.
// A server's costliest statements often have one that no twin can run, such as a monitor's.
func (w *search) open(ctx context.Context) (err error) {
	w.database, err = w.Databases.Open(ctx, w.Request, runsOf(w.queries), w.Progress)
	concerned := w.concerned(slices.Concat(w.wanted()...))
	if err == nil || ctx.Err() != nil || len(concerned) == len(w.queries) {
		return err
	}
	w.copyError = cmp.Or(errors.Unwrap(err), err)
	w.notCopied = slices.DeleteFunc(w.queries, func(q *query) bool { return slices.Contains(concerned, q) })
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
	q := &query{Outcome: o, demand: demand{calls: o.Calls, base: work(o), mustGain: o.TimedOut()}, wants: wantsOf(o), tables: map[catalog.Name]bool{}}
	if o.TimedOut() && q.wants == nil {
		// The estimates see no waste, but the timeout shows that they are wrong.
		for _, scan := range o.Run.IndexCandidates() {
			q.wants = append(q.wants, want{scan.Fixes[0].Indexes, scan.Share})
		}
	}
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
		pages += float64(run.Plan.Total.Buffers.Temp())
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
