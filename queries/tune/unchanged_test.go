package tune

import (
	"fmt"
	"testing"
	"time"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/trial"
)

func parsedRun(t *testing.T, text string) *engine.Run {
	t.Helper()
	plans, err := parse.JSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	run := engine.FromPlan("", plans[0])
	run.Request = &request.Request{Timeout: time.Second}
	return run
}

// scanTaking writes a plan that reads 100 buffers, with further members for its node and for the plan.
func scanTaking(ms int, node, beside string) string {
	return fmt.Sprintf(`[{"Plan": {"Node Type": "Seq Scan", "Relation Name": "t", "Actual Rows": 1, "Actual Loops": 1, "Shared Hit Blocks": 100%s},
		"Execution Time": %d%s}]`, node, ms, beside)
}

func TestTimeDecidesOnlyWhereTheWorkChanged(t *testing.T) {
	s := &search{database: &trial.Database{}}
	const jit, trigger = `, "JIT": {"Functions": 2, "Options": {"Optimization": false}}`, `, "Triggers": [{"Trigger Name": "fk", "Time": %d, "Calls": 1}]`
	for why, c := range map[string]struct {
		before, after string
		decides       bool
	}{
		"the same plan":          {scanTaking(90, "", ""), scanTaking(9, "", ""), false},
		"other estimates":        {scanTaking(90, `, "Plan Rows": 1`, ""), scanTaking(9, `, "Plan Rows": 50`, ""), false},
		"a trigger as it was":    {scanTaking(90, "", fmt.Sprintf(trigger, 8)), scanTaking(9, "", fmt.Sprintf(trigger, 5)), false},
		"a trigger that is fast": {scanTaking(90, "", fmt.Sprintf(trigger, 80)), scanTaking(9, "", fmt.Sprintf(trigger, 1)), true},
		"another filter":         {scanTaking(90, `, "Filter": "f(a)"`, ""), scanTaking(9, `, "Filter": "a"`, ""), true},
		"no more JIT":            {scanTaking(90, "", jit), scanTaking(9, "", ""), true},
		"an exact bitmap":        {scanTaking(90, `, "Lossy Heap Blocks": 70`, ""), scanTaking(9, `, "Lossy Heap Blocks": 0`, ""), true},
	} {
		tried := &candidate{fix: &advice.Fix{}, before: parsedRun(t, c.before), after: parsedRun(t, c.after)}
		if got := s.timeMayDecide(tried); got != c.decides {
			t.Errorf("%s: time decides: %t", why, got)
		}
	}
}

func TestFinishingInTimeWithTheSamePlanIsNoGainOfAnIndex(t *testing.T) {
	stopped := parsedRun(t, `[{"Plan": {"Node Type": "Seq Scan", "Relation Name": "t"}}]`)
	for statement, helps := range map[string]bool{"CREATE INDEX i ON t (a)": false, "ANALYZE t": false, "VACUUM t": true} {
		c := &candidate{fix: &advice.Fix{Statements: []string{statement}}, before: stopped, after: parsedRun(t, scanTaking(500, "", ""))}
		if c.helps() != helps {
			t.Errorf("%s gains %v", statement, c.gain())
		}
	}
}

func TestAFixThatEndsJustInsideTheTimeoutIsJudgedByCost(t *testing.T) {
	stopped := parsedRun(t, `[{"Plan": {"Node Type": "Seq Scan", "Relation Name": "t", "Startup Cost": 0, "Total Cost": 13400, "Plan Rows": 1}}]`)
	indexed := func(ms, cost int) *candidate {
		node := fmt.Sprintf(`, "Index Name": "i", "Startup Cost": 0, "Total Cost": %d, "Plan Rows": 1`, cost)
		return &candidate{fix: &advice.Fix{}, state: measured, before: stopped, after: parsedRun(t, scanTaking(ms, node, ""))}
	}
	cheap, asDear, quick := indexed(900, 100), indexed(900, 13000), indexed(100, 5000)
	if cheap.gain() != (gain{134, ofCost}) || asDear.helps() {
		t.Errorf("they gain %v and %v", cheap.gain(), asDear.gain())
	}
	if choose([]*candidate{cheap, quick}) != quick {
		t.Error("an estimate won over a fix that was measured to be quicker")
	}
}
