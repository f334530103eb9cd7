package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lists"
)

// A Rule is one kind of finding. Each is declared beside its check, and listed in Rules. docs/internals/contributing.md has an example.
type Rule struct {
	Name string // Users see it and baselines store it, so it must not change.

	// These make the rule's row in docs/reference/findings.md, and are Markdown.
	Topic     string // the heading that it is listed under
	When, Fix string

	// A check leaves a finding's Rule empty, unless the finding belongs to another rule.
	// A rule that has no function is reported only in that way. A check cannot refer to its own Rule, which
	// would be an initialization cycle, so one that needs its own name has it in a constant.

	// checkPlan looks at the whole plan.
	checkPlan func(*review) []Finding
	// checkNode looks at each node, and returns nil if that does not have this fault. A finding is kept only if its Stake matters.
	checkNode func(*review, *plan.Node) *Finding
	// checkScan looks at one table's scans, and returns nil if they do not have this fault. It must set blocksLeft,
	// since a scan gets only the finding with the cheapest good fix.
	checkScan func(*scanCase) *Finding
	// revise runs last, and may change the other rules' ranked findings.
	revise func(*review, []Finding) []Finding

	overhead         bool // Its time is spent outside the plan's nodes.
	timed            bool // Its cost may show in no count. Where the counts make little of it, it is ranked by its time.
	secondary        bool // It says what made wasted work slower, and not why there was any.
	refinement       bool // It improves a scan that has the right index. Its check decides what is worth reporting, and no other fix needs its index.
	blamesPlanner    bool // It is about a bad choice of plan, which missing statistics would explain.
	fixesExpressions bool // Its fix also corrects the estimate for a condition on an expression.
	noIndexInstead   bool // An index is no substitute for the change of the query that it asks for.
	outsideQuery     bool // The condition at fault is not in the query's text, so no rewrite can change it.
	inSchema         bool // Its cause is in the schema or in the query's text, so it holds whatever rows the tables have.
	dependsOnLoad    bool // It comes and goes with the other work on the server.
}

// The values of Rule.Topic.
const (
	missingIndex = "A missing index"
	unusedIndex  = "An index that is not used"
	queryShape   = "The query's shape"
	resources    = "Pages, memory and the server"
)

// rulesByName is filled in by init. The checks read it, so an initializer that read Rules would be a cycle.
var rulesByName = map[string]Rule{}

func init() {
	for _, rule := range Rules {
		rulesByName[rule.Name] = *rule
	}
}

// rule returns the zero Rule for a stored finding whose rule no longer exists.
func (f Finding) rule() Rule { return rulesByName[f.Rule] }

// DependsOnLoad reports whether the finding comes and goes with the other work on the server.
func (f Finding) DependsOnLoad() bool { return f.rule().dependsOnLoad }

// applyRules runs every check.
func applyRules(r *review) (findings []Finding) {
	firstOnScans := slices.IndexFunc(Rules, func(rule *Rule) bool { return rule.checkScan != nil })
	for i, rule := range Rules {
		if i == firstOnScans {
			for _, g := range r.costly {
				findings = append(findings, applyScanRules(r.caseOf(g))...)
			}
		}
		for _, f := range applyToPlan(r, rule) {
			f.Rule = cmp.Or(f.Rule, rule.Name)
			findings = append(findings, f)
		}
	}
	return findings
}

// applyToPlan runs a rule's checkPlan and checkNode.
func applyToPlan(r *review, rule *Rule) (findings []Finding) {
	if rule.checkPlan != nil {
		findings = rule.checkPlan(r)
	}
	if rule.checkNode == nil {
		return findings
	}
	for _, n := range r.Plan.Nodes {
		if f := rule.checkNode(r, n); f != nil && r.matters(&f.Stake) {
			findings = append(findings, *f)
		}
	}
	return findings
}

// applyScanRules returns the scan's finding with the cheapest good fix. If that fix is only advice in words,
// a second finding with SQL follows it, for users who cannot change the query.
func applyScanRules(c *scanCase) []Finding {
	var found []Finding
	for _, rule := range Rules {
		if rule.checkScan == nil {
			continue
		}
		if f := rule.checkScan(c); f != nil {
			f.Rule = cmp.Or(f.Rule, rule.Name)
			f.minor = f.minor || !c.matters(&f.Stake) && !f.rule().refinement
			found = append(found, *f)
		}
	}
	if found == nil {
		return nil
	}
	best := cheapest(found)
	if c.filterDiscardsMuch() && best.rewrites == nil {
		c.makeFilterSargable(&best)
	}
	withFix := slices.DeleteFunc(found, func(f Finding) bool { return f.Fix == nil })
	if best.Fix != nil || len(withFix) == 0 || best.rule().noIndexInstead {
		return []Finding{best}
	}
	return []Finding{best, cheapest(withFix)}
}

// cheapest returns the first finding whose fix does nearly as well as any. A mere symptom is returned only if no cause is known.
func cheapest(found []Finding) Finding {
	causes := lists.Filter(found, func(f Finding) bool { return f.symptomIn == nil })
	if len(causes) == 0 {
		return found[0]
	}
	least := slices.MinFunc(causes, func(a, b Finding) int { return cmp.Compare(a.blocksLeft, b.blocksLeft) }).blocksLeft
	return causes[slices.IndexFunc(causes, func(f Finding) bool { return f.blocksLeft <= leastGain*least+equalFixSlack })]
}

// ifRewriteHelps makes a plan check from scan checks whose findings are true only if a rewrite turns out to help.
// Such a finding must not take the place of the scan's other findings.
func ifRewriteHelps(checks ...func(*scanCase) *Finding) func(*review) []Finding {
	return func(r *review) (findings []Finding) {
		for _, g := range r.costly {
			for _, check := range checks {
				if f := check(r.caseOf(g)); f != nil && r.matters(&f.Stake) {
					f.needsRewrite = true
					findings = append(findings, *f)
				}
			}
		}
		return findings
	}
}
