package engine

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse"
)

// Explained is what one EXPLAIN gave: a plan, or one for each statement that rules make of the query.
type Explained []*plan.Plan

func readPlans(raw []byte) (Explained, error) {
	if !bytes.ContainsRune(raw, '{') {
		return nil, errors.New("a rule (CREATE RULE) replaces the statement with an action that has no plan, so there is nothing to explain")
	}
	plans, err := parse.JSON(raw)
	if err != nil {
		return nil, fmt.Errorf("cannot read the server's plan: %w", err)
	}
	return plans, nil
}

func (plans Explained) total(of func(*plan.Plan) plan.Figure) (sum float64) {
	for _, p := range plans {
		sum += of(p).Value
	}
	return sum
}

func (plans Explained) executionMS() float64 { return plans.total((*plan.Plan).ExecutionMS) }
func (plans Explained) planningMS() float64  { return plans.total((*plan.Plan).PlanningMS) }

func median(runs []Explained) Explained {
	slices.SortFunc(runs, func(a, b Explained) int { return cmp.Compare(a.executionMS(), b.executionMS()) })
	return runs[(len(runs)-1)/2]
}

// join combines the runs of a statement that rules turn into several: the first run gets the others as its Further.
func join(runs []*Run) *Run {
	if len(runs) == 1 {
		return runs[0]
	}
	for i, run := range runs {
		part := fmt.Sprintf("plan %d of %d", i+1, len(runs))
		run.Title, run.Conditions = joinHeading(run.Title, part), joinHeading(run.Conditions, part)
		run.Notices = append(run.Notices, "Rules (CREATE RULE) turn the query into several statements, and this is "+part+". The history lists each plan.")
	}
	runs[0].Further = runs[1:]
	return runs[0]
}
