package report

import (
	"fmt"
	"math"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/units"
)

// Describe says in plain words what a node did.
func Describe(a *analysis.Analysis, n *plan.Node) string {
	switch {
	case n.Type == plan.StatementType:
		return describeStatement(n)
	case n.NeverExecuted():
		return "Never executed: it was pruned at run time, or the query finished without needing it."
	case !n.Actual.Known && n.Estimate.Known:
		state := "Not run."
		if a.Plan.Inside.TimedOutAfter > 0 {
			state = "The query timed out."
		}
		return fmt.Sprintf("%s The planner expects %s for each loop, at a cost of %s, including the nodes below.",
			state, units.Plural(n.Estimate.Rows, "row"), units.Decimal(n.Estimate.TotalCost))
	case !n.Actual.Known:
		return "The plan has no figures for this node."
	}
	subject := whoRan(a.Plan, n)
	removed := n.RowsRemoved() / n.Actual.Loops
	read := n.Actual.Rows + removed
	rows := perLoop(n, read)
	var sentence string
	switch blocks := n.HeapBlocks(); {
	case blocks.Known && countsAllProcesses(n):
		sentence = fmt.Sprintf("%s reads %s from %s", subject, rows, averaged(blocks.Value/n.Actual.Loops, "heap block"))
	case (n.IsScan() || n.Index != "") && a.Plan.HasBuffers:
		sentence = fmt.Sprintf("%s reads %s from %s", subject, rows, averaged(float64(n.Self.Buffers.Shared())/n.Actual.Loops, "buffer"))
	case n.IsScan() || removed > 0:
		sentence = subject + " reads " + rows
	case given(n) > n.Actual.Rows:
		sentence = subject + " turns " + averaged(given(n), "row") + " into " + rows
	default:
		sentence = subject + " returns " + rows
	}
	switch {
	case removed == 0:
	case removed >= 0.99*read:
		sentence += ", and the filter discards nearly all"
	default:
		sentence += ", and the filter discards " + units.Percent(removed/read)
	}
	if fetches := n.HeapFetches(); fetches.Known && fetches.Value == 0 {
		sentence += ", with no heap fetches"
	} else if fetches.Known {
		sentence += ". It had to check " + units.Plural(fetches.Value, "row") + " in the heap"
	}
	if miss := misestimate(n); miss != "" && removed == 0 {
		sentence += ". The planner expected " + units.Decimal(n.Estimate.Rows) + ", " + miss
	}
	return sentence + "."
}

func whoRan(p *plan.Plan, n *plan.Node) string {
	switch {
	case n.Actual.Loops <= 1:
		return "It"
	case n.IsParallelAware() && n.Actual.Loops <= p.Processes():
		return "Each of " + units.Count(n.Actual.Loops) + " processes"
	default:
		return "Each loop"
	}
}

// given returns the rows that a node with one input takes from it in each loop, or 0 if that cannot be said.
func given(n *plan.Node) float64 {
	inputs := n.Inputs()
	if len(inputs) != 1 || inputs[0].Actual.Loops != n.Actual.Loops {
		return 0
	}
	return inputs[0].Actual.Rows
}

// countsAllProcesses reports whether a bitmap scan's heap blocks are whole. Before PostgreSQL 18 they are the leader's alone.
func countsAllProcesses(n *plan.Node) bool {
	return !n.Parallel || slices.ContainsFunc(n.Fields.Items("Workers"), func(worker plan.Field) bool {
		return worker.Items.Number("Exact Heap Blocks").Known || worker.Items.Number("Lossy Heap Blocks").Known
	})
}

func perLoop(n *plan.Node, rows float64) string {
	if rows == 0 && n.RowsMargin() > 0 {
		return "hardly any rows"
	}
	return averaged(rows, "row")
}

func averaged(amount float64, noun string) string {
	if amount >= 1 && amount < 100 && amount != math.Round(amount) {
		return "about " + units.Plural(amount, noun)
	}
	if text := units.Decimal(amount); text != "1" {
		return text + " " + noun + "s"
	}
	return "1 " + noun
}

// misestimate compares the estimate with the rows, where they are ten times apart or more.
func misestimate(n *plan.Node) string { return missWords(outline.MissOf(n)) }

func missWords(miss outline.Miss) string {
	switch {
	case miss.Factor == 0:
		return ""
	case miss.Low:
		return units.Ratio(miss.Factor) + " too few"
	default:
		return units.Ratio(miss.Factor) + " too many"
	}
}
