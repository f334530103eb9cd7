package advice

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/internal/flow"
)

// A discardKind is a way in which a node above a scan discards its rows.
type discardKind int

const (
	inJoin       discardKind = iota // they find no partner
	atLimit                         // they are sorted, and LIMIT wants only the first
	atExtreme                       // min() or max() wants one
	inGroup                         // only the first few of each group are wanted
	asDuplicates                    // DISTINCT wants each value once
	inFilter                        // a subquery's reader discards them
)

// A discard is one place where rows are discarded.
type discard struct {
	kind    discardKind
	at      *plan.Node
	from    *plan.Node // the input that the rows came by
	in, out float64
	// fence is the nearest grouping or window below, which keeps conditions from reaching the scan.
	fence *plan.Node
	joins []*plan.Node // the joins that the rows have already passed
}

func (d discard) kept() float64 { return min(1, max(d.out, 0.5)/max(1, d.in)) }

// A discardList has the places where rows are discarded on their way up the plan, the lowest first.
type discardList []discard

// kept returns the part of the rows that the query turns out to need.
func (list discardList) kept() float64 {
	kept := 1.0
	for _, d := range list {
		kept *= d.kept()
	}
	return kept
}

// discardsAboveScan follows the rows that a group's scans give.
func discardsAboveScan(r *review, g *scanGroup) discardList {
	above := r.discardsAbove(g.top)
	// Under a Merge Append, each leaf may have a Sort of its own.
	sort := g.costliest.Parent
	if g.top == g.costliest || !isSort(sort) || limitAbove(g.top) == nil {
		return above
	}
	return slices.Insert(above, 0, discard{kind: atLimit, at: sort, from: g.costliest, in: g.rows, out: rowsWanted(r, g.top)})
}

// discardsAbove follows a node's rows to the top of their plan or subplan, or to where all that is left of them is needed.
func (r *review) discardsAbove(from *plan.Node) (discards discardList) {
	remaining := r.counts.Rows(from)
	var fence *plan.Node
	var joins []*plan.Node
	for n := from; n.Parent != nil && !n.IsSubplan(); n = n.Parent {
		at := n.Parent
		d := discard{at: at, from: n, in: remaining, out: r.counts.Rows(at), fence: fence, joins: slices.Clip(joins)}
		switch {
		case isSort(at) && isCutShort(r, at):
			d.kind, d.out = atLimit, rowsWanted(r, at)
			return append(discards, d)
		case keepsRows(at):
			continue
		case at.Type == "Materialize" || at.IsAppend():
			remaining = max(remaining, d.out)
			continue
		case at.IsJoin() && len(at.Inputs()) == 2:
			d.kind, d.out = inJoin, survivors(r, at, n, remaining)
			joins = append(joins, at)
		case at.Type == "Subquery Scan" && at.Fields.Text("Filter") != "":
			d.kind = inFilter
			if picksByRank(r, at, n) {
				d.kind = inGroup
			}
		case at.Type == "Subquery Scan":
			continue
		case at.Type == "WindowAgg":
			fence = at
			if at.Fields.Text("Run Condition") == "" {
				continue
			}
			d.kind = inGroup
		case isGrouping(at):
			kind, discardsSome, computes := groupingDiscards(r, at)
			if computes {
				fence = at
			}
			if !discardsSome {
				remaining = d.out
				continue
			}
			d.kind = kind
		default:
			return discards
		}
		discards = append(discards, d)
		remaining = r.counts.Rows(at)
	}
	return discards
}

// hasGroupKey reports whether a node makes a row for each group, and not one for all its input.
func hasGroupKey(n *plan.Node) bool {
	_, grouped := n.Fields.Get("Group Key")
	return grouped
}

func isGrouping(n *plan.Node) bool {
	return n.Type == "Aggregate" || n.Type == "Group" || n.Type == "Unique"
}

