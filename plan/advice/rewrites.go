package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
)

// A rewriteRequest is a kind of rewrite that might fix a finding.
type rewriteRequest struct {
	kind rewrite.Kind
	aim  rewrite.Aim
}

func (f *Finding) rewriteBy(kind rewrite.Kind, aim rewrite.Aim) {
	f.rewrites = append(f.rewrites, rewriteRequest{kind, aim})
}

// aimAt tells a rewrite which scans it is to spare. The name is that of the column, the CTE or the function at fault.
func (r *review) aimAt(g *scanGroup, name string) rewrite.Aim {
	aim := rewrite.Aim{Name: name}
	if t := r.factsOf(g.costliest); t != nil {
		aim.Tables = []catalog.Name{t.Name, t.Root, {Schema: t.Schema, Name: t.Parent}}
	}
	return aim
}

// aim is aimAt for these scans, with no name.
func (c *scanCase) aim() rewrite.Aim { return c.aimAt(c.scanGroup, "") }

// rewriter returns nil where no rewrite can be shown to be safe. The plan shows the volatile calls of views and policies too.
func rewriter(r *review) *rewrite.Rewriter {
	isVolatile := func(f catalog.Function) bool { return f.Volatility == "volatile" }
	if r.Server.Schema.TimeZone == "" || slices.ContainsFunc(r.Server.Functions, isVolatile) {
		return nil
	}
	return rewrite.New(r.SQL, &r.Server.Schema)
}

// withRewrites adds to the findings the rewrites that fix them.
func withRewrites(r *review, a Advice) Advice {
	a.wholePages = fullScanPages(r)
	a.Rewritable = r.SQL != "" && slices.ContainsFunc(a.Findings, func(f Finding) bool { return f.rewrites != nil })
	if w := rewriter(r); a.Rewritable && w != nil {
		for i := range a.Findings {
			isKnown := func(sql string) bool { return slices.Contains(a.Rewrites, sql) }
			a.Rewrites = append(a.Rewrites, slices.DeleteFunc(offerRewrites(r, &a.Findings[i], w), isKnown)...)
		}
	}
	a.Findings = slices.DeleteFunc(a.Findings, func(f Finding) bool { return f.needsRewrite && f.Fix == nil })
	a.Findings = withoutRewrittenSymptoms(a.Findings)
	return a
}

// withoutRewrittenSymptoms drops the symptoms of a cause that was in doubt until its rewrite turned out to help.
func withoutRewrittenSymptoms(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool {
		addsNoFix := f.Fix == nil || f.needsRewrite
		return f.symptomIn != nil && addsNoFix && slices.ContainsFunc(findings, func(cause Finding) bool {
			cause.needsRewrite = false
			return explains(cause, f)
		})
	})
}

// An option is a rewrite with what is known of its worth.
type option struct {
	rewrite.Rewrite
	indexes []catalog.Index
	cost    float64
	priced  bool // the planner finds it cheaper, with no new index
	helps   bool
	// startsJIT is set if its estimated cost is so much higher that PostgreSQL would spend more on compiling it.
	startsJIT bool
}

// optionsFor returns a finding's rewrites, the most promising first. Once the server has been asked, only those that it accepted are left.
func optionsFor(r *review, f *Finding, w *rewrite.Rewriter) (options []option) {
	for _, request := range f.rewrites {
		for _, found := range w.Rewrites(request.kind, request.aim) {
			forecast, asked := r.Server.Forecasts[found.SQL]
			accepted := asked && !forecast.Rejected || r.Server.Forecasts == nil
			if !accepted || slices.ContainsFunc(options, func(o option) bool { return o.SQL == found.SQL }) {
				continue
			}
			// A rewrite that needs an index would be slower without it.
			needed, safe := designNeeded(r, found.Index)
			if !safe {
				continue
			}
			o := weigh(r, found, needed, forecast)
			// An index that was chosen from estimates alone is as wrong as they are.
			if o.indexes != nil && !found.Unpriced && hasMisjudgedJoin(r, f.Node) {
				o.helps = false
			}
			options = append(options, o)
		}
	}
	rank := func(o option) int {
		if !o.helps {
			return 2
		}
		return min(1, len(o.indexes))
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.cost, b.cost)) })
	return options
}

