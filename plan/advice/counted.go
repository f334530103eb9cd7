package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
)

// counted returns work in rows handled, with each buffer taken for several. Unlike a time, that is the same in every run.
func counted(w *plan.Work) float64 {
	// A block of a temporary file is counted when it is written, and again when it is read.
	return w.Rows + rowsABuffer*(blocksOf(w)+float64(w.Buffers.Temp())/2)
}

// countsAllWork reports whether a plan's rows and buffers stand for its cost. They leave out what another server or an extension does.
func countsAllWork(p *plan.Plan) bool {
	hidesWork := func(n *plan.Node) bool { return n.Type == "Foreign Scan" || n.Type == "Custom Scan" }
	return p.Analyzed && p.HasBuffers && !slices.ContainsFunc(p.Nodes, hidesWork)
}

// weight returns the part of the plan's cost that some work is. Findings are ranked by it.
// It goes by the counts, unless there are none or they plainly miss the cost.
func (r *review) weight(w *plan.Work) float64 {
	if !r.hasCounts || counted(w) == 0 || r.isSlowForItsCounts(w) {
		return r.shareByClock(w)
	}
	return min(1, counted(w)/max(1, counted(&r.Plan.Total)))
}

// isSlowForItsCounts reports whether work took a long time, and far longer for each row than the rest of the plan, as a costly pattern does.
func (r *review) isSlowForItsCounts(w *plan.Work) bool {
	total := &r.Plan.Total
	restMS, rest := total.MS-w.MS, counted(total)-counted(w)
	return w.MS >= max(leastUncountedMS, restMS) && w.MS*rest >= wrongFactor*restMS*counted(w)
}

// share returns the part of the plan that some work is, by its weight or by its buffers, whichever is more.
// Where nearly all the cost lies in rows, even most of the buffers are a small part of it.
func (r *review) share(w *plan.Work) float64 {
	weight := r.weight(w)
	return min(1, mostShareFactor*weight, max(weight, blocksOf(w)/max(1, blocksOf(&r.Plan.Total))))
}

// shareByClock returns the part of the plan that some work is, by time or by buffers, whichever is more.
func (r *review) shareByClock(w *plan.Work) float64 {
	p := r.Plan
	whole := max(0.001, elapsedMS(p)+p.PlanningMS().Value)
	if !r.measured() {
		return min(1, max(p.Share(plan.ByCost, w), w.MS/whole))
	}
	return min(1, max(blocksOf(w)/max(1, blocksOf(&p.Total)), w.MS/whole))
}

// dominates reports whether the work matters, and is a large part of the plan.
func (r *review) dominates(w *plan.Work) bool { return r.matters(w) && r.share(w) >= largeShare }

// matters reports whether a finding about this work would be worth the reader's time.
func (r *review) matters(w *plan.Work) bool {
	// A generated table stands for one that grows, so its size says little.
	large := blocksOf(w) >= leastBlocks || r.Server.Generated && blocksOf(w) >= leastHeapBlocks
	switch {
	case !r.measured():
		large = large || w.MS >= leastMS || w.Cost >= leastCost
	case r.hasCounts && counted(w) > 0:
		large = large || w.Rows >= leastHandledRows || w.MS >= leastCallingMS
	default:
		large = large || w.MS >= leastMS
	}
	return large && r.share(w) >= leastShare
}

// addUpRepeats makes one finding of those that sibling subqueries have in common, so that their work counts together.
func addUpRepeats(r *review, findings []Finding) (kept []Finding) {
	repeats := map[int]int{}
	for _, f := range findings {
		at := slices.IndexFunc(kept, func(first Finding) bool { return isRepeatOf(f, first) })
		if at < 0 {
			kept = append(kept, f)
			continue
		}
		first := &kept[at]
		first.Stake.Add(&f.Stake)
		first.scanBlocks, first.blocksLeft = first.scanBlocks+f.scanBlocks, first.blocksLeft+f.blocksLeft
		first.minor = first.minor && f.minor && !r.dominates(&first.Stake)
		repeats[at]++
	}
	for at, count := range repeats {
		kept[at].Message += fmt.Sprintf(" The plan has this problem in %d places, which together take %s.", count+1, r.cost(&kept[at].Stake))
	}
	return kept
}

// isRepeatOf reports whether two findings have the same fault in separate parts of the plan, so that one fix serves both.
func isRepeatOf(f, first Finding) bool {
	sameFault := f.Rule == first.Rule && f.Title == first.Title && f.Table != "" && f.Table == first.Table
	if !sameFault || f.Hot || areNested(first.Node, f.Node) {
		return false
	}
	sameAim := func(a, b rewriteRequest) bool { return a.aim.Name != "" && a.aim.Name == b.aim.Name }
	hasFix := f.Fix.identity() != "" || f.rewrites != nil
	return hasFix && f.Fix.identity() == first.Fix.identity() && slices.EqualFunc(f.rewrites, first.rewrites, sameAim)
}
