package report

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/units"
)

// Totals returns a plan's headline figures as one line.
func Totals(p *plan.Plan) string {
	var parts []string
	if ms := ElapsedMS(p); ms.Known {
		parts = append(parts, units.MS(ms.Value))
	}
	if !p.Analyzed {
		state := "not run"
		if p.Inside.TimedOutAfter > 0 {
			state = "timed out after " + p.Inside.TimedOutAfter.String()
		}
		parts = append(parts, state+": estimates only")
		if p.HasCosts {
			parts = append(parts, "cost "+units.Count(p.Root.Estimate.TotalCost))
		}
	}
	if ms := p.PlanningMS(); ms.Known {
		parts = append(parts, "planning "+units.MS(ms.Value))
	}
	if p.HasBuffers {
		cache := ", all cached"
		if read := p.Total.Buffers[plan.SharedRead]; read > 0 {
			cache = ", " + units.Count(read) + " read"
		} else if p.Total.Buffers.Shared() == 0 {
			cache = ""
		}
		if p.Inside.TriggerBlocks > 0 {
			cache = ", " + units.Count(p.Inside.TriggerBlocks) + " of them in triggers"
		}
		parts = append(parts, units.Plural(p.Total.Buffers.Shared(), "buffer")+cache)
	}
	// A write without RETURNING returns no rows, and "0 rows" would read as if it had changed none.
	onlyWrites := p.Root.Type == "ModifyTable" && p.Root.Actual.Rows == 0
	if rows := p.Root.Rows(); rows.Known && !onlyWrites {
		parts = append(parts, units.Plural(rows.Value, "row"))
	}
	return strings.Join(parts, " · ")
}

// ElapsedMS returns the execution time, or the best stand-in that the plan has.
func ElapsedMS(p *plan.Plan) plan.Figure {
	return cmp.Or(p.ExecutionMS(), p.Fields.Number("Duration"), p.Root.TotalMS())
}

// Verdict says in a sentence or two what matters most: the top finding, or else where the work goes.
// Planning that outlasts execution comes first, since every finding is about the smaller part.
func Verdict(a *analysis.Analysis) string {
	verdict := executionVerdict(a)
	switch {
	case !planningDominates(a.Plan) || strings.HasPrefix(verdict, "Planning takes"):
		return verdict
	case len(a.Findings) > 0 && a.Findings[0].Hot:
		return verdict + " " + slowPlanning(a.Plan) // a plan with many partitions is often slow to plan, and that must not hide the hot one
	default:
		return slowPlanning(a.Plan) + " " + verdict
	}
}

// planningDominates reports whether planning outlasted execution, and took long enough for a user to notice.
func planningDominates(p *plan.Plan) bool {
	const leastMS = 20
	return p.ExecutionMS().Known && p.PlanningMS().Value > max(leastMS, p.ExecutionMS().Value)
}

func slowPlanning(p *plan.Plan) string {
	return "Planning takes longer than running: " + units.MS(p.PlanningMS().Value) + " compared with " + units.MS(p.ExecutionMS().Value) + "."
}

func executionVerdict(a *analysis.Analysis) string {
	hot := a.Partitions.Hot
	switch timedOut := a.Plan.Inside.TimedOutAfter > 0; {
	case timedOut && len(a.Findings) == 0:
		return untilTimeout(a.Plan)
	case len(a.Findings) > 0 && !a.Findings[0].Hot:
		return headline(a)
	case len(hot) == 1:
		return strings.TrimSpace(fmt.Sprintf("%s is hot: %s. %s", hot[0].Name(), heat(hot[0]), a.Causes[hot[0]].Summary))
	case len(hot) > 1:
		return strings.TrimSpace(fmt.Sprintf("%s are hot. The first has %s. %s", units.List(hotLabels(a), 3), heat(hot[0]), a.Causes[hot[0]].Summary))
	case len(a.Partitions.Leaves) > 1 && planningDominates(a.Plan):
		return costliest(a) + " There is no hot partition."
	case len(a.Partitions.Leaves) > 1 && a.Plan.Analyzed:
		return "There is no hot partition. " + costliest(a)
	default:
		return costliest(a)
	}
}

