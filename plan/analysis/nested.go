package analysis

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/units"
)

// leastNestedShare is the part of the whole run below which a finding in a nested statement is not reported.
const leastNestedShare = 0.05

// advise applies the rules to a plan, and to each statement that ran inside it.
func advise(in advice.Input) advice.Advice {
	all := advice.Of(in)
	all.Findings = withoutFunctionsWork(in.Plan, all.Findings)
	var inner []advice.Finding
	for i := range in.Plan.Inside.Statements {
		for _, f := range nestedFindings(in, i) {
			sameFix := func(other advice.Finding) bool { return f.Fix != nil && other.Fix.SQL() == f.Fix.SQL() }
			if at := slices.IndexFunc(inner, sameFix); at >= 0 {
				inner[at].Stake.Add(&f.Stake)
				inner[at].Share = min(1, inner[at].Share+f.Share)
			} else if !slices.ContainsFunc(all.Findings, sameFix) {
				inner = append(inner, f)
			}
		}
	}
	inner = slices.DeleteFunc(inner, func(f advice.Finding) bool { return f.Share < leastNestedShare })
	if len(inner) == 0 {
		return all
	}
	// That a function or a trigger is slow is only the symptom of what was found inside it.
	all.Findings = slices.DeleteFunc(slices.Concat(inner, all.Findings), func(f advice.Finding) bool {
		explains := func(cause advice.Finding) bool {
			return cause.Fix != nil && cause.Node == f.Node && cause.Share >= f.Share/2
		}
		return f.Fixes() == nil && slices.ContainsFunc(inner, explains)
	})
	slices.SortStableFunc(all.Findings, func(a, b advice.Finding) int { return cmp.Compare(b.Share, a.Share) })
	return all
}

// withoutFunctionsWork drops a finding that proposes to index or maintain a node's table, if nearly all of the node's buffers
// are known to be those of the functions that it calls.
func withoutFunctionsWork(p *plan.Plan, findings []advice.Finding) []advice.Finding {
	if p.Inside.Statements == nil && p.Inside.Functions == nil {
		return findings
	}
	return slices.DeleteFunc(findings, func(f advice.Finding) bool {
		const nearlyAll = 0.95
		blocks := f.Stake.Buffers.Shared()
		changesTable := f.Fix != nil && f.Fix.Statements != nil && f.Node.IsScan()
		return changesTable && blocks > 0 && float64(blocksInFunctions(p, f.Node)) >= nearlyAll*float64(blocks)
	})
}

// blocksInFunctions returns the least that the functions which a node calls are known to have read.
func blocksInFunctions(p *plan.Plan, n *plan.Node) (blocks int64) {
	for _, s := range p.Inside.Statements {
		if len(s.Functions) == 1 && plan.CallerOf(s.Functions[0], p.Nodes) == n {
			blocks += s.Blocks
		}
	}
	if slices.ContainsFunc(p.Inside.Functions, func(f plan.Function) bool { return plan.CallerOf(f.Name, p.Nodes) == n }) {
		for _, read := range p.ReadsOutsidePlan() {
			blocks += read.Blocks
		}
	}
	return blocks
}

// nestedInput leaves the statement's text out. A function's variables look like columns there, and like constants in its plan,
// so none may be taken for fixed, as in a partial index. Nor could a rewrite of it be run in place of the query.
func nestedInput(outer advice.Input, p *plan.Plan) advice.Input {
	outer.Plan, outer.Partitions, outer.SQL = p, partition.Of(p, outer.Catalog), ""
	return outer
}

