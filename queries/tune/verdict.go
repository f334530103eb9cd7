package tune

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/samerows"
	"example.com/hotleaf/queries/trial"
)

// leastChange is the factor below which a figure counts as unchanged.
const leastChange = 1.05

// verdict says whether the best fix worked, and how well that is known.
func (r *Result) verdict() []string {
	lines := r.outcome()
	if r.Before != nil && r.Before.Facts.Server.Generated {
		lines = append(lines, "The rows were generated, so the gain on real data will differ.")
	}
	if r.likeness != nil && r.likeness.Faithful {
		return slices.Concat(lines, r.likeness.Lines)
	}
	if r.likeness != nil {
		return slices.Concat(r.likeness.Lines, lines)
	}
	return lines
}

func (r *Result) outcome() []string {
	c := r.best()
	switch {
	case len(r.candidates) == 0 && r.healthy:
		return []string{"Nothing to try: no wasted work was found in " + r.query.Name + "."}
	case len(r.candidates) == 0:
		return []string{"Nothing to try: hotleaf has no fix for the findings in " + r.query.Name + "."}
	case r.foundNothing() && r.healthy:
		return []string{"No fix was found. The plan of " + r.query.Name + " shows no wasted work, and nothing that was tried is clearly faster."}
	case r.foundNothing():
		return []string{"No fix was found. Nothing that was tried is clearly faster."}
	case c.state == waiting:
		return []string{"No fix has been tried yet."}
	case c.state == failed:
		return []string{"It failed: " + c.why() + "."}
	case c.after == nil:
		return slices.Concat([]string{"Not tried: " + c.reason + "."}, c.rowLines(), c.whyLines())
	case !c.rowsAllow():
		return c.rowLines()
	}
	lines := slices.Concat(r.workLines(), c.indexLines(), c.rowLines(), c.whyLines(), c.timeLines(), c.valueLines())
	if !r.hasFix {
		return slices.Insert(lines, 0, fmt.Sprintf("No fix made it at least %gx faster.", leastGain))
	}
	if c.explanation != "" {
		lines = append(lines, c.explanation)
	}
	return lines
}

func (r *Result) workLines() []string {
	before, after := r.Before.Plan, r.After.Plan
	switch {
	case !after.Analyzed:
		return []string{
			"An estimate from HypoPG: nothing was built, and neither plan was run.",
			moved("The planner's cost", before.Root.Estimate.TotalCost, after.Root.Estimate.TotalCost),
		}
	case !before.Analyzed:
		lines := []string{fmt.Sprintf("The query did not finish in %s. It now takes %s and %s.",
			r.Before.Request.Timeout, units.MS(report.ElapsedMS(after).Value), units.Plural(after.Total.Buffers.Shared(), "buffer"))}
		if r.best().gain().of == ofCost {
			lines = append(lines, "The new time is close to the timeout, so the gain shown is only the planner's estimate.",
				moved("The planner's cost", before.Root.Estimate.TotalCost, after.Root.Estimate.TotalCost))
		}
		return lines
	}
	buffers := "Buffers"
	if r.leading.name != "" {
		buffers = "For " + r.leading.String() + ", buffers"
	}
	lines := []string{moved(buffers, float64(before.Total.Buffers.Shared()), float64(after.Total.Buffers.Shared()))}
	if was, is := before.Total.Buffers[plan.TempWritten], after.Total.Buffers[plan.TempWritten]; was+is > 0 {
		lines = append(lines, moved("Buffers written to temporary files", float64(was), float64(is)))
	}
	return slices.Concat(lines, r.hotPartitionLines())
}

func (c *candidate) indexLines() (lines []string) {
	for _, index := range c.build.Indexes {
		use := "is not used."
		if scans := c.scansOf(index); scans > 0 {
			use = "is used by " + units.Plural(scans, "scan") + "."
		} else if c.usedInside[index.Name] {
			use = "is used inside a function or a trigger."
		}
		lines = append(lines, "The new index "+index.Name+" "+use)
	}
	return lines
}

func (c *candidate) rowLines() []string {
	switch {
	case c.fix.Query == "" || c.state == skipped:
		return nil
	case c.isRefuted():
		said := "The rewrite returns different rows (" + c.rows.Why() + "), so it is not a fix."
		return append([]string{said}, c.rows.ExampleLines("the query", "the rewrite")...)
	case c.rows.Outcome == samerows.Same && c.rows.Reason != "":
		return []string{"The rewrite gives the same rows (" + c.rows.Reason + ")."}
	case c.rows.Outcome == samerows.Same:
		return []string{"The rewrite gives the same rows."}
	case c.rowsAllow():
		return []string{"The rows could not be compared: " + c.rows.Why() + ". Check the rewrite's result before you use it."}
	default:
		return []string{"hotleaf could not confirm that the rewrite returns the same rows, so it is not a fix: " + c.rows.Why() + "."}
	}
}

