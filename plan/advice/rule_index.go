package advice

import (
	"math"
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
)

// wantsIndex takes the route that would read the least, and says which index it lacks, or why it does not use one.
func wantsIndex(c *scanCase) (best *Finding) {
	if c.ask == nil {
		return nil
	}
	for _, rt := range c.routes() {
		f := c.follow(rt)
		if f != nil && (best == nil || c.beats(rt, f, best)) {
			best = f
		}
	}
	if best != nil && best.Fix == nil && c.unpruned {
		return nil // the same condition is told of as the cause of that
	}
	return best
}

// beats reports whether a later route's finding is clearly better than an earlier one's.
func (c *scanCase) beats(rt route, f, earlier *Finding) bool {
	if f.unexplained != nil || earlier.unexplained != nil {
		return f.unexplained == nil
	}
	// An order that stops after a few rows stays as fast when more of them match.
	stopsSoon := rt.kind == inOrder && f.Fix != nil && f.left < leastHeapBlocks && c.rows > 10*rt.ask.Wanted
	return stopsSoon || 2*f.left < earlier.left
}

func (c *scanCase) follow(rt route) *Finding {
	// An index that exists is preferred unless a new one does clearly better.
	const slack = 8
	proposed, present := c.proposed(rt), c.present(rt)
	if present != nil && (proposed == nil || present.Blocks <= 2*proposed.Blocks+slack) {
		f := c.passedOver(rt, present)
		if f != nil && rt.kind == pastLimit {
			c.offTheWalk(f, rt)
		}
		return f
	}
	obstacle := rt.ask.Obstacle(func(d *indexing.Design) bool {
		if proposed != nil {
			return c.avoids(rt, d) && d.Entries <= leastGain*proposed.Entries+leastBlocks
		}
		return c.improves(rt, d) || rt.kind == pastFilter && c.avoids(rt, d) && d.Blocks*leastGain <= rt.before
	})
	// If another order of the columns helped, a new index would have been proposed.
	if obstacle == nil || obstacle.Reason == indexing.ColumnOrder && proposed == nil {
		obstacle = c.wrappedTerm(rt, proposed)
	}
	// The rows of a weekday, say, lie all over the index, so only a search for few of them would gain.
	if proposed == nil && obstacle != nil && obstacle.Reason == indexing.Function && !isPeriod(obstacle.Term.Key) && rt.kind == pastFilter && c.discarded() < 0.9 {
		return nil
	}
	if obstacle == nil && proposed == nil {
		return c.unsortable(rt)
	}
	f := c.routeFinding(rt)
	f.left = min(c.rows*c.fate.kept(), rt.before/leastGain)
	// Nearly every join discards some table's rows, so it has to be a good part of the whole.
	f.minor = rt.kind == fromJoin && c.share(&rt.stake) < 2*leastShare
	if proposed != nil {
		f.left, f.Fix = proposed.Blocks+rt.extra, &Fix{Indexes: proposed.Indexes}
		f.wholeScan = c.costliest.Type == "Seq Scan" && rt.ask.Present() == nil
		c.nameTheIndex(f, rt, proposed)
	}
	switch {
	case obstacle != nil:
		c.blame(f, rt, obstacle)
	case rt.kind == pastLimit && !c.plannerWouldLeave(rt, proposed):
		f.Fix, f.offer = nil, ""
		f.Message = sentences(f.Message, "The planner takes the matching rows to be evenly spread, and would pass over even an index on "+
			c.keysOf(proposed.Indexes)+". Keep it off this one: sort by an expression such as "+c.quote(rt.ask.Order[0].Operand())+
			" + 0, or filter in a materialized CTE first.")
	}
	if rt.kind == pastLimit && obstacle == nil {
		c.offTheWalk(f, rt)
	}
	if proposed == nil {
		f.Message = sentences(f.Message, c.unindexable(slices.Concat(c.filtered, rt.joined)))
	}
	f.offer = sentences(f.offer, c.unchecked())
	return f
}

// offTheWalk has a finding try to keep the planner off the index that a LIMIT walks. All the matching rows are then read.
func (c *scanCase) offTheWalk(f *Finding, rt route) {
	if rt.ask.Order == nil || rt.ask.Order[0].Kind != sqltree.Column || c.table.Root == nil {
		return
	}
	walked, pages := rt.ask.Order[0].Name, c.ask.Pages
	// Where the table lies in the index's order, they are in the part that the walk did not reach.
	if math.Abs(c.table.Column(walked).Correlation) > 0.9 {
		pages *= 1 - min(1, c.read()/c.ask.Rows)
	}
	aim := c.aimAt(c.scanGroup, walked)
	aim.Doubtful = min(pages, c.costliest.Estimate.Rows)*2 > c.blocks
	f.rewriteBy(rewrite.OffTheWalk, aim)
}

