package advice

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// A link is a condition that ties two tables together.
type link struct {
	*sqltree.Expr
	aliases []string
}

// linksBelow returns the join conditions in a subtree, those that a nested loop has moved into its scans included.
func (r *review) linksBelow(top *plan.Node) (links []link) {
	add := func(n *plan.Node, own []string, fields ...string) {
		conditions, _ := r.keys(n, fields...)
		for _, condition := range conditions {
			for _, term := range condition.Terms() {
				named := withAliases(term, own)
				if aliases := named.Aliases(); len(aliases) > 1 {
					links = append(links, link{named, aliases})
				}
			}
		}
	}
	for _, n := range r.subtree(top) {
		if n.IsJoin() {
			add(n, nil, "Hash Cond", "Merge Cond", "Join Filter")
		}
	}
	for _, g := range r.groupsBelow(top) {
		add(g.costliest, g.aliases(), "Index Cond", "Recheck Cond", "Filter")
	}
	return links
}

// withAliases gives a scan's own columns the alias that the joins above know them by.
func withAliases(e *sqltree.Expr, own []string) *sqltree.Expr {
	if own == nil {
		return e
	}
	named := *e
	if e.Kind == sqltree.Column && (e.Alias == "" || e.Alias == own[0]) {
		named.Alias = own[len(own)-1]
	}
	named.Args = make([]*sqltree.Expr, len(e.Args))
	for i, arg := range e.Args {
		named.Args[i] = withAliases(arg, own)
	}
	return &named
}

// aliasesBelow returns the names of all that a subtree reads, tables or not.
func (r *review) aliasesBelow(top *plan.Node) map[string]bool {
	aliases := map[string]bool{}
	for _, n := range r.subtree(top) {
		if n.Alias != "" {
			aliases[n.Alias] = true
		} else if !n.IsScan() && n.Target() != "" {
			aliases[n.Target()] = true
		}
	}
	for _, g := range r.groupsBelow(top) {
		for _, alias := range g.aliases() {
			aliases[alias] = true
		}
	}
	return aliases
}

// towards returns the conditions by which a table would be searched if the query started from the tables of the source.
// Those may be several joins away. Then it also returns the table in between that would give the values.
func towards(links []link, own []string, source map[string]bool) (conditions []*sqltree.Expr, between string) {
	reached := func(alias string) bool { return source[alias] && !slices.Contains(own, alias) }
	isOwn := func(alias string) bool { return slices.Contains(own, alias) }
	for steps := 0; steps <= len(links); steps++ {
		for _, l := range links {
			at := slices.IndexFunc(l.aliases, reached)
			if at >= 0 && slices.ContainsFunc(l.aliases, isOwn) {
				conditions = append(conditions, l.Expr)
				if steps > 0 {
					between = l.aliases[at]
				}
			}
		}
		if conditions != nil {
			break
		}
		source = widened(source, links)
	}
	return conditions, between
}

// widened adds the tables that are one join from those in the set.
func widened(set map[string]bool, links []link) map[string]bool {
	wider := make(map[string]bool, len(set))
	for _, l := range links {
		if slices.ContainsFunc(l.aliases, func(alias string) bool { return set[alias] }) {
			for _, alias := range l.aliases {
				wider[alias] = true
			}
		}
	}
	return wider
}

// manyRows stands for a number of rows that the plan does not show, and that may be too many to look up.
const manyRows = 1e12

// joinedRows returns how many rows the other side of a join gives by itself, and the tables that it reads.
func joinedRows(c *scanCase, d discard) (rows float64, from []catalog.Name) {
	other := otherSide(d.at, d.from)
	from = []catalog.Name{}
	for _, g := range c.groupsBelow(other) {
		from = append(from, c.aimAt(g, "").Tables...)
	}
	// The inner side of a nested loop may be searched for each row, and a merge join may stop reading either side early.
	isSearched := d.at.Type == "Nested Loop" && d.from == d.at.Inputs()[0] && other.Type != "Materialize"
	stoppedEarly := d.at.Type == "Merge Join" && other.Type != "Sort" && other.Estimate.Rows > wrongFactor*other.Actual.Rows
	if isSearched || stoppedEarly || limitAbove(other) != nil {
		return manyRows, from
	}
	if d.at.Type == "Merge Join" && other.Type == "Sort" && len(other.Inputs()) == 1 {
		other = other.Inputs()[0]
	}
	return c.distinctRows(other), from
}
