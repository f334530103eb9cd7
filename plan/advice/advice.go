// Package advice says why a plan is slow and what would cure it. It follows the rows of each costly scan to
// where they die, and asks what would have kept them from being read. docs/findings.md describes the method.
package advice

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/partition"
)

// An Input is all that the rules may look at.
type Input struct {
	Plan       *plan.Plan
	Partitions *partition.Rollup
	Catalog    catalog.Lookup // empty for a plan from a file
	SQL        string         // as it was written; "" if the plan came without it
	Server     catalog.Server
	Masked     bool // the same advice is wanted, but without the constants in its words and SQL
}

// A Finding is one thing that is worth mending.
type Finding struct {
	Rule    string
	Title   string // a few words, for a list
	Message string // plain sentences with the figures
	Node    *plan.Node
	Table   string // that it is about; "" for a finding on the whole statement
	Hot     bool   // it says why a leaf is hot
	// Stake is the work that the fault accounts for, and Share its part of the whole by time or buffers, whichever is more.
	Stake plan.Work
	Share float64
	Fix   *Fix // nil where there is no safe one to offer

	alternatives list[*Fix]
	// offer says what the Fix's indexes do. It joins the Message once they are known to stand.
	offer string
	// symptom is the title to go back to if the planner would not use the index that the Title names.
	symptom string
	// scanned is the buffers that the scan at fault takes, and left is what the cure is likely to leave of them.
	scanned, left float64
	minor         bool // too small to report, but its index may be needed beside another
	outside       bool // its time is not the nodes' own work
	wholeScan     bool // it is about a full scan for which the table has no index at all
	blind         bool // it is a wrong estimate for a condition that wraps its column
	remedies      list[remedy]
	tentative     bool       // it is reported only if one of its remedies turns out to help
	unexplained   *plan.Node // for a mere symptom, the subtree in which any cause would explain it
}

// Alternatives returns other cures that are worth measuring beside the Fix.
func (f Finding) Alternatives() []*Fix { return f.alternatives.all() }

// Fixes returns the Fix, if there is one, and then the Alternatives.
func (f Finding) Fixes() []*Fix {
	if f.Fix == nil {
		return f.Alternatives()
	}
	return append([]*Fix{f.Fix}, f.Alternatives()...)
}

// Or returns the finding with one more alternative.
func (f Finding) Or(fix *Fix) Finding {
	f.alternatives = f.alternatives.with(fix)
	return f
}

// A Fix is a cure that can be tried: statements to apply, settings to run with, a rewrite, or several of these.
type Fix struct {
	Query      string            // the whole statement, rewritten in the user's own text; "" to keep it
	Replaces   string            // the statement that the Query was made from
	Statements []string          // each by itself: CREATE INDEX, CREATE STATISTICS, CREATE EXTENSION, REINDEX, VACUUM or ANALYZE
	Settings   map[string]string // for the query's own transaction
	// Script does what the Statements do with the lightest locks, for psql. It is "" where they are light already.
	Script string
	// Indexes are those that the Statements build.
	Indexes []catalog.Index
	// Certainty is "likely" for a cure that the plan suggests, and "estimated" for one that the planner has priced.
	Certainty string
}

// Advice is what the rules made of one plan.
type Advice struct {
	Findings []Finding // the most at stake first
	Causes   map[*partition.Leaf]Cause
	// Rewritable is true if a rewrite might cure the query. Those are written only with the Server's Schema, and chosen only with its Forecasts.
	Rewritable bool
	// Rewrites lists the text of all that were written, for the planner to forecast.
	Rewrites []string

	wholePages float64
}

// rules lists every rule but that of the hot leaves, which goes first. Of two findings with the same stake,
// the earlier rule's leads. A new rule is a file and a line here, or in scanCauses if it is about one scan.
var rules = []func(*review) []Finding{
	misestimate,
	notPruned,
	subqueryReadWhole,
	materializedCTE,
	lateHaving,
	wastefulScans,
	suspectScans,
	callsForEachRow,
	spills,
	lossyBitmap,
	largeOffset,
	workersNotLaunched,
	slowPlanning,
	slowJIT,
	slowTriggers,
	slowReads,
	discardsElsewhere,
}

// Of applies the rules.
func Of(in Input) Advice {
	r := newReview(in)
	findings := hotLeaves(r)
	r.groupScans()
	for _, rule := range rules {
		findings = append(findings, rule(r)...)
	}
	return r.withRewrites(Advice{Findings: r.conclude(findings), Causes: r.causes})
}

// MayProposeIndexes reports whether a plan did enough work for the advisor to need its tables' columns.
func MayProposeIndexes(p *plan.Plan) bool {
	return !p.HasBuffers || p.Total.Buffers.Shared() >= leastHeapBlocks || elapsedMS(p) >= leastMS
}
