package advice

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A pathKind is the waste that an access path would avoid.
type pathKind int

const (
	pastFilter pathKind = iota // the scan's own filter discards the rows
	pastLimit                  // the same, while a LIMIT waits for a few in an index's order
	pastIndex                  // the index is read far beyond the entries that match
	fromJoin                   // a join discards the rows, which could be searched for by its key
	inOrder                    // the rows are sorted, and a LIMIT keeps a few
	toMinMax                   // the rows are read only for their min() or max()
)

// An accessPath is a way to read only the rows that survive some discard, given the right index.
type accessPath struct {
	kind  pathKind
	needs *indexing.Requirements
	// others are further searches that the path needs, as when min() and max() are of different columns.
	others  []*indexing.Requirements
	discard discard
	joined  []*indexing.Term // the join conditions that the table would be searched by
	stake   plan.Work
	// before is the buffers that the access path would replace, and extra is what it costs beside its table.
	before, extra float64
}

// accessPaths returns an access path for each place where the plan shows many rows, or pages, going to waste.
func accessPaths(c *scanCase) (all []accessPath) {
	all = ownPaths(c)
	for i, d := range c.discardsLater {
		// Where each row takes a buffer, or the scan wants an index anyway, fewer rows are worth an order.
		isCostly := d.in >= leastGain*leastBlocks && c.blocks >= leastGain*leastBlocks
		needsIndex := d.in >= fewestToOrder && c.filterDiscardsMuch()
		worthAnOrder := d.kind != inJoin && (isCostly || needsIndex)
		if d.fence != nil || d.in < leastRows && !worthAnOrder {
			continue
		}
		switch {
		case d.kind == inJoin && d.kept() <= fewKept:
			other := otherSide(d.at, d.from)
			all = append(all, joinPath(c, d, c.aliasesBelow(other), c.distinctRows(other))...)
		case d.kind == atLimit && d.kept() <= mostKeptInOrder:
			all = append(all, limitPath(c, d, c.discardsLater[:i])...)
		case d.kind == atExtreme && i == 0:
			all = append(all, minMaxPath(c, d)...)
		}
	}
	return all
}

// filterDiscardsMuch reports whether the filter throws away enough that it may be at fault.
func (c *scanCase) filterDiscardsMuch() bool {
	return c.discarded() >= leastFilteredOut && c.removed >= leastRows && c.costliest.Fields.Text("Filter") != ""
}

// ownPaths returns the access path that would spare the scan its own waste, in its filter or in its index, if there is any.
func ownPaths(c *scanCase) []accessPath {
	own := accessPath{needs: c.needs, stake: c.work, before: c.blocks}
	changed := *c.needs
	matching := c.needs.Rows * c.needs.Clauses[0].Selectivity // the rows that meet the index's conditions
	switch limit := limitOfWalk(c.top); {
	case !c.filterDiscardsMuch() && c.overreadsIndex():
		own.kind = pastIndex
	case !c.filterDiscardsMuch():
		return nil
	case c.removed < leastRowsALoop*c.starts:
		// Each outer row is looked up only to be discarded, so the query should start from this table instead.
		// The rows that were looked up may be unlike the rest, so the statistics must agree that the filter is selective.
		expected, _ := c.table.ExpectedSelectivity(c.filtered)
		if c.table.Root == nil || expected > leastShare && expected < 1 {
			return nil
		}
		changed = unjoinedRequirements(c)
		changed.Searches, own.needs = 1, &changed
	case limit != nil && walksIndex(c):
		changed.Order, changed.Limit = c.walkedOrder(), c.rowsPerStart()
		if isFilled(limit) {
			// The rows that the walk did not reach may hold many more matches.
			expected := min(1, c.costliest.Estimate.Rows/matching)
			changed.Clauses = []indexing.Clause{c.needs.Clauses[0], {Terms: c.filtered, Selectivity: max(expected, c.needs.Clauses[1].Selectivity)}}
		}
		own.kind, own.needs, own.discard = pastLimit, &changed, discard{at: limit}
	case flow.MayStopEarly(c.top) && c.read()/max(1, c.starts) < nearlyWhole*matching:
		changed.Limit, own.needs = c.rowsPerStart(), &changed
	}
	return []accessPath{own}
}