// weigh judges a rewrite by the planner's forecast for it.
func weigh(r *review, found rewrite.Rewrite, needed []catalog.Index, forecast catalog.Forecast) option {
	o := option{Rewrite: found, cost: forecast.Cost, indexes: forecast.Indexes}
	now := forecastOf(r.Plan)
	mostCost := mostCostLeft * now.Cost
	if found.Slight {
		mostCost = now.Cost / newIndexGain
	}
	cheaper := forecast.Cost <= mostCost
	// The cost counts the partitions that are pruned only as the query starts, and a LIMIT may hide nearly all of it.
	prunes := found.Sargable && 2*forecast.Scans <= now.Scans
	searchesNewIndex := slices.ContainsFunc(forecast.Searched, func(index string) bool { return !slices.Contains(now.Searched, index) })
	searches := found.Sargable && r.Plan.Root.Type == "Limit" && searchesNewIndex
	// A LIMIT that was not reached spared nothing of what the planner expected it to.
	unfilled := r.Plan.Analyzed && r.Plan.Root.Type == "Limit" && !isFilled(r.Plan.Root)
	cheaperInFull := unfilled && forecast.FullCost > 0 && forecast.FullCost*leastGain <= now.FullCost
	switch {
	case forecast.Scans == 0:
		// The planner has not been asked yet.
	case found.Searches && forecast.Pages*newIndexGain > allBlocks(r):
		// It was meant to search by an index, but still reads large tables whole.
	case found.Unpriced:
		o.helps, o.indexes = true, needed
	case o.indexes == nil && forecast.Pages > allBlocks(r):
		// It reads more than the query does now, and no index would change that.
	case cheaper || cheaperInFull, prunes || searches:
		o.helps, o.priced = true, cheaper
		// An index that would spare little more than the rewrite does is not worth building.
		if forecast.Cost*leastGain*leastGain <= now.Cost && forecast.Pages*leastGain <= allBlocks(r) {
			o.indexes = nil
		}
	default:
		o.helps = o.indexes != nil && forecast.Cost*(1-forecast.Spared) <= mostCost
	}
	o.helps = o.helps && !found.Doubtful
	o.priced = o.priced && o.indexes == nil
	// The forecast was made without any new index, so it says nothing of the cost with one.
	o.startsJIT = o.indexes == nil && forecast.Cost > now.Cost && forecast.JITSteps > now.JITSteps
	return o
}

// allBlocks returns the buffers of the whole plan, with those of temporary files.
func allBlocks(r *review) float64 {
	total := &r.Plan.Total
	return max(r.blocksBelow(r.Plan.Root), blocksOf(total)) + float64(total.Buffers.Temp())
}

// fullScanPages returns the pages of the full scans that nothing stops early.
func fullScanPages(r *review) (pages float64) {
	for _, g := range r.groups {
		if g.costliest.Type == "Seq Scan" && !r.Plan.Analyzed && !flow.MayStopEarly(g.top) {
			pages += g.blocks
		}
	}
	return pages
}

// designNeeded returns the index that a rewrite needs, if any, as index design writes it. It reports false if that is not known to be safe to build.
func designNeeded(r *review, wanted *catalog.Index) (indexes []catalog.Index, safe bool) {
	if wanted == nil {
		return nil, true
	}
	at := slices.IndexFunc(r.groups, func(g *scanGroup) bool { return slices.Contains(r.aimAt(g, "").Tables, wanted.Table) })
	if at < 0 {
		return nil, false
	}
	c := r.caseOf(r.groups[at])
	table := *c.table
	if table.Root == nil || !table.Root.Indexable {
		return nil, false
	}
	if !table.Leaf.Inherits() {
		table.Name, table.Partitioned = wanted.Table, wanted.Partitioned // the statement may name one partition
	}
	index, safe := table.BTreeOn(wanted.Keys)
	return c.onEachChild([]catalog.Index{index}), safe
}

