package advice

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
)

// The values of Fix.Certainty.
const (
	likely    = "likely"
	estimated = "estimated"
)

// conclude ranks what the rules found, drops what another finding explains, and writes out the fixes.
func conclude(r *review, findings []Finding) []Finding {
	findings = addUpRepeats(r, mergeExpressionEstimates(keepTrueOfAnyRows(r, findings)))
	rankByShare(r, findings)
	all := slices.Clone(findings)
	findings = slices.DeleteFunc(findings, func(f Finding) bool {
		return f.symptomIn != nil && slices.ContainsFunc(all, func(other Finding) bool { return explains(other, f) })
	})
	findings = withoutRepeats(findings)
	for i := range findings {
		dropDeclined(r, &findings[i])
		holdBackIfRisky(r, &findings[i])
	}
	addCompanions(r, findings)
	findings = slices.DeleteFunc(withoutRepeats(findings), func(f Finding) bool { return f.minor })
	for i := range findings {
		finish(r, &findings[i])
	}
	for _, rule := range Rules {
		if rule.revise != nil {
			findings = rule.revise(r, findings)
		}
	}
	return findings
}

// mergeExpressionEstimates merges a wrong estimate for an expression into the finding on that expression, whose fix also
// corrects the estimate: an index on the expression has statistics of its own, and so has the bare column.
func mergeExpressionEstimates(findings []Finding) []Finding {
	causeOf := func(f Finding) int {
		if !f.onExpression {
			return -1
		}
		return slices.IndexFunc(findings, func(other Finding) bool {
			hasFix := other.rewrites != nil || other.Fix.buildsIndexes()
			sameScan := other.Table == f.Table && other.Node.Contains(f.Node)
			return sameScan && hasFix && other.rule().fixesExpressions
		})
	}
	for _, f := range findings {
		if at := causeOf(f); at >= 0 {
			findings[at].Stake.Add(&f.Stake)
			findings[at].minor = false
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return causeOf(f) >= 0 })
}

// rankByShare sorts by share. Time that goes on compiling, planning or triggers leaves that much less to the nodes, whatever their buffers.
func rankByShare(r *review, findings []Finding) {
	nodesPart := 1.0
	for i := range findings {
		f := &findings[i]
		f.Share = r.weight(&f.Stake)
		if f.rule().timed && f.Share < largeShare {
			f.Share = max(f.Share, r.shareByClock(&f.Stake))
		}
		if f.rule().overhead {
			nodesPart -= f.Share
		}
	}
	for i := range findings {
		if !findings[i].rule().overhead {
			findings[i].Share = min(findings[i].Share, max(0, nodesPart))
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(int(b.Share*shareSteps+0.5), int(a.Share*shareSteps+0.5)) })
	for i := 1; i < len(findings); i++ {
		findings[i].Share = min(findings[i].Share, findings[i-1].Share)
	}
}

// explains reports whether one finding gives the cause of what another only describes.
func explains(cause, symptom Finding) bool {
	related := areNested(symptom.symptomIn, cause.Node) || slices.Contains(cause.Node.PaidBy, symptom.Node)
	namesCause := cause.symptomIn == nil && !cause.rule().overhead && !cause.rule().secondary
	isReported := !cause.minor && !cause.needsRewrite
	return related && namesCause && isReported
}

// withoutRepeats drops a finding that a larger one has made already: the same at the same node, or with the same fix.
func withoutRepeats(findings []Finding) (kept []Finding) {
	for _, f := range findings {
		at := slices.IndexFunc(kept, func(other Finding) bool {
			if f.Fix == nil {
				return other.Rule == f.Rule && other.Node == f.Node
			}
			return f.Fix.identity() != "" && other.Fix.identity() == f.Fix.identity()
		})
		if at < 0 {
			kept = append(kept, f)
		} else {
			kept[at].minor = kept[at].minor && f.minor
		}
	}
	return kept
}