// nestedFindings judges the costliest call of a statement. If that is too small to matter, it judges all the calls together.
func nestedFindings(outer advice.Input, index int) []advice.Finding {
	s := &outer.Plan.Inside.Statements[index]
	judged, lead := s.Plan, "It runs inside "+s.Place()+". "
	findings := advice.Of(nestedInput(outer, judged)).Findings
	if s.Calls > 1 {
		lead = "It runs " + callsOf(s) + " inside " + s.Place() + ". "
		if slices.ContainsFunc(findings, func(f advice.Finding) bool { return f.Fix != nil }) {
			lead += "The figures are those of the most expensive call. "
		} else {
			judged, lead = s.OverAllCalls(), lead+"The figures for all calls are an estimate, based on the most expensive call. "
			findings = advice.Of(nestedInput(outer, judged)).Findings
		}
	}
	work, share := workOf(outer.Plan, s)
	for i := range findings {
		f := &findings[i]
		f.Statement, f.InnerNode, f.Node, f.Hot = index+1, f.Node.ID, s.Caller(outer.Plan), false
		f.Title, f.Message = f.Title+", inside "+s.Place(), lead+f.Message
		f.Stake = plan.Work{MS: work.MS * f.Share}
		f.Stake.Buffers[plan.SharedHit] = int64(float64(s.Blocks) * f.Share)
		f.Share *= share
	}
	return findings
}

// workOf returns a statement's work, and its part of the whole run by time or by buffers, whichever is more.
func workOf(outer *plan.Plan, s *plan.Statement) (work plan.Work, share float64) {
	blocks, ms := outer.Total.Buffers.Shared(), outer.ExecutionMS().Value
	if !outer.Analyzed {
		blocks = outer.Inside.Statements[0].Blocks // of a run that timed out, nothing else is known
	}
	share = float64(s.Blocks) / float64(max(1, blocks))
	// The statements were timed in a slower run, which printed every plan. That makes a quick one look far dearer than it is.
	const leastTrustedMS = 1
	if ms > 0 && s.MS >= leastTrustedMS*float64(s.Calls) {
		share = max(share, s.MS/ms)
	}
	return plan.Work{MS: min(s.MS, ms)}, min(1, share)
}

// callsOf says how often a statement ran, such as "20 times".
func callsOf(s *plan.Statement) string {
	if s.AtLeast {
		return "at least " + units.Plural(s.Calls, "time")
	}
	return units.Plural(s.Calls, "time")
}

// nestedCandidates returns the index candidates of the nested statements.
func (a *Analysis) nestedCandidates() (all []advice.ScanCandidates) {
	for i := range a.Plan.Inside.Statements {
		s := &a.Plan.Inside.Statements[i]
		_, share := workOf(a.Plan, s)
		for _, scan := range advice.IndexCandidates(nestedInput(a.adviceInput(), s.OverAllCalls())) {
			scan.Share *= share
			if scan.Share >= leastNestedShare {
				all = append(all, scan)
			}
		}
	}
	return all
}

// A Tree is an analysis for display, whose plan has the nested statements among its nodes.
type Tree struct {
	*Analysis
	expansion *plan.Expansion // nil if there are none, and the Analysis is the original
}

// Tree returns the analysis with each nested statement below its caller, and each finding on its own node.
func (a *Analysis) Tree() Tree {
	if len(a.Plan.Inside.Statements) == 0 {
		return Tree{Analysis: a}
	}
	e := a.Plan.Expand()
	shown := rolledUp(e.Plan, a.known)
	shown.input, shown.Findings, shown.Causes = a.input, slices.Clone(a.Findings), map[*partition.Leaf]advice.Cause{}
	for i, f := range shown.Findings {
		if f.Statement > 0 {
			f.Node = a.Plan.Inside.Statements[f.Statement-1].Plan.Nodes[f.InnerNode]
		}
		shown.Findings[i].Node = e.Copy(f.Node)
	}
	for leaf, cause := range a.Causes {
		shown.Causes[shown.Partitions.LeafOf(e.Copy(leaf.Scans[0]))] = cause
	}
	return Tree{shown, e}
}

// Outer returns the node of the original plan that one of the tree's stands for, or ran inside.
func (t Tree) Outer(n *plan.Node) *plan.Node {
	if t.expansion == nil {
		return n
	}
	return t.expansion.Outer(n)
}

// NodeFor returns the node to show for one of the original plan: that of its first finding, which may lie inside it.
func (t Tree) NodeFor(outer *plan.Node) *plan.Node {
	if t.expansion == nil {
		return outer
	}
	for _, f := range t.Findings {
		if t.Outer(f.Node) == outer {
			return f.Node
		}
	}
	return t.expansion.Copy(outer)
}
