package advice

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/sqltree"
)

// A review is an Input with what several rules need.
type review struct {
	Input
	counts flow.Counts
	groups []*scanGroup // every scan that ran
	costly []*scanGroup // those that did enough work to look into, the costliest first
	causes map[*partition.Leaf]Cause

	hasCounts bool // work can be weighed by rows and buffers, and not only by the clock

	parsed map[string]sqltree.SortKey // with no Expr where the text cannot be read
	text   *statement
}

// A statement is what the query's text adds to its plan.
type statement struct {
	sqltree.Clauses
	sqltree.Mentions // only if it has a parameter
	known            bool
}

func newReview(in Input) *review {
	return &review{Input: in, counts: flow.Of(in.Plan), hasCounts: countsAllWork(in.Plan), parsed: map[string]sqltree.SortKey{}}
}

// statement reads the query's text when it is first needed.
func (r *review) statement() *statement {
	if r.text != nil {
		return r.text
	}
	r.text = &statement{}
	if r.SQL == "" {
		return r.text
	}
	var err error
	r.text.Clauses, err = sqltree.ClausesOf(r.SQL)
	if r.text.HasParameter {
		r.text.Mentions, err = sqltree.Mentioned(r.SQL)
	}
	r.text.known = err == nil
	return r.text
}

func (r *review) parse(text string) sqltree.SortKey {
	key, seen := r.parsed[text]
	if !seen {
		key, _ = sqltree.ParseExpression(text) // what cannot be read has no Expr
		r.parsed[text] = key
	}
	return key
}

// keys reads the expressions in some of a node's fields. It reports false if any cannot be read.
func (r *review) keys(n *plan.Node, fields ...string) (all []sqltree.SortKey, ok bool) {
	ok = true
	for _, name := range fields {
		field, _ := n.Fields.Get(name)
		items := field.Items
		if field.Value != "" {
			items = plan.Fields{field}
		}
		for _, item := range items {
			key := r.parse(item.Value)
			if key.Expr == nil {
				ok = false
				continue
			}
			all = append(all, key)
		}
	}
	return all, ok
}

// joinConditions returns the conditions that a join tests. Those that cannot be read are left out.
func (r *review) joinConditions(n *plan.Node) []sqltree.SortKey {
	conditions, _ := r.keys(n, "Hash Cond", "Merge Cond", "Join Filter")
	return conditions
}

// find returns the first part of some of a node's fields that passes the test, or nil.
func (r *review) find(n *plan.Node, test func(*sqltree.Expr) bool, fields ...string) *sqltree.Expr {
	keys, _ := r.keys(n, fields...)
	for _, key := range keys {
		if found := key.Find(test); found != nil {
			return found
		}
	}
	return nil
}

// isBound reports whether e is a parameter of the statement, which only a generic plan shows.
// Before PostgreSQL 17, the value of an InitPlan looks the same.
func (r *review) isBound(e *sqltree.Expr) bool {
	return e.Kind == sqltree.Parameter && strings.HasPrefix(e.Name, "$") && !slices.ContainsFunc(r.Plan.Nodes, func(n *plan.Node) bool {
		return strings.Contains(n.SubplanName, e.Name+")") || strings.Contains(n.SubplanName, e.Name+",")
	})
}

// elapsedMS returns the time that the statement ran. A log entry has only its duration.
func elapsedMS(p *plan.Plan) float64 {
	return max(p.Total.MS, cmp.Or(p.ExecutionMS().Value, p.Fields.Number("Duration").Value))
}

func (r *review) measured() bool { return r.Plan.Timed || r.Plan.HasBuffers }

// blocksOf returns the buffers that some work used, with those of temporary tables.
func blocksOf(w *plan.Work) float64 {
	return float64(w.Buffers.Shared() + w.Buffers[plan.LocalHit] + w.Buffers[plan.LocalRead])
}

// subtree returns a node and all under it.
func (r *review) subtree(n *plan.Node) []*plan.Node {
	first, end := n.Subtree()
	return r.Plan.Nodes[first:end]
}

// areNested reports whether either node is below the other, or they are the same.
func areNested(a, b *plan.Node) bool { return a.Contains(b) || b.Contains(a) }

// below returns the work of a node and all under it.
func (r *review) below(n *plan.Node) plan.Work {
	var w plan.Work
	for _, node := range r.subtree(n) {
		w.Add(&node.Self)
	}
	return w
}

// groupsBelow returns the scans in a subtree.
func (r *review) groupsBelow(n *plan.Node) []*scanGroup {
	return lists.Filter(r.groups, func(g *scanGroup) bool { return n.Contains(g.costliest) })
}

// groupOf returns the group that a scan belongs to, or nil.
func (r *review) groupOf(scan *plan.Node) *scanGroup {
	for _, g := range r.groups {
		if slices.Contains(g.scans, scan) {
			return g
		}
	}
	return nil
}

func costliestOf(groups []*scanGroup) *scanGroup {
	return slices.MaxFunc(groups, func(a, b *scanGroup) int { return cmp.Compare(a.blocks, b.blocks) })
}

// blocksBelow returns the buffers that the scans in a subtree took, or are likely to.
func (r *review) blocksBelow(n *plan.Node) (blocks float64) {
	for _, g := range r.groupsBelow(n) {
		blocks += g.blocks
	}
	return blocks
}

// factsOf returns what the catalog says of a scan's table, or nil.
func (r *review) factsOf(n *plan.Node) *catalog.Table { return r.Catalog[catalog.NameOf(n)] }

// setting returns the value of a setting that the plan shows as changed, or "".
func (r *review) setting(name string) string { return r.Plan.Fields.Items("Settings").Text(name) }

// randomPageCost returns the setting, or its default if the plan does not show it.
func (r *review) randomPageCost() float64 {
	if cost := r.Plan.Fields.Items("Settings").Number("random_page_cost"); cost.Known {
		return cost.Value
	}
	return 4
}