// addCompanions adds later findings' indexes to the first fix that builds one, if most of the remaining work would stay without them.
func addCompanions(r *review, findings []Finding) {
	at := slices.IndexFunc(findings, func(f Finding) bool { return f.Fix.buildsIndexes() && !f.minor })
	if at < 0 {
		return
	}
	left := r.blocksBelow(r.Plan.Root)
	for _, f := range findings {
		if f.Fix.buildsIndexes() {
			left -= max(f.scanBlocks, blocksOf(&f.Stake))
		}
	}
	first := &findings[at]
	left = max(0, left) + first.blocksLeft
	for _, f := range findings[at+1:] {
		if !f.Fix.buildsIndexes() || f.rule().refinement || f.scanBlocks < max(leastBlocks, left/2) {
			continue
		}
		left += f.blocksLeft
		merged := slices.Clone(first.Fix.Indexes)
		for _, index := range f.Fix.Indexes {
			merged = withIndex(merged, index)
		}
		grew := len(merged) > len(first.Fix.Indexes)
		first.Fix = &Fix{Indexes: merged}
		if !grew {
			continue
		}
		first.indexAdvice += fmt.Sprintf(" %s also needs an index on %s. Without it, that table still takes %s.", f.Table, r.keysOf(f.Fix.Indexes), units.Plural(f.scanBlocks, "buffer"))
	}
}

// withIndex adds an index to a set, unless one there covers it. It takes the place of those that it covers.
func withIndex(set []catalog.Index, index catalog.Index) []catalog.Index {
	if slices.ContainsFunc(set, func(other catalog.Index) bool { return other.Covers(index) }) {
		return set
	}
	replaced := func(other catalog.Index) bool {
		other.Equal = 0 // it may stand for an earlier index that needs its keys in this order
		return index.Covers(other)
	}
	return append(slices.DeleteFunc(set, replaced), index)
}

// dropDeclined takes from a finding the indexes that the planner has turned down, and the words that name them.
func dropDeclined(r *review, f *Finding) {
	if f.Fix == nil {
		return
	}
	var declined, used []catalog.Index
	for _, index := range f.Fix.Indexes {
		if answer, asked := r.Server.Hypothetical[index.Name]; asked && !answer.Used {
			declined = append(declined, index)
		} else {
			used = append(used, index)
		}
	}
	if declined == nil {
		return
	}
	f.Fix = &Fix{Indexes: used}
	if used != nil && r.keysOf(used) == r.keysOf(slices.Concat(used, declined)) {
		return // it is the same index, on a child that is too small to need it
	}
	f.Title = cmp.Or(f.titleWithoutIndex, f.Title)
	f.indexAdvice = "HypoPG shows that the planner would not use an index on " + r.keysOf(declined) + ", so hotleaf does not propose that index."
	if used == nil {
		f.Fix = nil
	} else {
		f.indexAdvice += " It would use one on " + r.keysOf(used) + "."
	}
}

// finish writes the SQL of a finding's indexes, and completes its message.
func finish(r *review, f *Finding) {
	if f.Fix.buildsIndexes() {
		priced := r.Server.Hypothetical[f.Fix.Indexes[len(f.Fix.Indexes)-1].Name]
		f.Fix = r.indexFix(f.Fix.Indexes)
		if priced.Used {
			f.Fix.Certainty = estimated
			f.indexAdvice += fmt.Sprintf(" With HypoPG, the planner's cost goes from %s to %s.", units.Count(r.Plan.Root.Estimate.TotalCost), units.Count(priced.Cost))
		}
	}
	if f.Fix != nil {
		f.Fix.Certainty = cmp.Or(f.Fix.Certainty, likely)
	}
	f.Message = sentences(f.Message, f.indexAdvice)
	if r.Server.Generated {
		f.Message = "The rows were generated by hotleaf, so this finding shows what happens if " + f.Table + " grows. " + f.Message
	}
	if !r.Plan.Analyzed {
		f.Message = "These are estimates, as the query was not run. " + f.Message
	}
}
