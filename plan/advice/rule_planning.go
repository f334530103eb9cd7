package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

var planningRule = &Rule{
	Name: "planning", Topic: resources, checkPlan: slowPlanning, overhead: true,
	When: "Planning takes longer than execution, and at least 1 s (20 ms with 500 partitions or 8 joins)",
}

// slowPlanning finds a query that takes longer to plan than to run. A busy machine can stall
// any planner, so a short time counts only where the plan shows a reason for it.
func slowPlanning(r *review) []Finding {
	ms, execution := r.Plan.PlanningMS().Value, r.Plan.ExecutionMS()
	if !execution.Known || ms < max(leastExplainedMS, execution.Value) {
		return nil
	}
	leaves, joins := float64(len(r.Partitions.Leaves)), 0
	for _, n := range r.Plan.Nodes {
		if n.IsJoin() {
			joins++
		} else if n.IsAppend() {
			leaves += n.Fields.Number("Subplans Removed").Value
		}
	}
	message := fmt.Sprintf("Planning takes %s, and running takes %s. ", units.MS(ms), units.MS(execution.Value))
	switch {
	case leaves >= manyLeaves:
		message += fmt.Sprintf("The planner considers %s partitions; a constant for the partition key lets it skip most of them. ", units.Count(leaves))
	case joins >= manyJoins:
		message += fmt.Sprintf("The planner compares the possible orders of %s joins; with a lower join_collapse_limit it tries fewer. ", units.Count(joins))
	case ms < leastPlanningMS:
		return nil
	}
	return []Finding{{
		Title: "Planning takes longer than running", Node: r.Plan.Root, Stake: plan.Work{MS: ms},
		Message: message + "A prepared statement can reuse its plan. The first query on a connection is also slower, because it loads the catalog.",
	}}
}
