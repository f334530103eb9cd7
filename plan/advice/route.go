package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/sqltree"
)

// A routeKind is the waste that a route would avoid.
type routeKind int

const (
	pastFilter routeKind = iota // the scan's own filter discards the rows
	pastLimit                   // the same, while a LIMIT waits for a few in an index's order
	pastIndex                   // the index is read far beyond the entries that match
	fromJoin
	inOrder
	toExtreme
)

// A route is a way to read only the rows that survive some loss, given the right index.
type route struct {
	kind routeKind
	ask  *indexing.Ask
	// others are asked beside it, as when min() and max() are of different columns.
	others []*indexing.Ask
	loss   loss
	joined []*indexing.Term
	stake  plan.Work
	// before is the buffers that the route would replace, and extra is what it costs beside its table.
	before, extra float64
}

// routes returns one for each place where the account shows many rows, or pages, going to waste.
func (c *scanCase) routes() (all []route) {
	// mostKept is the part of the rows that may survive a loss that is worth avoiding.
	const mostKept, mostKeptByLimit, fewestToOrder = 0.1, 0.25, 10
	all = c.ownRoutes()
	for i, l := range c.fate {
		// Where each row takes a buffer, or the scan wants an index anyway, fewer rows are worth an order.
		worthAnOrder := l.kind != inJoin && (l.in >= leastGain*leastBlocks && c.blocks >= leastGain*leastBlocks || l.in >= fewestToOrder && c.discards())
		if l.fence != nil || l.in < leastRows && !worthAnOrder {
			continue
		}
		switch {
		case l.kind == inJoin && l.kept() <= mostKept:
			other := otherSide(l.at, l.from)
			all = append(all, c.joinRoute(l, c.aliasesBelow(other), c.distinctRows(other))...)
		case l.kind == atLimit && l.kept() <= mostKeptByLimit:
			all = append(all, c.limitRoute(l, c.fate[:i])...)
		case l.kind == atExtreme && i == 0:
			all = append(all, c.extremeRoute(l)...)
		}
	}
	return all
}

// leastRowsALoop is the fewest that a filter can be judged on, since the rows of a search for one or two are rounded too coarsely.
const leastRowsALoop = 5

// discards reports whether the filter throws away enough that it may be at fault.
func (c *scanCase) discards() bool {
	const leastDiscarded = 0.7
	return c.discarded() >= leastDiscarded && c.removed >= leastRows && c.costliest.Fields.Text("Filter") != ""
}

func (c *scanCase) ownRoutes() []route {
	own := route{ask: c.ask, stake: c.work, before: c.blocks}
	changed := *c.ask
	switch limit := limitAbove(c.top); {
	case !c.discards() && c.overreadsIndex():
		own.kind = pastIndex
	case !c.discards():
		return nil
	case c.removed < leastRowsALoop*c.starts:
		// Each outer row is looked up only to be discarded, so the query should start from this table instead.
		// The rows that were looked up may be unlike the rest, so the statistics have their say.
		expected, _ := c.table.Expected(c.filtered)
		if c.table.Root == nil || expected > leastShare && expected < 1 {
			return nil
		}
		changed = c.unjoined()
		changed.Searches, own.ask = 1, &changed
	case limit != nil && c.costliest.Index != "" && (c.walkedOrder() != nil || c.searched == nil):
		changed.Order, changed.Wanted = c.walkedOrder(), max(1, c.rows/max(1, c.starts))
		if c.filled(limit) {
			// The rows that the walk did not reach may hold many more matches.
			expected := min(1, c.costliest.Estimate.Rows/(c.ask.Rows*c.ask.Clauses[0].Share))
			changed.Clauses = []indexing.Clause{c.ask.Clauses[0], {Terms: c.filtered, Share: max(expected, c.ask.Clauses[1].Share)}}
		}
		own.kind, own.ask, own.loss = pastLimit, &changed, loss{at: limit}
	case flow.MayStopEarly(c.top) && c.read()/max(1, c.starts) < 0.9*c.ask.Rows*c.ask.Clauses[0].Share:
		changed.Wanted, own.ask = max(1, c.rows/max(1, c.starts)), &changed
	}
	return []route{own}
}

