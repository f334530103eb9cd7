package propose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/trial"
	"example.com/hotleaf/queries/workload"
)

// A Proposal is one set of indexes for a workload, with the evidence for and against it.
type Proposal struct {
	where, measuredOn string
	budget            int64
	queries           []*query            // the costliest first
	failed            []*workload.Outcome // that have no plan
	aside             []*query            // that the trial database was opened without
	obstacle          error               // to one that has them too
	notices           []string

	set       []*candidate
	verified  bool // every query has run under the set
	hasHypoPG bool
	stopped   bool
	cutShort  bool // there were more candidates than trials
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

func (w *search) conclude(stopped bool) {
	w.stopped = stopped
	if stopped && !w.verified {
		w.guessTheRest()
	}
	if !w.verified {
		for _, q := range w.queries {
			q.after, q.uses = nil, q.bestUnder(w.set).uses
		}
	}
	slices.SortStableFunc(w.set, func(a, b *candidate) int { return cmp.Compare(w.saves(b), w.saves(a)) })
	for _, x := range w.set {
		w.findRedundant(x)
	}
	if !stopped {
		w.findLeftOut()
		w.noteRewrites()
	}
}

// noteRewrites names the queries that the set does not help, and whose findings suggest a rewrite.
func (w *search) noteRewrites() {
	wanting := slices.DeleteFunc(slices.Clone(w.queries), func(q *query) bool {
		return q.costUnder(w.set) <= mostLeft*q.base || len(q.Run.Findings) == 0 || !q.Run.Rewritable
	})
	if len(wanting) > 0 {
		w.notices = append(w.notices, "A rewrite may cure "+units.List(names(wanting), 5)+". hotleaf try searches for one, with any index that it needs.")
	}
}

func (q *query) bestUnder(set []*candidate) option {
	best := option{cost: q.base}
	for _, o := range q.options {
		if (best.uses == nil || o.cost < best.cost) && containsAll(set, o.uses) {
			best = o
		}
	}
	return best
}

// costUnder is what the query took under the set, or is expected to.
func (q *query) costUnder(set []*candidate) float64 {
	if q.after != nil && q.before.Run != nil {
		return q.costOf(q.after)
	}
	return q.bestUnder(set).cost
}

// helps returns the queries that use an index, and gain.
func (p *Proposal) helps(x *candidate) []*query {
	return slices.DeleteFunc(slices.Clone(p.queries), func(q *query) bool {
		return !slices.Contains(q.uses, x) || q.costUnder(p.set) >= q.base
	})
}

func (p *Proposal) saves(x *candidate) (saved float64) {
	for _, q := range p.helps(x) {
		saved += q.calls * (q.base - q.costUnder(p.set))
	}
	return saved
}

// worse returns the queries that read over 20% more under the set, or no longer finish.
func (p *Proposal) worse() []*query {
	return slices.DeleteFunc(slices.Clone(p.queries), func(q *query) bool {
		return !workload.Grew(int64(q.base), int64(q.costUnder(p.set)))
	})
}

// measured reports whether the set was built, on a copy that is like the source for every query that it helps.
func (p *Proposal) measured() bool {
	return p.verified && !slices.ContainsFunc(p.queries, func(q *query) bool { return len(q.uses) > 0 && q.unfaithful != nil })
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
		if len(q.wants) == 0 || q.costUnder(w.set) <= mostLeft*q.base {
			continue
		}
		o := w.whyNot(q, unlimited)
		if !slices.ContainsFunc(w.leftOut, func(other omission) bool { return other.candidate == o.candidate }) && !slices.Contains(w.set, o.candidate) {
			o.query = q.Name
			w.leftOut = append(w.leftOut, o)
		}
	}
}

func (w *search) whyNot(q *query, unlimited []*candidate) omission {
	affordable := q.bestUnder(unlimited)
	lacking := slices.IndexFunc(affordable.uses, func(x *candidate) bool { return !slices.Contains(w.set, x) })
	if w.Budget > 0 && affordable.cost <= mostLeft*q.base && lacking >= 0 {
		x := affordable.uses[lacking]
		return omission{candidate: x, reason: "its " + units.Bytes(x.bytes) + " do not fit the budget"}
	}
	bundle, best := w.bundle(q.wants[0].indexes...), q.bestUnder(w.candidates)
	o := omission{candidate: bundle[0], reason: "it would save too little"}
	switch {
	case o.fault != nil:
		o.reason = "it could not be built"
	case !w.hasTried(bundle):
		o.reason = "it was not tried"
	case best.uses == nil:
		o.reason = "the planner does not use it"
	case best.cost <= mostLeft*q.base && o.upkeep > q.calls*(q.base-best.cost)/2:
		o.reason = fmt.Sprintf("keeping it up for %s would cost more than it is worth", units.Plural(o.writes, "written row"))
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
