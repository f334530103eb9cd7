package propose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/queries/workload"
)

// A Proposal is one set of indexes for a workload, with the evidence for and against it.
type Proposal struct {
	where, measuredOn string
	budget            int64
	timeLimit         time.Duration
	queries           []*query            // the costliest first
	failed            []*workload.Outcome // that have no plan
	barred            []*workload.Outcome // writes that the role may not even plan
	notCopied         []*query            // that the trial database was opened without
	copyError         error               // why it could not be opened with those too
	notices           []string

	set       []*candidate
	verified  bool // every query has run under the set
	hasHypoPG bool
	stopped   bool // the search did not reach its end
	outOfTime bool // the time limit has stopped it, or has left some candidates untried
	inserts   []inserts
	redundant []redundancy
	leftOut   []omission
	redacted  bool
}

type inserts struct {
	table   catalog.Name
	indexes int
	trial.InsertCost
}

// A redundancy is an index that is there already, and that a proposed one can stand in for.
type redundancy struct {
	name catalog.Name
	by   *candidate
}

// An omission is an index that a query wants, with why it is not proposed.
type omission struct {
	*candidate
	query, reason string
}

// A harm is a trial in which some candidates made a query worse.
type harm struct {
	query *query
	uses  []*candidate
	*workload.Outcome
}

func (w *search) conclude() {
	if w.stopped && !w.verified {
		w.guessTheRest()
	}
	if !w.verified {
		for _, q := range w.queries {
			q.after, q.uses = nil, q.bestUnder(w.set).uses
		}
	}
	for _, q := range w.queries {
		if len(q.uses) > 0 {
			w.notices = lists.AppendNew(w.notices, q.Run.Cautions...)
		}
	}
	w.noteCascades()
	w.noteBarred()
	slices.SortStableFunc(w.set, func(a, b *candidate) int { return cmp.Compare(w.saves(b), w.saves(a)) })
	for _, x := range w.set {
		w.findRedundant(x)
	}
	w.findRejected()
	if !w.stopped {
		w.findLeftOut()
		w.noteOtherFixes()
		w.noteOnlyPlanned()
	}
}

func (w *search) noteBarred() {
	var barred []string
	for _, o := range w.barred {
		barred = append(barred, o.Name)
	}
	if barred != nil {
		w.notices = append(w.notices, "This role has no privilege to write, so it cannot plan "+units.List(barred, 3)+". For these statements, hotleaf counts the cost of updating indexes and enforcing foreign keys. It does not look for other indexes that could make them faster.")
	}
}

// noteOnlyPlanned names the queries, such as writes, that were not run and that ask for no index. A plan alone shows less waste than a run.
func (w *search) noteOnlyPlanned() {
	planned := lists.Filter(w.queries, func(q *query) bool { return q.Unrun != nil && len(q.wants) == 0 })
	if len(planned) > 0 {
		w.notices = append(w.notices, "hotleaf planned "+units.List(names(planned), 3)+" but did not run the SQL, so it may have missed a useful index. "+
			"To run a statement that changes data, use hotleaf check --allow-writes.")
	}
}

// findRejected lists the candidates that could not be built or measured, and those that are left out after harming a query.
func (w *search) findRejected() {
	for _, x := range w.candidates {
		if errors.Is(x.fault, errTooSlow) {
			w.omit(omission{x, w.meantFor(x), errTooSlow.Error()})
		} else if x.fault != nil {
			w.omit(omission{x, w.meantFor(x), "it could not be built"})
		}
	}
	for _, h := range w.harms {
		if len(h.uses) == 1 {
			w.omit(omission{h.uses[0], w.meantFor(h.uses[0]), h.reason()})
		}
	}
}

// meantFor names the queries that asked for an index, or for a wider or leaner form of it.
func (w *search) meantFor(x *candidate) string {
	related := func(index catalog.Index) bool { return x.Covers(index) || index.Covers(x.Index) }
	asking := lists.Filter(w.queries, func(q *query) bool {
		return slices.ContainsFunc(q.wants, func(wanted want) bool { return slices.ContainsFunc(wanted.indexes, related) })
	})
	return units.List(names(asking), 2)
}

func (h harm) reason() string {
	switch {
	case h.TimedOut():
		return "it makes " + h.Name + " time out"
	case h.Err != nil:
		return "it makes " + h.Name + " fail"
	case h.Measured() && h.query.blocksBefore().Known:
		return "it takes " + h.Name + " from " + units.Count(h.query.blocksBefore().Value) + " to " + units.Plural(h.Blocks().Value, "buffer")
	default:
		return "it makes " + h.Name + " worse, by the planner's estimate"
	}
}

// omit gives a row to an index that has none yet, and is not in the set.
func (w *search) omit(o omission) {
	listed := slices.ContainsFunc(w.leftOut, func(other omission) bool { return other.candidate == o.candidate })
	if !listed && !slices.Contains(w.set, o.candidate) {
		w.leftOut = append(w.leftOut, o)
	}
}

