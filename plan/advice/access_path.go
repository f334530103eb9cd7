package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/sqltree"
)

// A pathKind is the waste that an access path would avoid.
type pathKind int

const (
	pastFilter pathKind = iota // the scan's own filter discards the rows
	pastLimit                  // the same, while a LIMIT waits for a few in an index's order
	pastIndex                  // the index is read far beyond the entries that match
	fromJoin
	inOrder
	toMinMax
)

// An accessPath is a way to read only the rows that survive some discard, given the right index.
type accessPath struct {
	kind  pathKind
	needs *indexing.Requirements
	// others are asked beside it, as when min() and max() are of different columns.
	others  []*indexing.Requirements
	discard discard
	joined  []*indexing.Term
	stake   plan.Work
	// before is the buffers that the access path would replace, and extra is what it costs beside its table.
	before, extra float64
}

// accessPaths returns one for each place where the account shows many rows, or pages, going to waste.
func (c *scanCase) accessPaths() (all []accessPath) {
	// mostKept is the part of the rows that may survive a discard that is worth avoiding.
	const mostKept, mostKeptByLimit, fewestToOrder = 0.1, 0.25, 10
	all = c.ownPaths()
	for i, l := range c.discardsLater {
		// Where each row takes a buffer, or the scan wants an index anyway, fewer rows are worth an order.
		worthAnOrder := l.kind != inJoin && (l.in >= leastGain*leastBlocks && c.blocks >= leastGain*leastBlocks || l.in >= fewestToOrder && c.discards())
		if l.fence != nil || l.in < leastRows && !worthAnOrder {
			continue
		}
		switch {
		case l.kind == inJoin && l.kept() <= mostKept:
			other := otherSide(l.at, l.from)
			all = append(all, c.joinPath(l, c.aliasesBelow(other), c.distinctRows(other))...)
		case l.kind == atLimit && l.kept() <= mostKeptByLimit:
			all = append(all, c.limitPath(l, c.discardsLater[:i])...)
		case l.kind == atExtreme && i == 0:
			all = append(all, c.minMaxPath(l)...)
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

func (c *scanCase) ownPaths() []accessPath {
	own := accessPath{needs: c.needs, stake: c.work, before: c.blocks}
	changed := *c.needs
	switch limit := limitAbove(c.top); {
	case !c.discards() && c.overreadsIndex():
		own.kind = pastIndex
	case !c.discards():
		return nil
	case c.removed < leastRowsALoop*c.starts:
		// Each outer row is looked up only to be discarded, so the query should start from this table instead.
		// The rows that were looked up may be unlike the rest, so the statistics have their say.
		expected, _ := c.table.ExpectedSelectivity(c.filtered)
		if c.table.Root == nil || expected > leastShare && expected < 1 {
			return nil
		}
		changed = c.unjoined()
		changed.Searches, own.needs = 1, &changed
	case limit != nil && c.costliest.Index != "" && (c.walkedOrder() != nil || c.searched == nil):
		changed.Order, changed.Limit = c.walkedOrder(), max(1, c.rows/max(1, c.starts))
		if c.filled(limit) {
			// The rows that the walk did not reach may hold many more matches.
			expected := min(1, c.costliest.Estimate.Rows/(c.needs.Rows*c.needs.Clauses[0].Selectivity))
			changed.Clauses = []indexing.Clause{c.needs.Clauses[0], {Terms: c.filtered, Selectivity: max(expected, c.needs.Clauses[1].Selectivity)}}
		}
		own.kind, own.needs, own.discard = pastLimit, &changed, discard{at: limit}
	case flow.MayStopEarly(c.top) && c.read()/max(1, c.starts) < 0.9*c.needs.Rows*c.needs.Clauses[0].Selectivity:
		changed.Limit, own.needs = max(1, c.rows/max(1, c.starts)), &changed
	}
	return []accessPath{own}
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

// joinPath searches the table for each of some rows of the source, in place of reading it and then joining.
func (c *scanCase) joinPath(l discard, source map[string]bool, searches float64) []accessPath {
	links := c.linksBelow(l.at)
	for i, l := range links {
		own := c.inOwnTerms(l.Expr)
		links[i] = link{own, aliasesIn(own)}
	}
	conditions, between := towards(links, c.aliases(), source)
	path := accessPath{kind: fromJoin, discard: l, stake: c.cumulativeCost(l), before: c.blocks}
	for _, condition := range conditions {
		path.joined = append(path.joined, c.table.Terms(condition)...)
	}
	// What the scan is searched by already cannot be what it lacks.
	probed := slices.ContainsFunc(c.searched, (*indexing.Term).IsJoined)
	if path.joined == nil || probed && between != "" || c.table.Leaf == nil && c.hasKeyFor(path) {
		return nil
	}
	needs := c.unjoined()
	offered := max(1, needs.Rows*needs.Selectivity())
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
		path.before += l.in / rowsAPage // the same rows are compared again and again
	}
	needs.Searches = max(1, searches)
	share := max(matched, 0.5) / needs.Searches / offered
	// The join may have discarded rows by conditions on other tables too, which no search of this one would.
	if expected, known := c.table.ExpectedSelectivity(path.joined); known && l.joins != nil && between == "" {
		share = max(share, expected)
	}
	needs.Clauses = append(needs.Clauses, indexing.Clause{Terms: path.joined, Selectivity: min(1, share)})
	path.needs = &needs
	return []accessPath{path}
}

// hasKeyFor reports whether a plan alone shows that the table has a unique index on a join's columns, or all but shows it.
func (c *scanCase) hasKeyFor(path accessPath) bool {
	if len(path.joined) == 1 && slices.Equal(path.joined[0].Reads, []string{"id"}) {
		return true
	}
	searchedBy := func(term *indexing.Term) bool {
		return slices.ContainsFunc(c.searched, func(other *indexing.Term) bool { return slices.Equal(other.Reads, term.Reads) })
	}
	input := c.top
	for input.Parent != nil && !input.Parent.IsJoin() {
		input = input.Parent
	}
	unique := input.Parent != nil && input.Relationship == "Inner" && input.Parent.Fields.Text("Inner Unique") == "true" && (input.Parent == path.discard.at || path.discard.kind == atLimit)
	return unique || slices.ContainsFunc(path.joined, searchedBy)
}

// unjoined returns the scan's requirements without the clauses that take values from another table's rows.
// Their columns would be handed on to the join instead.
func (c *scanCase) unjoined() indexing.Requirements {
	needs := *c.needs
	needs.Clauses, needs.Outputs = nil, slices.Clone(needs.Outputs)
	for _, clause := range c.needs.Clauses {
		if !slices.ContainsFunc(clause.Terms, (*indexing.Term).IsJoined) {
			needs.Clauses = append(needs.Clauses, clause)
			continue
		}
		for _, term := range clause.Terms {
			if needs.Outputs != nil {
				needs.Outputs = append(needs.Outputs, term.Reads...)
			}
		}
	}
	return needs
}

// cumulativeCost returns the work of reading the rows and of carrying them to where they die.
func (c *scanCase) cumulativeCost(l discard) plan.Work {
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

// limitPath reads the table in the order of the sort, if that is by its own columns. If it is by another
// table's, which can be read in that order, this one is searched for each of that one's first rows.
func (c *scanCase) limitPath(l discard, earlier discardList) []accessPath {
	order, ok := c.keys(l.at, "Sort Key")
	if !ok || order == nil {
		return nil
	}
	for i := range order {
		order[i].Expr = c.inOwnTerms(order[i].Expr)
	}
	if own := c.orderPath(l, earlier, order); own != nil {
		return own
	}
	for _, g := range c.groupsBelow(l.at) {
		leader := c.caseOf(g)
		at := slices.IndexFunc(leader.discardsLater, func(other discard) bool { return other.at == l.at })
		if g == c.scanGroup || leader.needs == nil || at < 0 || leader.discardsLater[at].fence != nil {
			continue
		}
		if led := leader.orderPath(l, leader.discardsLater[:at], order); led != nil && led[0].needs.BestNew() != nil {
			return c.joinPath(l, c.aliasesBelow(g.top), led[0].needs.Limit*led[0].needs.Searches)
		}
	}
	return nil
}

func (c *scanCase) orderPath(l discard, earlier discardList, order []sqltree.SortKey) []accessPath {
	const blocksAJoin = 3
	if slices.ContainsFunc(order, func(key sqltree.SortKey) bool { return len(c.table.Reads(key.Expr)) == 0 }) ||
		slices.ContainsFunc(earlier, func(other discard) bool { return other.kind != inJoin }) {
		return nil
	}
	needs := *c.needs
	if l.joins != nil {
		needs = c.unjoined()
		needs.Searches = max(1, c.counts.Starts(l.at)/flow.Processes(l.at))
	}
	// The joins may discard rows, or multiply them.
	passing := min(1, l.in/max(1, needs.Searches*needs.Rows*needs.Selectivity()))
	needs.Order, needs.Limit = order, max(1, (l.out+l.at.RowsMargin()/flow.Processes(l.at))/needs.Searches)/cmp.Or(min(passing, earlier.kept()), 1)
	if l.joins == nil {
		needs.Limit = max(1, l.out/needs.Searches)
	}
	path := accessPath{kind: inOrder, needs: &needs, discard: l, stake: c.cumulativeCost(l), before: c.blocks}
	if l.joins != nil {
		path.before, path.extra = c.blocksBelow(l.at), needs.Searches*needs.Limit*blocksAJoin*float64(len(l.joins))
	}
	return []accessPath{path}
}

// minMaxPath takes each min() or max() from the end of an index.
func (c *scanCase) minMaxPath(l discard) []accessPath {
	path := accessPath{kind: toMinMax, discard: l, stake: c.cumulativeCost(l), before: c.blocks}
	seen := map[string]bool{}
	for _, argument := range c.aggregation(l.at).extremes {
		argument = c.inOwnTerms(argument)
		if !c.table.IsOwn(argument) {
			return nil
		}
		needs := *c.needs
		needs.Order, needs.Limit = []sqltree.SortKey{{Expr: argument}}, 1
		if !seen[argument.SQL] {
			seen[argument.SQL] = true
			path.others = append(path.others, &needs)
		}
	}
	path.needs, path.others = path.others[0], path.others[1:]
	return []accessPath{path}
}