// walksIndex reports whether the scan reads an index for its order.
func walksIndex(c *scanCase) bool {
	return c.costliest.Index != "" && (c.walkedOrder() != nil || c.searched == nil)
}

// isFilled reports whether a Limit got all the rows that it asked for, and so stopped its input.
func isFilled(limit *plan.Node) bool { return limit.Actual.Rows >= limit.Estimate.Rows }

// walkedOrder returns the order that the query takes from the index in use, or nil if it is not known to need one.
func (c *scanCase) walkedOrder() []sqltree.SortKey {
	order, text := c.table.OrderOf(c.costliest.Index), c.statement()
	if c.costliest.Fields.Text("Scan Direction") == "Backward" {
		for i := range order {
			order[i] = order[i].Reversed()
		}
	}
	outermost := limitOfWalk(c.top).Parent == nil
	foreign := func(key sqltree.SortKey) bool { return !c.table.IsOwn(key.Expr) }
	ordersByOwnColumns := text.Order != nil && !slices.ContainsFunc(text.Order, foreign)
	orderIsOfThisScan := order != nil || len(c.groups) == 1
	switch {
	case outermost && ordersByOwnColumns && orderIsOfThisScan:
		return text.Order
	case outermost && text.known && text.Order == nil:
		return nil
	default:
		return order
	}
}

// joinPath searches the table for each of some rows of the source, in place of reading it and then joining.
func joinPath(c *scanCase, d discard, source map[string]bool, searches float64) []accessPath {
	links := c.linksBelow(d.at)
	for i, condition := range links {
		own := inOwnTerms(c, condition.Expr)
		links[i] = link{own, own.Aliases()}
	}
	conditions, between := towards(links, c.aliases(), source)
	path := accessPath{kind: fromJoin, discard: d, stake: cumulativeCost(c, d), before: c.blocks}
	for _, condition := range conditions {
		path.joined = append(path.joined, c.table.Terms(condition)...)
	}
	// A scan that is searched by a join key already does not lack an index on that.
	probed := c.isSearchedByJoin()
	if path.joined == nil || probed && between != "" {
		return nil
	}
	if c.table.Leaf == nil && path.hasUniqueKey(c) {
		return nil
	}
	needs := unjoinedRequirements(c)
	offered := max(1, needs.Rows*needs.Selectivity())
	matched := offered * d.kept()
	if d.joins == nil && !probed {
		matched = d.out
	}
	if between != "" {
		searches = matched
		for _, g := range c.groupsBelow(d.at) {
			if slices.Contains(g.aliases(), between) {
				searches = min(searches, g.rows)
			}
		}
	}
	if d.from.Type == "Materialize" && d.joins == nil {
		path.before += d.in / rowsAPage // the same rows are compared again and again
	}
	needs.Searches = max(1, searches)
	share := max(matched, 0.5) / needs.Searches / offered
	// The join may have discarded rows by conditions on other tables too, which no search of this one would.
	if expected, known := c.table.ExpectedSelectivity(path.joined); known && d.joins != nil && between == "" {
		share = max(share, expected)
	}
	needs.Clauses = append(needs.Clauses, indexing.Clause{Terms: path.joined, Selectivity: min(1, share)})
	path.needs = &needs
	return []accessPath{path}
}

// hasUniqueKey reports whether a plan alone shows that the table has a unique index on a join's columns, or all but shows it.
func (path accessPath) hasUniqueKey(c *scanCase) bool {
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
	join := input.Parent
	innerUnique := join != nil && input.Relationship == "Inner" && join.Fields.Text("Inner Unique") == "true"
	unique := innerUnique && (join == path.discard.at || path.discard.kind == atLimit)
	return unique || slices.ContainsFunc(path.joined, searchedBy)
}

