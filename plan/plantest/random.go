package plantest

import (
	"flag"
	"fmt"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
)

// Check tries a property on the same cases in every run, unless -rapid.seed picks others.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		_ = flag.Set("rapid.seed", "1") // rapid declares both flags, and the values are valid
	}
	_ = flag.Set("rapid.nofailfile", "true")
	rapid.Check(t, property)
}

// Damaged draws a plan whose figures and references contradict each other freely.
func Damaged(t *rapid.T) *plan.Plan { return plan.New(damagedNode(t, 0), nil, nil) }

func damagedNode(t *rapid.T, depth int) *plan.Node {
	n := &plan.Node{}
	set := func(key string, values ...string) {
		if value := rapid.SampledFrom(values).Draw(t, key); value != "" {
			n.Set(plan.Field{Key: key, Value: value})
		}
	}
	set("Node Type", "Append", "Seq Scan", "CTE Scan", "Gather", "Nested Loop", "ModifyTable", "Bitmap Heap Scan", "Sort")
	set("Parent Relationship", "Member", "Outer", "", "InitPlan", "SubPlan")
	set("Subplan Name", "", "CTE a", "CTE b", "InitPlan 1 (returns $0)", "InitPlan 2", "SubPlan 3")
	set("CTE Name", "a", "b", "")
	set("Filter", "", "(x = $0)", "(SubPlan 3)", "((InitPlan 2).col1 AND (SubPlan 3))")
	if number := rapid.IntRange(0, 9).Draw(t, "table"); number > 0 && n.Type != "Append" {
		n.Relation, n.Alias = fmt.Sprint("t_p", number), fmt.Sprint("t_", number)
	}
	for _, key := range [...]string{
		"Total Cost", "Plan Rows", "Actual Total Time", "Actual Rows", "Actual Loops",
		"Shared Hit Blocks", "Shared Read Blocks", "Heap Fetches",
	} {
		set(key, strconv.Itoa(rapid.IntRange(0, 5000).Draw(t, "figure")), "1", "0", "", "-4", "NaN")
	}
	for range rapid.IntRange(0, [...]int{9, 3, 2, 0}[depth]).Draw(t, "children") {
		n.Children = append(n.Children, damagedNode(t, depth+1))
	}
	return n
}
