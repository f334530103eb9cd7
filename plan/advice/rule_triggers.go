package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

const triggersName = "triggers"

var triggersRule = &Rule{
	Name: triggersName, inSchema: true, Topic: missingIndex, checkPlan: slowTriggers, overhead: true,
	When: "Triggers take half of the time, and at least 100 ms (10 ms if a foreign key has no index)",
	Fix:  "An index on the referencing columns",
}

// slowTriggers finds a write that spends most of its time in triggers, and names the slowest.
func slowTriggers(r *review) []Finding {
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
		byName[name] = t
		all += ms
		if t.ms > slowest.ms {
			slowest = t
		}
	}
	var unindexed []catalog.ForeignKey
	for _, key := range r.Server.ForeignKeys {
		// The triggers on the referencing table only check that a row exists, by its primary key.
		t := byName[key.Name]
		isSlow := t.ms >= max(slowTriggerMS*t.calls, leastShare*slowest.ms)
		if !key.Indexed && isSlow && firedOn(r, key) {
			unindexed = append(unindexed, key)
		}
	}
	execution := elapsedMS(r.Plan)
	if all < max(leastUnindexedKeyMS, mostOfTheTime*execution) || all < leastTriggerMS && unindexed == nil {
		return nil
	}
	f := Finding{Title: "Triggers take most of the time", Node: r.Plan.Root, Stake: plan.Work{MS: all}}
	f.Message = fmt.Sprintf("Triggers take %s, out of %s for the whole statement. The slowest is %s, with %s in %s.",
		units.MS(all), units.MS(max(all, execution)), slowest.name, units.MS(slowest.ms), units.Plural(slowest.calls, "call"))
	mayBeForeignKey := slowest.constraint && r.Server.ForeignKeys == nil && !isInsert(r)
	switch {
	case unindexed != nil:
		indexForeignKeys(&f, unindexed)
	case mayBeForeignKey && slowest.ms >= slowTriggerMS*slowest.calls:
		f.Message += " A foreign key without an index is the likely cause: each call then reads the whole referencing table. " +
			"Index the columns that this query shows: SELECT conrelid::regclass, pg_get_constraintdef(oid) FROM pg_constraint WHERE conname = " +
			sqltext.Quote(slowest.name)
	case r.Plan.Inside.Statements == nil:
		f.Message += " The plan does not show what a trigger runs; auto_explain.log_nested_statements does."
	}
	return []Finding{f}
}

// firedOn reports whether a foreign key's trigger ran for the table that it refers to, or for a partition of that.
func firedOn(r *review, key catalog.ForeignKey) bool {
	return !isInsert(r) && slices.ContainsFunc(r.Plan.Fields.Items("Triggers"), func(trigger plan.Field) bool {
		return trigger.Items.Text("Constraint Name") == key.Name && !strings.HasPrefix(trigger.Items.Text("Trigger Name"), "RI_ConstraintTrigger_c_")
	})
}

func isInsert(r *review) bool { return r.Plan.Root.Fields.Text("Operation") == "Insert" }

// TriggersTakeMostBuffers reports whether a write's triggers took many buffers, and more than the write itself.
func TriggersTakeMostBuffers(p *plan.Plan) bool {
	return p.Inside.TriggerBlocks >= max(leastBlocks, p.Root.Buffers.Shared())
}

// UnindexedKeys returns the finding for those of a DELETE's foreign keys that have no index. It needs no times.
// Unless the tables are expected to grow, a key on a small table does not count.
func UnindexedKeys(p *plan.Plan, keys []catalog.ForeignKey, growing bool) (Finding, bool) {
	f := Finding{Rule: triggersName, Node: p.Root}
	if growing {
		f.Message = "This shows what happens if the referencing table grows."
	} else if TriggersTakeMostBuffers(p) {
		f.Message = fmt.Sprintf("Triggers take %s of the %s.", units.Count(p.Inside.TriggerBlocks), units.Plural(p.Total.Buffers.Shared(), "buffer"))
	}
	keys = lists.Filter(keys, func(key catalog.ForeignKey) bool {
		return key.IndexedColumns == 0 && (growing || key.UnindexedRows >= leastRows)
	})
	if len(keys) == 0 {
		return Finding{}, false
	}
	indexForeignKeys(&f, keys)
	f.Message, f.Fix = strings.TrimSpace(f.Message), IndexesFix(f.Fix.Indexes...)
	f.Fix.Certainty = likely
	return f, true
}

func indexForeignKeys(f *Finding, keys []catalog.ForeignKey) {
	f.Fix = &Fix{}
	for _, key := range keys {
		f.Fix.Indexes = append(f.Fix.Indexes, named(key.Index()))
		f.Message += fmt.Sprintf(" No index can search by %[2]s for the foreign key %[1]s. So for each row of %[3]s that is deleted, or whose key changes, PostgreSQL reads all of %[4]s.",
			key.Name, units.List(key.Columns, 4), key.References.Name, key.Table.Name)
	}
	f.Table = keys[0].Table.Name
	f.Title = "The foreign key on " + f.Table + "." + strings.Join(keys[0].Columns, ", ") + " needs an index"
}