// filled reports whether a Limit got all the rows that it asked for, and so stopped its input.
func (c *scanCase) filled(limit *plan.Node) bool { return limit.Actual.Rows >= limit.Estimate.Rows }

// walkedOrder returns the order that the query takes from the index in use, or nil if it is not known to need one.
func (c *scanCase) walkedOrder() []sqltree.SortKey {
	order, text := c.table.OrderOf(c.costliest.Index), c.statement()
	if c.costliest.Fields.Text("Scan Direction") == "Backward" {
		for i := range order {
			order[i] = order[i].Reversed()
		}
	}
	outermost := limitAbove(c.top).Parent == nil
	foreign := func(key sqltree.SortKey) bool { return !c.table.IsOwn(key.Expr) }
	switch {
	case outermost && text.Order != nil && !slices.ContainsFunc(text.Order, foreign) && (order != nil || len(c.groups) == 1):
		return text.Order
	case outermost && text.known && text.Order == nil:
		return nil
	default:
		return order
	}
}

// joinRoute searches the table for each of some rows of the source, in place of reading it and then joining.
func (c *scanCase) joinRoute(l loss, source map[string]bool, searches float64) []route {
	links := c.linksBelow(l.at)
	for i, l := range links {
		own := c.inOwnTerms(l.Expr)
		links[i] = link{own, aliasesIn(own)}
	}
	conditions, between := towards(links, c.aliases(), source)
	rt := route{kind: fromJoin, loss: l, stake: c.dragged(l), before: c.blocks}
	for _, condition := range conditions {
		rt.joined = append(rt.joined, c.table.Terms(condition)...)
	}
	// What the scan is searched by already cannot be what it lacks.
	probed := slices.ContainsFunc(c.searched, (*indexing.Term).IsJoined)
	if rt.joined == nil || probed && between != "" || c.table.Leaf == nil && c.hasKeyFor(rt) {
		return nil
	}
	ask := c.unjoined()
	offered := max(1, ask.Rows*ask.Kept())
	matched := offered * l.kept()
	if l.joins == nil && !probed {
		matched = l.out
	}
	if between != "" {
		searches = matched
		for _, g := range c.groupsBelow(l.at) {
			if slices.Contains(g.aliases(), between) {
				searches = min(searches, g.rows)
			}
		}
	}
	if l.from.Type == "Materialize" && l.joins == nil {
		rt.before += l.in / rowsAPage // the same rows are compared again and again
	}
	ask.Searches = max(1, searches)
	share := max(matched, 0.5) / ask.Searches / offered
	// The join may have discarded rows by conditions on other tables too, which no search of this one would.
	if expected, known := c.table.Expected(rt.joined); known && l.joins != nil && between == "" {
		share = max(share, expected)
	}
	ask.Clauses = append(ask.Clauses, indexing.Clause{Terms: rt.joined, Share: min(1, share)})
	rt.ask = &ask
	return []route{rt}
}

// hasKeyFor reports whether a plan alone shows that the table has a unique index on a join's columns, or all but shows it.
func (c *scanCase) hasKeyFor(rt route) bool {
	if len(rt.joined) == 1 && slices.Equal(rt.joined[0].Reads, []string{"id"}) {
		return true
	}
	searchedBy := func(term *indexing.Term) bool {
		return slices.ContainsFunc(c.searched, func(other *indexing.Term) bool { return slices.Equal(other.Reads, term.Reads) })
	}
	input := c.top
	for input.Parent != nil && !input.Parent.IsJoin() {
		input = input.Parent
	}
	unique := input.Parent != nil && input.Relationship == "Inner" && input.Parent.Fields.Text("Inner Unique") == "true" && (input.Parent == rt.loss.at || rt.loss.kind == atLimit)
	return unique || slices.ContainsFunc(rt.joined, searchedBy)
}

// unjoined returns the scan's ask without the clauses that take values from another table's rows.
// Their columns would be handed on to the join instead.
func (c *scanCase) unjoined() indexing.Ask {
	ask := *c.ask
	ask.Clauses, ask.Outputs = nil, slices.Clone(ask.Outputs)
	for _, clause := range c.ask.Clauses {
		if !slices.ContainsFunc(clause.Terms, (*indexing.Term).IsJoined) {
			ask.Clauses = append(ask.Clauses, clause)
			continue
		}
		for _, term := range clause.Terms {
			if ask.Outputs != nil {
				ask.Outputs = append(ask.Outputs, term.Reads...)
			}
		}
	}
	return ask
}

