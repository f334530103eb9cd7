package tune

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A plannerSetting is one setting that may lead the planner to a plan that it rejected.
type plannerSetting struct {
	name, value string
	// nodeWords has the words of which a node's title must hold one, for the setting to be able to matter.
	nodeWords []string
}

const pageCost = "random_page_cost"

var (
	joins   = []string{"Nested Loop", "Join"}
	lookUps = []string{"Seq Scan", "Bitmap Heap Scan"}
	// A plan is named for the first setting that gives it. So the settings that describe the server come before those that turn a plan type off.
	plannerSettings = []plannerSetting{
		{pageCost, "1.1", lookUps},
		{"join_collapse_limit", "16", joins},
		{"enable_partitionwise_join", "on", []string{"Append"}},
		{"enable_partitionwise_aggregate", "on", []string{"Append"}},
		{"min_eager_agg_group_size", "0", []string{"Aggregate"}},
		{"enable_seqscan", "off", []string{"Seq Scan"}},
		{"enable_indexscan", "off", []string{"Index Scan", "Index Only Scan"}},
		{"enable_bitmapscan", "off", []string{"Bitmap Heap Scan"}},
		{"enable_nestloop", "off", []string{"Nested Loop"}},
		{"enable_hashjoin", "off", []string{"Hash"}},
		{"enable_mergejoin", "off", []string{"Merge"}},
		{"enable_memoize", "off", []string{"Memoize"}},
		{"enable_material", "off", []string{"Materialize"}},
		{"enable_hashagg", "off", []string{"HashAggregate"}},
		{"enable_eager_aggregate", "off", []string{"Partial "}},
		{"enable_incremental_sort", "off", []string{"Incremental Sort"}},
		{"enable_sort", "off", []string{"Sort"}},
	}
)

// settingSince has the first version with each setting that a supported server may lack.
var settingSince = map[string]int{"enable_memoize": 14, "enable_eager_aggregate": 19, "min_eager_agg_group_size": 19}

// disabledCost is what servers before 18 add for a node that is turned off but cannot be avoided.
const disabledCost = 1e10

// hasDisabledCost reports whether a plan's cost would start JIT for no good reason.
func hasDisabledCost(p *plan.Plan) bool {
	return slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool { return n.Estimate.TotalCost >= disabledCost })
}

func (setting plannerSetting) mayChange(p *plan.Plan) bool {
	return slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool {
		title := n.Title()
		return slices.ContainsFunc(setting.nodeWords, func(word string) bool { return strings.Contains(title, word) })
	})
}

// shapeOf is the same for two plans that do the same things in the same order.
func shapeOf(p *plan.Plan) string {
	var shape strings.Builder
	for _, n := range p.Nodes {
		fmt.Fprintln(&shape, n.Title(), n.Relation, n.Alias, n.Index, len(n.Children))
	}
	return shape.String()
}

// planUnder returns the plan that the request would have with some settings. The query is not run.
func planUnder(ctx context.Context, site *engine.Site, r request.Request, settings map[string]string) (engine.Explained, error) {
	// Even a plain EXPLAIN sets JIT up, if the cost is high.
	r = r.Under(settings).Under(map[string]string{"jit": "off"})
	r.NoAnalyze = true
	j, err := site.Bind(ctx, r)
	if err != nil {
		return nil, err
	}
	return j.Explain(ctx)
}

// tryPlannerSettings runs each other plan that a single planner setting leads to. A setting is offered only if no other fix does about as well.
func (s *search) tryPlannerSettings(ctx context.Context) error {
	if !s.searchesPlan() || len(s.deadRows()) > 0 {
		return nil
	}
	p := s.runOf(s.asItStands()).Plan
	healthy := len(s.diagnosed.Findings) == 0
	if healthy && !hasMisestimate(p) || s.outgainsAnySetting() {
		return nil
	}
	seen := map[string]bool{shapeOf(p): true}
	for _, setting := range plannerSettings {
		_, set := s.request.Settings[setting.name]
		exists := s.source.Origin.Version >= settingSince[setting.name]
		applies := exists && !set && setting.mayChange(p)
		if !applies || !s.isWorthTrying(true) {
			continue
		}
		c := &candidate{fix: &advice.Fix{Settings: map[string]string{setting.name: setting.value}}, isPlannerSetting: true}
		other, err := s.planWith(ctx, c)
		if db.IsFatal(ctx, err) {
			return err
		}
		// A twin on an older version may lack the setting.
		if err != nil || seen[shapeOf(other)] {
			continue
		}
		seen[shapeOf(other)] = true
		if hasDisabledCost(other) {
			c.fix.Settings["jit"] = "off"
		}
		if healthy {
			c.neededGain = leastUnaskedIndexGain
		}
		if err := s.tryGuesses(ctx, c); err != nil {
			return err
		}
	}
	return s.replaceSetting(ctx)
}

