package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// slowJIT finds a query that spends most of its time being compiled.
func slowJIT(r *review) []Finding {
	const leastCompilingMS, leastOwnShare = 20, 0.5
	jit, execution := r.Plan.Fields.Items("JIT"), r.Plan.ExecutionMS().Value
	// The total is summed over processes that compile side by side.
	processes := 1.0
	if jit != nil {
		for _, n := range r.Plan.Nodes {
			if n.IsGather() {
				processes += n.Fields.Number("Workers Launched").Value
			}
		}
	}
	ms := min(execution, jit.Items("Timing").Number("Total").Value/processes)
	if ms < max(leastCompilingMS, leastOwnShare*execution) {
		return nil
	}
	return []Finding{{
		Rule: "jit", Title: "JIT compilation takes most of the time", Node: r.Plan.Root, Stake: plan.Work{MS: ms},
		Fix: &Fix{Settings: map[string]string{"jit": "off"}},
		Message: fmt.Sprintf("Compiling %s takes %s of the %s that the query runs. The server compiles when the estimated cost "+
			"passes jit_above_cost. Turn it off for this query, or raise that limit.",
			units.Plural(jit.Number("Functions").Value, "function"), units.MS(ms), units.MS(execution)),
	}}
}
