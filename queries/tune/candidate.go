package tune

import (
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samerows"
	"example.com/hotleaf/queries/trial"
)

// A state is how much is known of a candidate.
type state uint8

const (
	waiting   state = iota
	measured        // it ran
	estimated       // the planner priced it, or it ran on a copy that is unlike its source
	untried         // it cannot be measured here
	unchanged       // it leaves the plan as it is, so it was not run
	skipped         // the search ended first
	failed
)

// The kinds of fix. One with several parts joins their kinds with "+".
const (
	kindRewrite        = "rewrite"
	kindIndex          = "index"
	kindStatistics     = "statistics"
	kindVacuum         = "vacuum"
	kindSetting        = "setting"
	kindPlannerSetting = "steering"
	kindOther          = "statement"
)

// A candidate is one fix, and what came of trying it.
type candidate struct {
	fix              *advice.Fix
	title            string      // of its finding; "" for the user's own fix, and for planner settings
	foundIn          *engine.Run // the run that has the finding, if it is known
	own              bool        // the user gave it, or the fix that it is derived from
	ownRewrite       bool        // the user gave its query, and not only an index or a setting
	derived          bool        // from another candidate, by adding to it or making its index leaner
	isPlannerSetting bool        // it is a planner setting that leads to a plan which the planner rejected
	rewrite          string      // the kind of its rewrite, where no finding names that

	// isGuess is set if it comes from the plan and not from a finding. It is then run only if it changes the plan of its base.
	isGuess    bool
	base       *candidate         // the fix that a guess adds something to
	neededGain float64            // what it must gain to count, where that is more than leastGain
	statistics []advice.Statistic // those that it adds to its base

	state  state
	reason string // why it is untried or skipped
	err    error  // why it failed
	// before and after are of one kind: both measured, or both estimated.
	before, after *engine.Run
	timing        *timing // from repeated runs, where the blocks do not tell
	// quickestMS is the least of a few runs, for a fix that helps and is still slow. It is 0 for any other.
	quickestMS  float64
	rows        samerows.Verdict
	build       trial.Build
	usedInside  map[string]bool // the new indexes that a function or a trigger scanned, by name
	others      []outcome
	explanation string // why the planner rejected the plan that a setting leads to
	planAdvice  string // for pg_plan_advice, if it gives the plan that the setting led to
}

func ofFinding(run *engine.Run, f advice.Finding) (all []*candidate) {
	for _, fix := range f.Fixes() {
		all = append(all, &candidate{fix: fix, title: f.Title, foundIn: run})
		if fix.Query != "" && len(fix.Statements) > 0 {
			// The rewrite may do without its index, and can be measured where the index cannot.
			all = append(all, &candidate{fix: fix.WithoutStatements(), title: f.Title, foundIn: run})
		}
	}
	return all
}

// withFix returns a candidate that has the same origin, and another fix.
func (c *candidate) withFix(fix *advice.Fix) *candidate {
	return &candidate{fix: fix, title: c.title, foundIn: c.foundIn, own: c.own, ownRewrite: c.ownRewrite, derived: true, rewrite: c.rewrite, isGuess: c.isGuess, base: c.base, neededGain: c.neededGain}
}

// isUnasked reports whether neither the user nor a finding asked for the candidate.
func (c *candidate) isUnasked() bool { return c.isGuess || c.isPlannerSetting }

func (c *candidate) sameAs(other *candidate) bool {
	sorted := func(statements []string) []string { return slices.Sorted(slices.Values(statements)) }
	return c.fix.Query == other.fix.Query && maps.Equal(c.fix.Settings, other.fix.Settings) &&
		slices.Equal(sorted(c.fix.Statements), sorted(other.fix.Statements))
}

// applyTo returns the request with the candidate's rewrite and settings.
func (c *candidate) applyTo(r request.Request) (_ request.Request, err error) {
	r = r.Under(c.fix.Settings)
	if c.fix.Settings["plan_cache_mode"] == "force_custom_plan" {
		r.Generic = false
	}
	if c.fix.Query != "" {
		r.Query, err = r.Query.Rewritten(c.fix.Query)
	}
	return r, err
}

func (c *candidate) kinds() (kinds []string) {
	add := func(kind string, applies bool) {
		if applies && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	add(kindRewrite, c.fix.Query != "")
	for _, statement := range c.fix.Statements {
		kind := kindOf(statement)
		// An index may need its extension first, and an ANALYZE after it.
		add(kind, kind == kindIndex || len(c.indexes()) == 0)
	}
	add(kindPlannerSetting, c.isPlannerSetting)
	add(kindSetting, !c.isPlannerSetting && len(c.fix.Settings) > 0)
	return kinds
}

func kindOf(statement string) string {
	begins := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(statement, word) })
	}
	switch {
	case begins("CREATE INDEX", "CREATE UNIQUE INDEX"):
		return kindIndex
	case begins("ANALYZE", "CREATE STATISTICS"), begins("ALTER TABLE") && strings.Contains(statement, " SET STATISTICS "):
		return kindStatistics
	case begins("VACUUM", "REINDEX"):
		return kindVacuum
	default:
		return kindOther
	}
}

func (c *candidate) kind() string { return strings.Join(c.kinds(), "+") }

func (c *candidate) indexes() []sqltree.CreateIndex {
	return sqltree.IndexesAmong(c.fix.Statements)
}

func (c *candidate) bytes() (sum int64) {
	for _, index := range c.build.Indexes {
		sum += index.Bytes
	}
	return sum
}

// script is the candidate for a live database, or "" if its statements are that already.
func (c *candidate) script() string {
	if !c.isPlannerSetting {
		return c.fix.Script
	}
	local := strings.ReplaceAll("\n"+c.fix.SQL(), "\nSET ", "\nSET LOCAL ")
	return "-- Set this only in this query's transaction, never for a role or the whole server.\nBEGIN;" + local + c.planAdviceComment() + "\n-- the query\nCOMMIT;"
}
