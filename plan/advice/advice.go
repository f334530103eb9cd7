// Package advice says why a plan is slow and what would fix it. It follows the rows of each costly scan to
// where they are discarded, and asks what would have kept them from being read. docs/internals/advice.md describes the method.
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

// A Finding is one thing that is worth fixing.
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
	// Alternatives are other fixes that are worth measuring beside the Fix.
	Alternatives []*Fix
	// Statement counts from 1 in the plan's Inside.Statements, for a finding inside a function or a trigger.
	// InnerNode is then the ID of its node in that statement's plan, and Node is the caller.
	Statement, InnerNode int

	// The other fields are a check's notes for the steps that conclude the advice. They are neither shown nor stored.

	// indexAdvice says what the Fix's indexes do. It joins the Message unless the indexes are withdrawn.
	indexAdvice string
	// titleWithoutIndex replaces a Title that names an index, if that index is withdrawn.
	titleWithoutIndex string
	// scanBlocks is the buffers that the scan at fault takes, and blocksLeft is how many of them the fix is likely to leave.
	scanBlocks, blocksLeft float64
	// rewrites are the kinds of rewrite that might fix it.
	rewrites []rewriteRequest
	// symptomIn is set if the finding names no cause. Any cause that is found above or below this node replaces it.
	symptomIn *plan.Node

	minor        bool // It is too small to report, but another finding's fix may need its index.
	needsRewrite bool // It is reported only if one of its rewrites turns out to help.
	unindexed    bool // It is about a full scan that no existing index could replace, whatever the statistics.
	onExpression bool // It is a wrong estimate for a condition on an expression, for which the planner has no statistics.
}

// Fixes returns the Fix, if there is one, and then the Alternatives.
func (f Finding) Fixes() []*Fix {
	if f.Fix == nil {
		return f.Alternatives
	}
	return append([]*Fix{f.Fix}, f.Alternatives...)
}

// A Fix is a change that can be tried: statements to apply, settings to run with, a rewrite, or several of these.
type Fix struct {
	Query      string            // the whole statement, rewritten in the user's own text; "" to keep it
	Replaces   string            // the statement that the Query was made from
	Why        string            // why the Query keeps the rows, and what it relies on; "" for the user's own
	Statements []string          // each by itself: CREATE INDEX, CREATE STATISTICS, CREATE EXTENSION, REINDEX, VACUUM or ANALYZE
	Settings   map[string]string // for the query's own transaction
	// Script does what the Statements do with the lightest locks, for psql. It is "" where they are light already.
	Script string
	// Indexes are those that the Statements build.
	Indexes []catalog.Index
	// Certainty is "likely" for a fix that the plan suggests, and "estimated" for one that the planner has priced.
	Certainty string
}

// Advice is what the rules made of one plan.
type Advice struct {
	Findings []Finding // the most at stake first
	Causes   map[*partition.Leaf]Cause
	// Rewritable is true if a rewrite might fix the query. Those are written only with the Server's Schema, and chosen only with its Forecasts.
	Rewritable bool
	// Rewrites lists the text of all that were written, for the planner to forecast.
	Rewrites []string

	wholePages float64
}

// BestFix returns the fix of the first finding that has one, or nil.
func (a Advice) BestFix() *Fix {
	for _, f := range a.Findings {
		if f.Fix != nil {
			return f.Fix
		}
	}
	return nil
}

// Of applies the rules.
func Of(in Input) Advice {
	r := newReview(in)
	r.causes = diagnoseHotLeaves(r)
	r.groupScans()
	all := withRewrites(r, Advice{Findings: conclude(r, applyRules(r)), Causes: r.causes})
	for i, f := range all.Findings {
		all.Findings[i].Fix = f.Fix.InPath(in.Server.SearchPath)
		for k, other := range f.Alternatives {
			f.Alternatives[k] = other.InPath(in.Server.SearchPath)
		}
	}
	return all
}

// MayProposeIndexes reports whether a plan did enough work for the advisor to need its tables' columns.
func MayProposeIndexes(p *plan.Plan) bool {
	return !p.HasBuffers || p.Total.Buffers.Shared() >= leastHeapBlocks || elapsedMS(p) >= leastMS
}