// unjoinedRequirements returns the scan's requirements without the clauses that take values from another table's rows.
// Their columns would be handed on to the join instead.
func unjoinedRequirements(c *scanCase) indexing.Requirements {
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

// cumulativeCost returns the work of reading the rows and of carrying them to where they are discarded.
func cumulativeCost(c *scanCase, d discard) plan.Work {
	work := c.work
	for n := c.top; n != nil && n != d.at && d.at.Contains(n); n = n.Parent {
		work.Add(&n.Parent.Self)
		inputs := n.Parent.Inputs()
		if n.Parent.Type == "Nested Loop" && len(inputs) == 2 && inputs[0] == n {
			inner := c.below(inputs[1])
			work.Add(&inner)
		}
	}
	if !d.at.Contains(c.top) {
		work.Add(&d.at.Self) // a partition's own Sort
	}
	return work
}

// limitPath reads the table in the order of the sort, if that is by its own columns. If it is by another
// table's, which can be read in that order, this one is searched for each of that one's first rows.
func limitPath(c *scanCase, d discard, earlier discardList) []accessPath {
	order, ok := c.keys(d.at, "Sort Key")
	if !ok || order == nil {
		return nil
	}
	for i := range order {
		order[i].Expr = inOwnTerms(c, order[i].Expr)
	}
	if own := orderPath(c, d, earlier, order); own != nil {
		return own
	}
	for _, g := range c.groupsBelow(d.at) {
		leader := c.caseOf(g)
		at := slices.IndexFunc(leader.discardsLater, func(other discard) bool { return other.at == d.at })
		reachesLimit := at >= 0 && leader.discardsLater[at].fence == nil
		if g == c.scanGroup || leader.needs == nil || !reachesLimit {
			continue
		}
		if led := orderPath(leader, d, leader.discardsLater[:at], order); led != nil && led[0].needs.BestNew() != nil {
			return joinPath(c, d, c.aliasesBelow(g.top), led[0].needs.Limit*led[0].needs.Searches)
		}
	}
	return nil
}

// orderPath reads the table in an order of its own columns, so that a LIMIT stops it. Only joins may discard rows on the way.
func orderPath(c *scanCase, d discard, earlier discardList, order []sqltree.SortKey) []accessPath {
	ordersByOtherTable := slices.ContainsFunc(order, func(key sqltree.SortKey) bool { return len(c.table.Reads(key.Expr)) == 0 })
	onlyJoinsDiscard := lists.Every(earlier, func(other discard) bool { return other.kind == inJoin })
	if ordersByOtherTable || !onlyJoinsDiscard {
		return nil
	}
	needs := *c.needs
	needs.Limit = max(1, d.out/needs.Searches)
	path := accessPath{kind: inOrder, needs: &needs, discard: d, stake: cumulativeCost(c, d), before: c.blocks}
	if d.joins != nil {
		needs = unjoinedRequirements(c)
		needs.Searches = max(1, c.counts.Starts(d.at)/flow.Processes(d.at))
		wanted := max(1, (d.out+d.at.RowsMargin()/flow.Processes(d.at))/needs.Searches)
		// The joins may discard rows, or multiply them.
		passing := min(1, d.in/max(1, needs.Searches*needs.Rows*needs.Selectivity()))
		needs.Limit = wanted / cmp.Or(min(passing, earlier.kept()), 1)
		path.before, path.extra = c.blocksBelow(d.at), needs.Searches*needs.Limit*blocksAJoin*float64(len(d.joins))
	}
	needs.Order = order
	return []accessPath{path}
}

// minMaxPath takes each min() or max() from the end of an index.
func minMaxPath(c *scanCase, d discard) []accessPath {
	path := accessPath{kind: toMinMax, discard: d, stake: cumulativeCost(c, d), before: c.blocks}
	seen := map[string]bool{}
	for _, argument := range c.aggregation(d.at).extremes {
		argument = inOwnTerms(c, argument)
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
