package advice_test

import (
	"encoding/json"
	"testing"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

// A rewrite that forces lookups is quick, but the planner thinks it very costly, and so has it compiled.
func TestARewriteThatWouldStartJITTurnsItOff(t *testing.T) {
	compiled := plantest.Parse(t, `Result  (cost=0.00..1955036.08 rows=1 width=4)
JIT:
  Functions: 20
  Options: Inlining true, Optimization true, Expressions true, Deforming true
`)
	costly := advice.Advice{}.Forecast(compiled)
	c := readCase(t, "testdata/cases/field/many_rosters.txt")
	for steps, want := range map[int]string{0: "", costly.JITSteps: "SET jit = 'off';"} {
		var known catalog.Catalog
		if err := json.Unmarshal([]byte(c.section("catalog")), &known); err != nil {
			t.Fatal(err)
		}
		for sql, forecast := range known.Server.Forecasts {
			forecast.Cost, forecast.JITSteps = costly.Cost, steps
			known.Server.Forecasts[sql] = forecast
		}
		a := analysis.OfQuery(plantest.Parse(t, c.section("plan")), known, c.section("query"))
		f := find(a, "unsearched-join")
		if f == nil || f.Fix == nil || f.Fix.Query == "" || f.Fix.SQL() != want {
			t.Errorf("with %d steps of JIT, want a rewrite with %q:%s", steps, want, describe(a))
		}
	}
	if costly.JITSteps != 3 {
		t.Errorf("the plan has %d steps of JIT, want 3", costly.JITSteps)
	}
}