// proposed returns the new indexes for a route, or nil if they would not pay.
func (c *scanCase) proposed(rt route) *indexing.Design {
	d := rt.ask.Propose()
	if d == nil || !c.improves(rt, d) {
		return nil
	}
	for _, ask := range rt.others {
		more := ask.Propose()
		if present := ask.Present(); present != nil && present.Ordered {
			continue
		}
		if more == nil {
			return nil
		}
		d.Indexes = append(d.Indexes, more.Indexes...)
		d.Blocks += more.Blocks
	}
	d.Indexes = c.onEachChild(d.Indexes)
	return d
}

// present returns the index that exists for a route, or nil if it would do no better than the plan does now.
func (c *scanCase) present(rt route) *indexing.Design {
	d := rt.ask.Present()
	if d == nil || !c.improves(rt, d) {
		return nil
	}
	for _, ask := range rt.others {
		if other := ask.Present(); other == nil || !other.Ordered {
			return nil
		}
	}
	return d
}

// improves reports whether a design avoids the route's loss, and saves enough by that.
func (c *scanCase) improves(rt route, d *indexing.Design) bool {
	// An index that finds this little saves the work on the rows, even if they lie on most of the pages.
	const few, fewUnplaced, fewInOrder = 0.03, 0.1, 0.25
	if !c.avoids(rt, d) {
		return false
	}
	after := d.Blocks + rt.extra
	gains := after*leastGain <= rt.before
	switch rt.kind {
	case pastFilter, pastLimit:
		if c.discarded() < 0.9 {
			// So many rows are only worth an index where they lie together.
			return c.discarded() >= 0.8 && c.table.Root != nil && !d.Covers && after*(leastGain+1) <= rt.before
		}
		unplaced := c.table.Root == nil || d.SeeksNulls // nothing says where the rows lie
		return gains || d.Fetched <= few*c.read() && after <= rt.before || unplaced && d.Fetched <= fewUnplaced*c.read()
	case pastIndex:
		return gains && !c.uses(d.Existing)
	case fromJoin:
		return gains
	default:
		// Many small sorts cost little more than as many searches would.
		return gains || d.Entries <= fewInOrder*c.read() && after <= rt.before && c.read() >= leastHeapBlocks*c.starts
	}
}

// avoids reports whether a design searches by what the route's loss comes of.
func (c *scanCase) avoids(rt route, d *indexing.Design) bool {
	switch rt.kind {
	case pastFilter, pastLimit:
		return d.ServesAny(c.filtered)
	case pastIndex:
		return d.ServesAny(c.searched)
	case fromJoin:
		return d.ServesAny(rt.joined)
	default:
		return d.Ordered && !c.filtersAlong(rt.ask.Order[0], d)
	}
}

// filtersAlong reports whether a condition that a design cannot search by tests the first key of its order.
// The rows that fail it then lie together, and may be the first that the index gives.
func (c *scanCase) filtersAlong(first sqltree.SortKey, d *indexing.Design) bool {
	sorted := c.table.Reads(first.Expr)
	return c.removed >= leastHeapBlocks && slices.ContainsFunc(c.filtered, func(term *indexing.Term) bool {
		return !term.IsOnColumn() && !d.ServesAny([]*indexing.Term{term}) && slices.ContainsFunc(term.Reads, func(name string) bool { return slices.Contains(sorted, name) })
	})
}

// plannerWouldLeave reports whether the planner would price a new index below the walk that it has chosen.
func (c *scanCase) plannerWouldLeave(rt route, d *indexing.Design) bool {
	const randomPage = 4
	n, limit := c.costliest, rt.loss.at
	if c.table.Root == nil || rt.ask.Order == nil || !n.Estimate.Known || len(c.scanGroup.scans) > 1 || d.Covers || limit != n.Parent {
		return true
	}
	pageCost := c.Plan.Fields.Items("Settings").Number("random_page_cost")
	if !pageCost.Known {
		pageCost.Value = randomPage
	}
	matching := max(1, n.Estimate.Rows)
	pages := min(matching, rt.ask.Pages, 2*rt.ask.Pages*matching/(2*rt.ask.Pages+matching))
	return limit.Estimate.Rows*pages/matching*pageCost.Value < limit.Estimate.TotalCost
}

// unsortable reports a sort under a LIMIT that no index was found for.
func (c *scanCase) unsortable(rt route) *Finding {
	const mostKept = 0.02
	if rt.kind != inOrder || rt.loss.joins != nil || rt.loss.kept() > mostKept || c.rows/max(1, c.starts) < leastRows {
		return nil
	}
	f := c.routeFinding(rt)
	f.Message = sentences(f.Message, "No index was found that would have the rows in this order, and also spare the scan those that fail its conditions.",
		c.whyNoIndexOn(rt.ask.Order[0].Expr))
	f.unexplained = rt.loss.at
	return f
}
