package tune

import (
	"strings"
	"testing"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/plantest"
)

func TestAScriptOffersThePlanAdviceOnOneLine(t *testing.T) {
	c := candidate{isPlannerSetting: true, fix: &advice.Fix{Settings: map[string]string{"enable_nestloop": "off"}}}
	if strings.Contains(c.script(), "advice") {
		t.Errorf("without advice, the script is:\n%s", c.script())
	}
	c.planAdvice = adviceOf(plantest.Parse(t, `[{"Plan": {"Node Type": "Result"}, "Generated Plan Advice": "JOIN_ORDER(a\n  \"b's\")\nHASH_JOIN(a)"}]`))
	const want = "\n--   SET LOCAL pg_plan_advice.advice = 'JOIN_ORDER(a \"b''s\") HASH_JOIN(a)';\n-- the query\n"
	if !strings.Contains(c.script(), want) {
		t.Errorf("no %q in:\n%s", want, c.script())
	}
}
