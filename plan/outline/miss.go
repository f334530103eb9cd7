package outline

import (
	"math"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/internal/flow"
)

// A Miss is an estimate of rows that is ten times off or more. Its zero value is an estimate that holds.
type Miss struct {
	Factor float64 // how many times off
	Low    bool    // the planner expected too few
	Starts bool    // no input explains it
}

const leastMiss = 10

// MissOf compares a node's rows with the estimate.
func MissOf(n *plan.Node) Miss {
	miss := offBy(n)
	if miss.Factor < leastMiss || !miss.Low && mayGiveFewer(n) {
		return Miss{}
	}
	// An input explains it if it has the greater part of the factor.
	explains := func(input *plan.Node) bool {
		other := offBy(input)
		return other.Low == miss.Low && other.Factor >= math.Sqrt(miss.Factor)
	}
	// A bitmap's index and its table are one scan, and the table's node speaks for both.
	ofItsTable := n.TableScan() != n && explains(n.Parent)
	miss.Starts = n.IsScan() || !ofItsTable && !slices.ContainsFunc(sources(n), explains)
	return miss
}

func offBy(n *plan.Node) Miss {
	// These combine bitmaps, and always report 0 rows.
	combines := n.Type == "BitmapAnd" || n.Type == "BitmapOr"
	// A write without RETURNING gives no rows. Before PostgreSQL 14, its estimate was of the rows that it changes.
	onlyWrites := n.Type == "ModifyTable" && n.Actual.Rows == 0
	isComparable := n.Estimate.Known && n.Actual.Known && !n.NeverExecuted()
	if !isComparable || combines || onlyWrites {
		return Miss{}
	}
	// The planner never expects less than one row.
	expected, actual := max(1, n.Estimate.Rows), max(1, n.Actual.Rows)
	return Miss{Factor: max(actual/expected, expected/actual), Low: actual > expected}
}

// mayGiveFewer reports whether n can give far fewer rows than a correct estimate says. It may be stopped early,
// or be an Append whose estimate is only the one row that the planner assumes for each of its members.
func mayGiveFewer(n *plan.Node) bool {
	return flow.MayStopEarly(n) || n.IsAppend() && n.Estimate.Rows <= float64(len(n.Children))
}

// sources returns the nodes whose rows n is made of.
func sources(n *plan.Node) []*plan.Node {
	if n.Type != "CTE Scan" {
		return n.Inputs()
	}
	name := "CTE " + n.Fields.Text("CTE Name")
	for owner := n; owner != nil; owner = owner.Parent {
		at := slices.IndexFunc(owner.Children, func(child *plan.Node) bool { return child.SubplanName == name })
		if at >= 0 {
			return owner.Children[at : at+1]
		}
	}
	return nil
}
