package tune

import (
	"context"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
)

const (
	planAdviceSince   = 19
	planAdviceSetting = "pg_plan_advice.advice"
)

// findPlanAdvice asks the source for the pg_plan_advice that gives a planner setting's plan without the setting. The query is not run.
func (s *search) findPlanAdvice(ctx context.Context, c *candidate) error {
	if s.source.Origin.Version < planAdviceSince || !c.helps() {
		return nil
	}
	asking := s.request
	asking.PlanAdvice = true
	plans, err := planUnder(ctx, s.source, asking, c.fix.Settings)
	advice := ""
	if err == nil {
		advice = adviceOf(plans[0])
		// Advice has no say in sorts and aggregates, so the planner must confirm that it leads to the plan that was measured.
		plans, err = planUnder(ctx, s.source, s.request, map[string]string{planAdviceSetting: advice})
	}
	if db.IsFatal(ctx, err) {
		return err
	}
	// A server that has not loaded the module refuses the option.
	if err == nil && shapeOf(plans[0]) == shapeOf(c.after.Plan) {
		c.planAdvice = advice
	}
	return nil
}

// adviceOf returns the advice that the server generated for a plan, on one line.
func adviceOf(p *plan.Plan) string {
	return strings.Join(strings.Fields(p.Fields.Text(plan.GeneratedAdvice)), " ")
}

// planAdviceComment offers the advice in a script, or is "" if there is none.
func (c *candidate) planAdviceComment() string {
	if c.planAdvice == "" {
		return ""
	}
	return "\n-- With pg_plan_advice, you can use this line instead of the setting, and get the same plan:\n" +
		"--   SET LOCAL " + planAdviceSetting + " = " + units.Printable(sqltext.Quote(c.planAdvice)) + ";"
}