// whyLines gives the reasoning behind hotleaf's own rewrite. A comparison of rows cannot show what that relies on, such as the time zone.
func (c *candidate) whyLines() []string {
	if c.fix.Why == "" || !c.rowsAllow() {
		return nil
	}
	return []string{c.fix.Why}
}

func (c *candidate) timeLines() []string {
	if !c.before.Plan.Analyzed || !c.after.Plan.Analyzed {
		return nil
	}
	runs := "one run each, so only a rough figure"
	if count := c.after.Request.Runs; count > 1 {
		runs = fmt.Sprintf("the median of %d runs each", count)
	}
	lines := []string{fmt.Sprintf("Time went from %s to %s (%s).",
		units.MS(report.ElapsedMS(c.before.Plan).Value), units.MS(report.ElapsedMS(c.after.Plan).Value), runs)}
	if c.timing != nil {
		lines = append(lines, c.timing.sentence())
	}
	if before, after := c.blocks(); c.hasLargeSpeedup() && isWorse(before.Value, after.Value) {
		lines = append(lines, "The time that it saves far outweighs the extra buffers, even if those are read from disk.")
	}
	return lines
}

func (t *timing) sentence() string {
	if t.runs == t.baselineRuns {
		return fmt.Sprintf("In %d more runs each, including planning time: %s.", t.runs, t.Difference)
	}
	return fmt.Sprintf("In %d more runs with the fix and %d without it, including planning time: %s.", t.runs, t.baselineRuns, t.Difference)
}

// valueLines says what the fix does for other values: each that it hurts, and the rest together.
func (c *candidate) valueLines() (lines []string) {
	var spared []string
	for _, o := range c.others {
		switch {
		case o.isWorse() && !o.after.Known:
			lines = append(lines, "It is worse for "+o.String()+": the query timed out.")
		case o.isWorse():
			lines = append(lines, "It is worse for "+o.String()+": "+moved("buffers", o.before.Value, o.after.Value))
		case o.given && o.before.Known && o.after.Known:
			lines = append(lines, "For "+o.String()+", "+moved("buffers", o.before.Value, o.after.Value))
		case o.after.Known:
			spared = append(spared, o.String())
		}
	}
	if len(spared) > 0 {
		lines = append(lines, "It is no worse for "+units.List(spared, mostSampled)+".")
	}
	return lines
}

func (v value) String() string {
	const longest = 40
	text := v.name + " = " + units.Clip(v.text, longest)
	if v.kind == "" {
		return text
	}
	return text + " (" + v.kind + ")"
}

// cautions says where the verdict could mislead.
func (r *Result) cautions() (lines []string) {
	if r.After != nil && len(r.After.Further) > 0 {
		lines = append(lines, fmt.Sprintf("Rules (CREATE RULE) turn the query into %d statements, and only the first is compared here. "+
			"hotleaf run shows them all.", 1+len(r.After.Further)))
	}
	late := slices.IndexFunc(r.candidates, func(c candidate) bool { return c.state == skipped })
	if late > 0 && !r.stopped {
		lines = append(lines, "Some fixes were not tried: "+r.candidates[late].reason+".")
	} else if r.cutShort != "" {
		lines = append(lines, "The search ended early, because "+r.cutShort+". Raise --time-limit to search longer.")
	}
	return lines
}

func moved(what string, was, is float64) string {
	span := "from " + units.Count(was) + " to " + units.Count(is) + "."
	switch {
	case was == is:
		return what + " stayed at " + units.Count(is) + "."
	case is == 0:
		return what + " fell " + span
	case was == 0:
		return what + " rose " + span
	case was/is >= leastChange:
		return what + " fell " + units.Ratio(was/is) + ", " + span
	case is/was >= leastChange:
		return what + " rose " + units.Ratio(is/was) + ", " + span
	default:
		return what + " hardly changed, " + span
	}
}

func (r *Result) hotPartitionLines() (lines []string) {
	var cooled, still, heated []string
	isIn := func(leaves []*partition.Leaf, leaf *partition.Leaf) bool {
		return slices.ContainsFunc(leaves, func(other *partition.Leaf) bool { return other.Relation == leaf.Relation })
	}
	for _, leaf := range r.Before.Partitions.Hot {
		if isIn(r.After.Partitions.Hot, leaf) {
			still = append(still, leaf.Name())
		} else {
			cooled = append(cooled, leaf.Name())
		}
	}
	for _, leaf := range r.After.Partitions.Hot {
		if !isIn(r.Before.Partitions.Hot, leaf) {
			heated = append(heated, leaf.Name())
		}
	}
	say := func(labels []string, state string) {
		if len(labels) == 1 {
			lines = append(lines, labels[0]+" is "+state+".")
		} else if len(labels) > 1 {
			lines = append(lines, units.List(labels, 3)+" are "+state+".")
		}
	}
	say(cooled, "no longer hot")
	say(still, "still hot")
	say(heated, "now hot")
	return lines
}

// scansOf counts the scans in the plan after the fix that read an index.
func (c *candidate) scansOf(index trial.NewIndex) int {
	if c.after == nil {
		return 0
	}
	return index.Scans(c.after.Plan)
}