// noteOtherFixes names the queries that the set does not help, and whose findings suggest a fix that is more than indexes.
func (w *search) noteOtherFixes() {
	isOtherFix := func(f advice.Finding) bool { return f.Fix != nil && len(f.Fix.Indexes) == 0 }
	wanting := lists.Filter(w.queries, func(q *query) bool {
		rewritable := len(q.Run.Findings) > 0 && q.Run.Rewritable
		return !q.gainsUnder(w.set) && (rewritable || slices.ContainsFunc(q.Run.Findings, isOtherFix))
	})
	if len(wanting) > 0 {
		w.notices = append(w.notices, "A rewrite or another fix may help "+units.List(names(wanting), 5)+". Use hotleaf try to search for that fix, and for any index that it needs.")
	}
}

// costUnder is what the query took under the set, or is expected to.
func (q *query) costUnder(set []*candidate) float64 {
	if q.after != nil && q.before.Run != nil {
		return q.costOf(q.after)
	}
	return q.bestUnder(set).cost
}

// gainsUnder reports whether the set saves the query enough to count.
func (q *query) gainsUnder(set []*candidate) bool { return q.costUnder(set) <= mostLeft*q.base }

// helps returns the queries that use an index, and gain.
func (p *Proposal) helps(x *candidate) []*query {
	return lists.Filter(p.queries, func(q *query) bool { return slices.Contains(q.uses, x) && q.costUnder(p.set) < q.base })
}

func (p *Proposal) saves(x *candidate) (saved float64) {
	for _, q := range p.helps(x) {
		saved += q.calls * (q.base - q.costUnder(p.set))
	}
	return saved
}

// worse returns the queries that read over 20% more under the set, or no longer finish.
func (p *Proposal) worse() []*query {
	return lists.Filter(p.queries, func(q *query) bool { return workload.Grew(int64(q.base), int64(q.costUnder(p.set))) })
}

// measured reports whether queries ran under the set, on a copy that is like the source for every query that it helps.
func (p *Proposal) measured() bool {
	ran := slices.ContainsFunc(p.queries, func(q *query) bool { return q.blocksAfter().Known })
	return p.verified && ran && !slices.ContainsFunc(p.queries, func(q *query) bool { return len(q.uses) > 0 && q.unfaithful != nil })
}

func (w *search) findRedundant(x *candidate) {
	for _, q := range w.helps(x) {
		for _, t := range q.Run.Facts.Tables {
			for _, old := range t.Indexes {
				found := redundancy{catalog.Name{Schema: t.Schema, Name: old.Name}, x}
				listed := slices.ContainsFunc(w.redundant, func(r redundancy) bool { return r.name == found.name })
				if t.Name == x.Table && !listed && supersedes(x.Index, old) {
					w.redundant = append(w.redundant, found)
				}
			}
		}
	}
}

// findLeftOut accounts for the first want of each query that the set does not help.
func (w *search) findLeftOut() {
	unlimited := w.set
	if w.Budget > 0 {
		unlimited = w.choose(0)
	}
	for _, q := range w.queries {
		if len(q.wants) == 0 || q.gainsUnder(w.set) {
			continue
		}
		o := w.whyNot(q, unlimited)
		o.query = q.Name
		w.omit(o)
	}
}

func (w *search) whyNot(q *query, unlimited []*candidate) omission {
	affordable := q.bestUnder(unlimited)
	lacking := slices.IndexFunc(affordable.uses, func(x *candidate) bool { return !slices.Contains(w.set, x) })
	if w.Budget > 0 && affordable.cost <= mostLeft*q.base && lacking >= 0 {
		x := affordable.uses[lacking]
		return omission{candidate: x, reason: "it needs " + units.Bytes(x.bytes) + ", which does not fit the budget"}
	}
	bundle := w.bundle(q.wants[0].indexes...)
	best := q.bestUnder(bundle)
	o := omission{candidate: bundle[0], reason: "it would save too little for its size of " + units.Bytes(bundle[0].bytes)}
	switch {
	case !w.hasTried(bundle):
		o.reason = "it was not tried"
	case best.uses == nil:
		o.reason = "the planner does not use it"
	case q.timesOutAt > 0:
		o.reason = "the query still times out with it"
	case best.cost <= mostLeft*q.base && o.upkeep > q.calls*(q.base-best.cost)/2:
		o.reason = fmt.Sprintf("updating it for %s would cost more than it saves", units.Plural(o.writes, "written row"))
	case slices.ContainsFunc(w.queries, func(other *query) bool { return other.bestUnder(bundle).cost > other.base/mostLeft }):
		o.reason = "it makes a query worse"
	}
	return o
}

// Err says that no query could be planned, or returns nil.
func (p *Proposal) Err() error {
	if len(p.queries) == 0 && len(p.failed) > 0 {
		return errors.New("none of the queries could be planned, so nothing can be proposed")
	}
	return nil
}
