package advice

import (
	"cmp"
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// slowTriggers finds a write that spends most of its time in triggers, and names the slowest.
func slowTriggers(r *review) []Finding {
	// A check that finds its row by an index takes a small part of slowCallMS.
	const leastTriggerMS, leastOwnShare, slowCallMS = 100, 0.5, 0.5
	type total struct {
		name       string
		constraint bool
		ms, calls  float64
	}
	var all float64
	var slowest total
	byName := map[string]total{} // each partition has its own copy of a trigger
	for _, trigger := range r.Plan.Fields.Items("Triggers") {
		constraint, ms := trigger.Items.Text("Constraint Name"), trigger.Items.Number("Time").Value
		name := cmp.Or(constraint, trigger.Items.Text("Trigger Name"))
		t := total{name, constraint != "", byName[name].ms + ms, byName[name].calls + trigger.Items.Number("Calls").Value}
		if byName[name], all = t, all+ms; t.ms > slowest.ms {
			slowest = t
		}
	}
	execution := r.Plan.ExecutionMS().Value
	if all < max(leastTriggerMS, leastOwnShare*execution) {
		return nil
	}
	message := fmt.Sprintf("Triggers take %s of the %s that the statement runs. The slowest is %s, with %s in %s. ",
		units.MS(all), units.MS(max(all, execution)), slowest.name, units.MS(slowest.ms), units.Plural(slowest.calls, "call"))
	if slowest.constraint && r.Plan.Root.Fields.Text("Operation") != "Insert" && slowest.ms >= slowCallMS*slowest.calls {
		message += "A foreign key without an index is the likely cause: each call then reads the whole referencing table. " +
			"Index the columns that this shows: SELECT conrelid::regclass, pg_get_constraintdef(oid) FROM pg_constraint WHERE conname = " +
			sqltext.Quote(slowest.name)
	} else {
		message += "The plan does not show what a trigger runs; auto_explain.log_nested_statements does."
	}
	return []Finding{{Rule: "triggers", Title: "Triggers take most of the time", Node: r.Plan.Root, Stake: plan.Work{MS: all}, Message: message}}
}
