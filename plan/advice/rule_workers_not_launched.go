package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

var workersNotLaunchedRule = &Rule{
	Name: "workers-not-launched", Topic: resources, checkNode: workersNotLaunched, secondary: true, dependsOnLoad: true,
	When: "At most half of the planned workers start",
}

// workersNotLaunched finds a Gather that got at most half of its workers.
func workersNotLaunched(r *review, n *plan.Node) *Finding {
	if !n.IsGather() || n.NeverExecuted() {
		return nil
	}
	planned, launched := n.Fields.Number("Workers Planned").Value, n.Fields.Number("Workers Launched")
	if !launched.Known || planned == 0 || launched.Value > planned/2 {
		return nil
	}
	stake := r.below(n)
	return &Finding{
		Title: "Parallel workers were not launched", Node: n, Stake: stake,
		Message: fmt.Sprintf("The plan expected %s, and got %s, for work that takes %s. "+
			"Other queries were using the remaining workers, or max_parallel_workers or max_worker_processes is too low. Both limits apply to the whole server.",
			units.Plural(planned, "worker"), units.Count(launched.Value), r.cost(&stake)),
	}
}
