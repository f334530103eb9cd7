package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltree"
)

// inOwnTerms translates an expression from above a UNION ALL, where the columns go by the names of its first branch.
func inOwnTerms(c *scanCase, e *sqltree.Expr) *sqltree.Expr {
	union := topOf(c.costliest)
	first := firstScan(union)
	if first == nil || slices.Contains(c.scans, first) {
		return e
	}
	theirs, _ := c.keys(first, "Output")
	ours, _ := c.keys(c.costliest, "Output")
	alias := cmp.Or(first.Alias, first.Relation)
	var translate func(e *sqltree.Expr, depth int) *sqltree.Expr
	translate = func(e *sqltree.Expr, depth int) *sqltree.Expr {
		own := *e
		if e.Kind != sqltree.Column || e.Alias != alias {
			own.Args = make([]*sqltree.Expr, len(e.Args))
			for i, arg := range e.Args {
				own.Args[i] = translate(arg, depth+1)
			}
			return &own
		}
		own.Alias = c.aliases()[0]
		at := slices.IndexFunc(theirs, func(output sqltree.SortKey) bool { return output.SQL == e.SQL })
		switch {
		case at < 0 || at >= len(ours):
			// Without VERBOSE, the branches are taken to name their columns alike, if the catalog allows that.
			if c.table.Column(e.Name).Name == "" {
				return e
			}
		case ours[at].SQL == e.SQL:
		case depth > 1:
			return e // the text around it would still have the other name
		default:
			return ours[at].Expr
		}
		return &own
	}
	return translate(e, 0)
}

// firstScan returns the scan that an Append's first member is, or nil.
func firstScan(n *plan.Node) *plan.Node {
	for !n.IsScan() {
		inputs := n.Inputs()
		if len(inputs) == 0 || !passesRowsUp(n) {
			return nil
		}
		n = inputs[0]
	}
	return n
}