// outgainsAnySetting reports whether the best fix would be chosen even over a setting that left next to no work.
func (s *search) outgainsAnySetting() bool {
	best := s.bestMeasured()
	if best == nil || best.hurts() {
		return false
	}
	before, after := best.blocks()
	return best.isQuick() && after.Value < leastSavedBlocks && best.gain().factor >= math.Sqrt(before.Value/fewBlocks)
}

// replaceSetting looks for the statistics or the index that make the planner choose the best setting's plan by itself. Every rewrite has been tried already.
func (s *search) replaceSetting(ctx context.Context) error {
	winner := cheapest(lists.Filter(s.all, func(c *candidate) bool { return c.isPlannerSetting && c.helps() }))
	best := s.bestMeasured()
	if winner == nil || best != nil && best.gain().factor*leastGain >= winner.gain().factor {
		return nil
	}
	// The planner's own figures for that plan show the scans that it believes to be costly, which the measured ones do not.
	var believed *engine.Run
	err := s.onSite(ctx, func(site *engine.Site) error {
		r := s.request.Under(winner.fix.Settings)
		plans, err := planUnder(ctx, site, r, nil)
		if err == nil {
			believed, err = site.Unbound(r).Finish(ctx, plans)
		}
		return err
	})
	if err != nil {
		return s.warnAndGoOn(ctx, "A planner setting gave a different plan, but hotleaf could not examine that plan further", err)
	}
	base := s.asItStands()
	if err := s.gatherStatistics(ctx, base); err != nil {
		return err
	}
	for _, run := range []*engine.Run{believed, winner.after} {
		if err := s.tryIndexesFor(ctx, base, run); err != nil {
			return err
		}
	}
	return nil
}

// explainSetting says what it means that a plan which the planner rejected does better.
func (s *search) explainSetting(c *candidate) string {
	if !c.helps() {
		return ""
	}
	if _, priced := c.fix.Settings[pageCost]; priced {
		return "This result shows that " + pageCost + " makes random reads look too expensive for this query. " +
			"If the data is mostly cached or on SSD, a lower value may suit the whole database. Test other queries with that value first."
	}
	for name, value := range c.fix.Settings {
		if value != "off" {
			return "The planner does not consider this plan unless " + name + " allows it, because considering such plans makes planning slower."
		}
	}
	cause := "The planner underestimates the cost of the plan that it chose"
	if source := worstMisestimate(s.baseline.Plan); source != "" {
		cause = "The original plan has a misestimate: " + source
	}
	own, rejected := s.baseline.Plan.Root.Estimate.TotalCost, trueCost(c.after.Plan)
	if rejected > own {
		cause += ". So the planner expected the faster plan to cost " + units.Ratio(rejected/own) + " as much as the one that it chose"
	}
	return cause + ". Use this setting only in this query's transaction, because other queries need this plan type."
}

// worstMisestimate names what the planner got most wrong in a plan that ran, or returns "".
func worstMisestimate(p *plan.Plan) string {
	const largeError = 10
	worst, words := float64(largeError), ""
	for _, n := range p.Nodes {
		if !n.Actual.Known || n.NeverExecuted() {
			continue
		}
		if factor := ratio(n.Actual.Rows, n.Estimate.Rows); factor > worst*leastGain {
			worst = factor
			words = fmt.Sprintf("the planner expected %s of %s and got %s", units.Plural(n.Estimate.Rows, "row"), n, units.Count(n.Actual.Rows))
		}
		walksForLimit := n.Index != "" && n.Parent != nil && n.Parent.Type == "Limit"
		if passed := n.RowsRemoved(); walksForLimit && words == "" && passed > largeError*max(1, n.Rows().Value) {
			words = fmt.Sprintf("the planner expected %s to find matching rows early, but that scan first had to discard %s rows", n, units.Count(passed))
		}
	}
	return words
}
