package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// scanCauses lists what can be wrong with one scan, the cheapest to cure first.
var scanCauses = []func(*scanCase) *Finding{
	lateFilter,
	genericPlan,
	keysetWithOr,
	bloat,
	deadEntries,
	unsetVisibility,
	groupedTooEarly,
	joinOnlyForExistence,
	countOnlyForExistence,
	firstOfEachGroup,
	orAcrossTables,
	wantsIndex,
	unsearchable,
	couldBeIndexOnly,
	outOfLineValues,
}

// suspicions lists what is wrong with a scan only if a rewrite turns out to help.
var suspicions = []func(*scanCase) *Finding{groupedForAPage, firstOfJoinedGroups, extremeForEachRow, comparedWhole}

func suspectScans(r *review) (findings []Finding) {
	for _, g := range r.scans {
		for _, suspicion := range suspicions {
			if f := suspicion(r.caseOf(g)); f != nil && r.matters(&f.Stake) {
				f.tentative = true
				findings = append(findings, *f)
			}
		}
	}
	return findings
}

// wastefulScans gives each costly scan the cheapest cure that does nearly as well as any.
func wastefulScans(r *review) (findings []Finding) {
	for _, g := range r.scans {
		c := r.caseOf(g)
		var found []Finding
		for _, cause := range scanCauses {
			if f := cause(c); f != nil {
				f.minor = f.minor || !r.matters(&f.Stake) && f.Rule != "index-only"
				found = append(found, *f)
			}
		}
		if found == nil {
			found = c.symptom()
		}
		if found == nil {
			continue
		}
		best := cheapest(found)
		if c.discards() && best.remedies.all() == nil {
			c.freeFiltered(&best)
		}
		findings = append(findings, best)
		// Words do not help whoever cannot change the query.
		withFix := slices.DeleteFunc(found, func(f Finding) bool { return f.Fix == nil })
		if best.Fix == nil && len(withFix) > 0 && best.Rule != "keyset-or" {
			findings = append(findings, cheapest(withFix))
		}
	}
	return findings
}

func cheapest(found []Finding) Finding {
	const slack = 10
	explained := slices.DeleteFunc(slices.Clone(found), func(f Finding) bool { return f.unexplained != nil })
	if len(explained) == 0 {
		return found[0]
	}
	least := explained[0].left
	for _, f := range explained {
		least = min(least, f.left)
	}
	return explained[slices.IndexFunc(explained, func(f Finding) bool { return f.left <= leastGain*least+slack })]
}

// symptom reports waste for which no cause was found.
func (c *scanCase) symptom() []Finding {
	const mostKept, leastSurplus, leastWasted, leastOwnShare = 0.03, 30, 1000, 0.3
	needed := max(1, c.rows*c.fate.kept())
	// Where rows of use lie on nearly every page, to read them all is right.
	rightToRead := c.table.Root != nil && 1-c.discarded() > mostKept
	switch {
	case !c.matters(&c.work):
		return nil
	case c.discards() && c.discarded() >= 0.9 && !rightToRead && c.removed >= leastRowsALoop*c.starts:
		f := c.finding("filter-discards", "A filter discards most rows of "+c.tableName())
		f.Message = sentences(c.filterSymptom(), "No index was found that would do the discarding.", c.unindexable(c.filtered), c.unchecked())
		f.unexplained = c.top
		return []Finding{*f}
	case len(c.fate) == 0 || needed*leastSurplus > min(c.blocks, c.read()) || c.blocks < leastWasted || c.share(&c.work) < leastOwnShare:
		return nil
	}
	worst := c.fate[0]
	for _, l := range c.fate {
		if l.kept() < worst.kept() {
			worst = l
		}
	}
	if worst.kind != inJoin && worst.kind != inFilter || comparesPairs(worst.at) {
		return nil
	}
	f := c.finding("wasted-work", "Most rows of "+c.tableName()+" are read in vain")
	f.Message = fmt.Sprintf("%s are read from %s, which takes %s, and %s keeps %s of %s. No cause for that is known. "+
		"Look for a way to apply that node's condition earlier.", units.Plural(c.read(), "row"), c.name(), c.cost(&c.work),
		worst.at.Title(), units.Count(worst.out), units.Count(worst.in))
	f.unexplained = worst.at
	return []Finding{*f}
}

// comparesPairs reports whether a join pairs its rows off by a key and then compares each pair, which cannot be done any earlier.
func comparesPairs(n *plan.Node) bool {
	var most float64
	for _, input := range n.Inputs() {
		most = max(most, input.Rows().Value)
	}
	return n.IsJoin() && n.Type != "Nested Loop" && n.RowsRemoved() > 0 && n.RowsRemoved() <= 2*most
}

// discardsElsewhere reports a node that spends its time on discarding rows that come from no one table.
func discardsElsewhere(r *review) (findings []Finding) {
	const leastRemoved, leastDiscarded, leastOwnShare = 100_000, 0.99, 0.3
	for _, n := range r.Plan.Nodes {
		if n.IsScan() || n.Type == "Aggregate" || comparesPairs(n) {
			continue
		}
		removed := n.RowsRemoved()
		if removed < leastRemoved || removed < leastDiscarded*(removed+n.Rows().Value) || !r.matters(&n.Self) || r.share(&n.Self) < leastOwnShare {
			continue
		}
		findings = append(findings, Finding{
			Rule: "wasted-work", Title: n.String() + " discards nearly all of its rows", Node: n, Stake: n.Self, unexplained: n,
			Message: fmt.Sprintf("It looks at %s to keep %s, which takes %s. No cause for that is known. Look for a way to apply its condition earlier.",
				units.Plural(removed+n.Rows().Value, "row"), units.Count(n.Rows().Value), r.cost(&n.Self)),
		})
	}
	return findings
}
