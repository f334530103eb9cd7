package report

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/units"
)

// Moved says in one line how a run differs from the one before, hot leaves first.
func Moved(before, after *analysis.Analysis) string {
	var parts []string
	leaves := slices.Concat(before.Partitions.Hot, after.Partitions.Hot)
	if len(leaves) > 0 && before.Plan.HasBuffers && after.Plan.HasBuffers {
		leaf := leaves[0]
		parts = append(parts, leaf.Name()+" "+change(leafBlocks(before, leaf), leafBlocks(after, leaf), units.Count[float64]))
	}
	if was, is := before.Plan.Blocks(&before.Plan.Total.Buffers), after.Plan.Blocks(&after.Plan.Total.Buffers); was.Known && is.Known {
		parts = append(parts, "all "+change(was.Value, is.Value, units.Count[float64]))
		parts[0] = "buffers: " + strings.TrimPrefix(parts[0], "all ")
	}
	if was, is := ElapsedMS(before.Plan), ElapsedMS(after.Plan); was.Known && is.Known {
		parts = append(parts, change(was.Value, is.Value, units.MS))
	}
	was, is := before.Plan.PlanningMS(), after.Plan.PlanningMS()
	planningMatters := planningDominates(before.Plan) || planningDominates(after.Plan)
	if was.Known && is.Known && planningMatters {
		parts = append(parts, "planning "+change(was.Value, is.Value, units.MS))
	}
	if len(parts) == 0 && before.Plan.HasCosts && after.Plan.HasCosts {
		parts = append(parts, "cost "+change(plan.ByCost.Of(&before.Plan.Total), plan.ByCost.Of(&after.Plan.Total), units.Count[float64]))
	}
	return strings.Join(parts, " · ")
}

func leafBlocks(a *analysis.Analysis, like *partition.Leaf) float64 {
	for _, leaf := range a.Partitions.Leaves {
		if leaf.Relation == like.Relation {
			return float64(leaf.Work.Buffers.Shared())
		}
	}
	return 0
}

func change(was, is float64, write func(float64) string) string {
	if write(was) == write(is) {
		return "still " + write(is)
	}
	return write(was) + " → " + write(is)
}
