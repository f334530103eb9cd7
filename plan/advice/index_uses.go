package advice

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// An IndexUse says what one index can do for a scan.
type IndexUse struct {
	Index  *catalog.Index
	Used   bool   // the scan reads it now
	Serves bool   // it can search by a condition, or give the order
	Reason string // a sentence: what it serves, or why it cannot
}

// IndexUses judges each index of a scan's table. It returns nil if the catalog lacks the table, or a condition cannot be read.
func IndexUses(in Input, scan *plan.Node) (uses []IndexUse) {
	r := newReview(in)
	g := &scanGroup{top: topOf(scan), costliest: scan, leaf: r.Partitions.LeafOf(scan)}
	g.add(r, scan, g.leaf)
	r.groups = []*scanGroup{g}
	c := r.caseOf(g)
	if c.needs == nil || c.table.Leaf == nil {
		return nil
	}
	needs := widestRequirements(c)
	for i := range c.table.Leaf.Indexes {
		index := &c.table.Leaf.Indexes[i]
		use := IndexUse{Index: index, Used: c.uses(index)}
		use.Serves, use.Reason = judgeIndex(c, needs, index)
		uses = append(uses, use)
	}
	return uses
}

// widestRequirements adds to the scan's own conditions those of the joins above it, and the order that is wanted of it.
func widestRequirements(c *scanCase) *indexing.Requirements {
	needs := *c.needs
	needs.Clauses = slices.Clone(needs.Clauses)
	for n := c.top; n.Parent != nil && !n.IsSubplan(); n = n.Parent {
		for _, condition := range c.joinConditions(n.Parent) {
			needs.Clauses = append(needs.Clauses, indexing.Clause{Terms: c.table.Terms(condition.Expr), Selectivity: 1})
		}
		order, _ := c.keys(n.Parent, "Sort Key")
		if needs.Order == nil && lists.Every(order, func(key sqltree.SortKey) bool { return c.table.IsOwn(key.Expr) }) {
			needs.Order = order
		}
	}
	if needs.Order == nil && c.costliest.Index != "" && limitAbove(c.top) != nil {
		needs.Order = c.walkedOrder()
	}
	return &needs
}

func judgeIndex(c *scanCase, needs *indexing.Requirements, index *catalog.Index) (serves bool, reason string) {
	d := needs.EstimateExisting(index.Name)
	if d != nil && index.Valid {
		return true, describeUse(c, d)
	}
	if arm := needs.ArmServedBy(index.Name); arm != nil && index.Valid {
		if needs.BestExisting() != nil {
			return true, "It can search by " + c.quoteTerms([]*indexing.Term{arm}) + ", a branch of an OR."
		}
		return false, "It can search by " + c.quoteTerms([]*indexing.Term{arm}) + ", but an OR can use indexes only if every branch has an index."
	}
	if mismatch := needs.MismatchOf(index.Name); mismatch != nil {
		var f Finding
		accessPath{}.explainMismatch(c, &f, mismatch)
		return false, f.Message
	}
	if !index.Valid {
		return false, "It is invalid, probably because CREATE INDEX CONCURRENTLY failed."
	}
	if index.Predicate != "" && !needs.ImpliesPredicateOf(index.Name) {
		return false, "It contains only the rows with " + c.quote(index.Predicate) + ", and the planner cannot prove that the scan needs only those rows."
	}
	return false, "The scan has no usable condition on its first column, " + units.Clip(c.quote(index.Keys[0].Expression), 70) + ", and the query does not need its order."
}

func describeUse(c *scanCase, d *indexing.Candidate) string {
	switch {
	case d.Served == nil && d.Ordered:
		return "It has the rows in the order that the query needs, but it matches no condition."
	case d.Served == nil:
		return "It contains only rows that the scan needs."
	case d.Ordered:
		return "It can search by " + c.quoteTerms(d.Served) + ", and has the rows in the order that the query needs."
	default:
		return "It can search by " + c.quoteTerms(d.Served) + "."
	}
}