// keepsRows reports whether a node hands on every row that it is given, as far as it is asked for them.
func keepsRows(n *plan.Node) bool {
	// The leader repeats a worker's grouping, and the rows count as discarded there.
	inWorker := n.Fields.Text("Partial Mode") == "Partial" || n.Parallel && n.Type == "Unique"
	passes := n.IsGather() || slices.Contains([]string{"Hash", "Memoize", "Result", "LockRows"}, n.Type)
	return isSort(n) || inWorker || passes
}

// limitAbove returns the Limit that stops a node once it has enough, or nil.
func limitAbove(n *plan.Node) *plan.Node {
	for ; n.Parent != nil && !n.IsSubplan(); n = n.Parent {
		above := n.Parent
		switch {
		case above.Type == "Limit":
			return above
		case slices.Contains([]string{"Sort", "Hash", "Merge Join", "WindowAgg"}, above.Type):
			return nil
		case above.IsJoin() && above.Inputs()[0] != n:
			return nil
		case above.Type == "Aggregate" && above.Fields.Text("Strategy") != "Sorted":
			return nil
		}
	}
	return nil
}

// limitOfWalk is limitAbove for a scan that gives its rows in order, as either side of a Merge Join does.
func limitOfWalk(n *plan.Node) *plan.Node {
	parentKeepsOrder := func() bool {
		return n.Parent.Type == "Merge Join" || n.Parent.Type == "Nested Loop" && n.Relationship == "Outer"
	}
	for n.Parent != nil && !n.IsSubplan() && parentKeepsOrder() {
		n = n.Parent
	}
	return limitAbove(n)
}

// isCutShort reports whether a Limit takes a known number of a sort's rows. If they are grouped on the way, only a serial run shows how many.
func isCutShort(r *review, sort *plan.Node) bool {
	limit := limitAbove(sort)
	for n := sort; limit != nil && n != limit; n = n.Parent {
		if isGrouping(n) && (sort.Parallel || !r.Plan.Analyzed) {
			return false
		}
	}
	return limit != nil
}

// rowsWanted returns the rows that a Limit takes from a node below it. Parallel workers sort more than that.
func rowsWanted(r *review, n *plan.Node) float64 {
	if !r.Plan.Analyzed {
		return min(r.counts.Rows(n), r.counts.Rows(limitAbove(n)))
	}
	for n.Parallel {
		n = n.Parent
	}
	return r.counts.Rows(n)
}

// otherSide returns the input of a join that n is not.
func otherSide(join, n *plan.Node) *plan.Node {
	inputs := join.Inputs()
	if inputs[0] == n {
		return inputs[1]
	}
	return inputs[0]
}

// survivors returns how many of the rows from one side a join has a use for.
func survivors(r *review, join, side *plan.Node, rows float64) float64 {
	needsEveryRow := []string{"Full", "Right", "Right Anti"}
	if join.Inputs()[0] == side {
		needsEveryRow = []string{"Full", "Left", "Anti"}
	}
	switch kind := join.JoinType(); {
	case slices.Contains(needsEveryRow, kind):
		return rows
	case kind == "Anti" || kind == "Right Anti":
		return min(rows, r.distinctRows(otherSide(join, side)))
	default:
		return min(rows, r.counts.Rows(join)+join.Fields.Number("Rows Removed by Filter").Value*join.Actual.Loops)
	}
}

// distinctRows is the rows of a join's input, without the repeats of a rescan or of a hash that each process builds.
func (r *review) distinctRows(n *plan.Node) float64 {
	rows := r.counts.Rows(n)
	switch {
	case n.Type == "Materialize" && len(n.Inputs()) == 1:
		return min(rows, r.counts.Rows(n.Inputs()[0]))
	case n.Type != "Hash" || !n.Parallel || flow.IsShared(n):
		return rows
	case r.Plan.Analyzed:
		return n.Actual.Rows
	default:
		return rows / flow.Processes(n)
	}
}