// headline gives the top finding with its table, and then what there is to say of the partitions.
func headline(a *analysis.Analysis) string {
	f := a.Findings[0]
	title := f.Title
	if !strings.Contains(title, f.Table) {
		title += " (" + f.Table + ")"
	}
	line := title + ": " + shareOfWork(a.Plan, &f) + "."
	switch hot := a.Partitions.Hot; {
	case len(hot) == 1:
		return line + " " + hot[0].Name() + " is hot."
	case len(hot) > 1:
		return line + " " + units.List(hotLabels(a), 3) + " are hot."
	case len(a.Partitions.Leaves) > 1 && a.Plan.Analyzed:
		return line + " There is no hot partition."
	default:
		return line
	}
}

// shareOfWork writes a finding's share, and says whether that is a share of the time or of the buffers.
func shareOfWork(p *plan.Plan, f *advice.Finding) string {
	// The ranking may lower a share a little, or a lot where planning or compiling leaves less to the nodes.
	const near = 0.02
	offTime, offBuffers := math.Inf(1), math.Inf(1)
	// A share that was counted is near that of the time only by chance, and the words must not change from run to run.
	wasCounted := p.HasBuffers && f.Stake.Rows > 0
	if p.Timed && wholeOf(p) > 0 && !wasCounted {
		offTime = math.Abs(f.Stake.MS/wholeOf(p) - f.Share)
	}
	if p.HasBuffers {
		offBuffers = math.Abs(p.Share(plan.ByBuffers, &f.Stake) - f.Share)
	}
	share, whole := f.Share, "work"
	switch {
	case !p.Analyzed && f.Statement == 0:
		whole = "estimated cost"
	case offBuffers <= min(near, offTime):
		share, whole = p.Share(plan.ByBuffers, &f.Stake), "buffers"
	case offTime <= near:
		whole = "time"
	}
	return units.Percent(share) + " of the " + whole
}

func heat(leaf *partition.Leaf) string {
	work := units.MS(leaf.Work.MS)
	if leaf.Table.Measure == plan.ByBuffers {
		work = units.Plural(leaf.Work.Buffers.Shared(), "buffer")
	}
	return fmt.Sprintf("%s, %s, %s a typical partition", units.Plural(leaf.Loops.Value, "scan"), work, units.Ratio(leaf.Factor))
}

// evenShare is the share below which naming the costliest step would only point at noise.
const evenShare = 0.2

func costliest(a *analysis.Analysis) string {
	p := a.Plan
	measure, n := p.Measure(), p.Costliest()
	if measure.Of(&p.Total) == 0 {
		return "The plan has no times, buffers or costs to rank its nodes by."
	}
	name := NodeName(a, n)
	share := units.Percent(p.Share(measure, &n.Self))
	switch measure {
	case plan.ByTime:
		top := Ranking(a, 1)[0]
		if top.Share < evenShare {
			return "No step takes more than " + units.Percent(top.Share+0.005) + " of the time."
		}
		return fmt.Sprintf("%s takes the most time: %s, %s.", top.Name, units.MS(top.Amount), units.Percent(top.Share))
	case plan.ByBuffers:
		return fmt.Sprintf("Without timing, nodes are ranked by buffers: %s has %s.", name, share)
	default:
		return fmt.Sprintf("Nothing was timed, so nodes are ranked by estimated cost: %s has %s.", name, share)
	}
}

// NodeName names a node with its short target, such as "Index Scan on o11_s109M".
func NodeName(a *analysis.Analysis, n *plan.Node) string {
	if target := a.Target(n); target != "" {
		return n.Title() + " on " + target
	}
	return n.Title()
}