// offerRewrites makes the best rewrite a finding's fix, if it is sure enough and no costlier than the fix that it has.
// The others are alternatives. It returns the text of them all.
func offerRewrites(r *review, f *Finding, w *rewrite.Rewriter) (texts []string) {
	returned := -1.0
	if r.Plan.Analyzed {
		returned = r.Plan.Root.Actual.Rows
	}
	for i, o := range optionsFor(r, f, w) {
		fix := r.rewriteFix(w.Source, o.Rewrite, o.indexes)
		if o.priced {
			fix.Certainty = estimated
		}
		if o.startsJIT {
			fix.Settings = map[string]string{"jit": "off"}
		}
		// A fix that the finding has gives way only to a rewrite that needs no index and is sure to keep the rows.
		nondeterminism := w.Nondeterminism(returned)
		keepsItsFix := f.Fix != nil && (o.indexes != nil || nondeterminism > rewrite.SeldomTied)
		switch {
		case i > 0 || !o.helps || keepsItsFix:
		case nondeterminism == rewrite.Tied:
			f.Message += " Rows may have equal values in the ORDER BY, and a rewrite could then return different rows. Add a unique column to ORDER BY."
		default:
			fix, f.Fix = f.Fix, fix
			f.Message = sentences(f.Message, describeRewrite(r, o, f.Message), caveats[nondeterminism])
		}
		if fix != nil {
			f.Alternatives = append(f.Alternatives, fix)
		}
		texts = append(texts, o.SQL)
	}
	return texts
}

var caveats = map[rewrite.Nondeterminism]string{
	rewrite.SeldomTied: "If rows have equal values in the ORDER BY, any change of plan may return different rows.",
	rewrite.AnyRows:    "The query does not define the order of its rows, so any change of plan may return different rows, or a different order.",
}

func describeRewrite(r *review, o option, said string) string {
	words := "The rewrite returns the same rows. " + o.Why
	if o.priced {
		words += fmt.Sprintf(" With the rewrite, the planner's cost goes from %s to %s.", units.Count(r.Plan.Root.Estimate.TotalCost), units.Count(o.cost))
	}
	if o.startsJIT {
		words += " Turn JIT off for the rewrite. The planner overestimates its cost, and compiling it could take longer than running it."
	}
	if o.indexes != nil && !strings.Contains(said, r.keysOf(o.indexes)) {
		words += " It needs an index on " + r.keysOf(o.indexes) + "."
	}
	return words
}

func forecastOf(p *plan.Plan) catalog.Forecast {
	forecast := catalog.Forecast{Cost: p.Root.Estimate.TotalCost, FullCost: p.Root.Estimate.TotalCost}
	if inputs := p.Root.Inputs(); p.Root.Type == "Limit" && len(inputs) == 1 {
		forecast.FullCost = inputs[0].Estimate.TotalCost
	}
	options := p.Fields.Items("JIT").Items("Options")
	for _, step := range []string{"Expressions", "Inlining", "Optimization"} {
		if options.Text(step) == "true" {
			forecast.JITSteps++
		}
	}
	for _, n := range p.Nodes {
		if n.IsScan() {
			forecast.Scans++
		}
		if n.Fields.Text("Index Cond") != "" {
			forecast.Searched = lists.AppendNew(forecast.Searched, n.Index)
		}
	}
	return forecast
}

// Forecast sums up the advice on a rewrite's plan, for the advice on the query that it came from.
func (a Advice) Forecast(p *plan.Plan) catalog.Forecast {
	forecast := forecastOf(p)
	forecast.Pages = a.wholePages
	for _, f := range a.Findings {
		if !f.Fix.buildsIndexes() || f.rule().refinement {
			continue
		}
		forecast.Spared = min(1, forecast.Spared+f.Share)
		for _, index := range f.Fix.Indexes {
			forecast.Indexes = withIndex(forecast.Indexes, index)
		}
	}
	return forecast
}