// dragged returns the work of reading the rows and of carrying them to where they die.
func (c *scanCase) dragged(l loss) plan.Work {
	work := c.work
	for n := c.top; n != nil && n != l.at && l.at.Contains(n); n = n.Parent {
		work.Add(&n.Parent.Self)
		inputs := n.Parent.Inputs()
		if n.Parent.Type == "Nested Loop" && len(inputs) == 2 && inputs[0] == n {
			inner := c.below(inputs[1])
			work.Add(&inner)
		}
	}
	if !l.at.Contains(c.top) {
		work.Add(&l.at.Self) // a leaf's own Sort
	}
	return work
}

// limitRoute reads the table in the order of the sort, if that is by its own columns. If it is by another
// table's, which can be read in that order, this one is searched for each of that one's first rows.
func (c *scanCase) limitRoute(l loss, earlier fate) []route {
	order, ok := c.keys(l.at, "Sort Key")
	if !ok || order == nil {
		return nil
	}
	for i := range order {
		order[i].Expr = c.inOwnTerms(order[i].Expr)
	}
	if own := c.orderRoute(l, earlier, order); own != nil {
		return own
	}
	for _, g := range c.groupsBelow(l.at) {
		leader := c.caseOf(g)
		at := slices.IndexFunc(leader.fate, func(other loss) bool { return other.at == l.at })
		if g == c.scanGroup || leader.ask == nil || at < 0 || leader.fate[at].fence != nil {
			continue
		}
		if led := leader.orderRoute(l, leader.fate[:at], order); led != nil && led[0].ask.Propose() != nil {
			return c.joinRoute(l, c.aliasesBelow(g.top), led[0].ask.Wanted*led[0].ask.Searches)
		}
	}
	return nil
}

func (c *scanCase) orderRoute(l loss, earlier fate, order []sqltree.SortKey) []route {
	const blocksAJoin = 3
	if slices.ContainsFunc(order, func(key sqltree.SortKey) bool { return len(c.table.Reads(key.Expr)) == 0 }) ||
		slices.ContainsFunc(earlier, func(other loss) bool { return other.kind != inJoin }) {
		return nil
	}
	ask := *c.ask
	if l.joins != nil {
		ask = c.unjoined()
		ask.Searches = max(1, c.counts.Starts(l.at)/flow.Processes(l.at))
	}
	// The joins may discard rows, or multiply them.
	passing := min(1, l.in/max(1, ask.Searches*ask.Rows*ask.Kept()))
	ask.Order, ask.Wanted = order, max(1, (l.out+l.at.RowsMargin()/flow.Processes(l.at))/ask.Searches)/cmp.Or(min(passing, earlier.kept()), 1)
	if l.joins == nil {
		ask.Wanted = max(1, l.out/ask.Searches)
	}
	rt := route{kind: inOrder, ask: &ask, loss: l, stake: c.dragged(l), before: c.blocks}
	if l.joins != nil {
		rt.before, rt.extra = c.blocksBelow(l.at), ask.Searches*ask.Wanted*blocksAJoin*float64(len(l.joins))
	}
	return []route{rt}
}

// extremeRoute takes each min() or max() from the end of an index.
func (c *scanCase) extremeRoute(l loss) []route {
	rt := route{kind: toExtreme, loss: l, stake: c.dragged(l), before: c.blocks}
	seen := map[string]bool{}
	for _, argument := range c.aggregation(l.at).extremes {
		argument = c.inOwnTerms(argument)
		if !c.table.IsOwn(argument) {
			return nil
		}
		ask := *c.ask
		ask.Order, ask.Wanted = []sqltree.SortKey{{Expr: argument}}, 1
		if !seen[argument.SQL] {
			seen[argument.SQL] = true
			rt.others = append(rt.others, &ask)
		}
	}
	rt.ask, rt.others = rt.others[0], rt.others[1:]
	return []route{rt}
}
