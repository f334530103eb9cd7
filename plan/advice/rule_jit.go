package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/units"
)

var jitRule = &Rule{
	Name: "jit", Topic: resources, checkPlan: slowJIT, overhead: true,
	When: "JIT compilation takes at least 20 ms and half of the execution time, and no `enable_` setting caused it",
	Fix:  "`jit = off`",
}

// slowJIT finds a query that spends most of its time being compiled.
func slowJIT(r *review) []Finding {
	jit, execution := r.Plan.Fields.Items("JIT"), elapsedMS(r.Plan)
	if jit == nil {
		return nil
	}
	// The total is summed over processes that compile side by side.
	ms := min(execution, jit.Items("Timing").Number("Total").Value/r.Plan.Processes())
	// A penalty has the query compiled, which it would not be without the setting.
	if ms < max(leastCompilingMS, mostOfTheTime*execution) || slices.ContainsFunc(r.Plan.Nodes, flow.IsPenalized) {
		return nil
	}
	return []Finding{{
		Title: "JIT compilation takes most of the time", Node: r.Plan.Root, Stake: plan.Work{MS: ms},
		Fix: &Fix{Settings: map[string]string{"jit": "off"}},
		Message: fmt.Sprintf("Compiling %s takes %s, out of %s for the whole query. The server compiles when the estimated cost "+
			"is above jit_above_cost. Turn JIT off for this query, or raise that limit.",
			units.Plural(jit.Number("Functions").Value, "function"), units.MS(ms), units.MS(execution)),
	}}
}
