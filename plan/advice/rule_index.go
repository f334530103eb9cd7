package advice

import (
	"math"
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/sqltree"
)

// wantsIndex takes the access path that would read the least, and says which index it lacks, or why it does not use one.
func wantsIndex(c *scanCase) (best *Finding) {
	if c.needs == nil {
		return nil
	}
	for _, path := range c.accessPaths() {
		f := c.judgePath(path)
		if f != nil && (best == nil || c.beats(path, f, best)) {
			best = f
		}
	}
	if best != nil && best.Fix == nil && c.unpruned {
		return nil // the finding on the unpruned partitions names the same condition
	}
	return best
}

// beats reports whether a later access path's finding is clearly better than an earlier one's.
func (c *scanCase) beats(path accessPath, f, earlier *Finding) bool {
	if f.symptomIn != nil || earlier.symptomIn != nil {
		return f.symptomIn == nil
	}
	// An order that stops after a few rows stays as fast when more of them match.
	indexesOrder := path.kind == inOrder && f.Fix != nil
	stopsSoon := indexesOrder && f.blocksLeft < leastHeapBlocks && c.rows > earlyStopGain*path.needs.Limit
	return stopsSoon || newIndexGain*f.blocksLeft < earlier.blocksLeft
}

// judgePath returns the finding for one access path: that the planner passes over its index, that a mismatch hides one, or that one is missing.
func (c *scanCase) judgePath(path accessPath) *Finding {
	proposed, existing := c.proposedFor(path), c.existingFor(path)
	if existing != nil && (proposed == nil || existing.Blocks <= newIndexGain*proposed.Blocks+newIndexSlack) {
		f := c.passedOver(path, existing)
		if f != nil && path.kind == pastLimit {
			c.offTheWalk(f, path)
		}
		return f
	}
	mismatch := path.needs.BestMismatch(func(d *indexing.Candidate) bool {
		if proposed != nil {
			return c.avoids(path, d) && d.Entries <= leastGain*proposed.Entries+leastBlocks
		}
		sparesFilter := path.kind == pastFilter && c.avoids(path, d) && d.Blocks*leastGain <= path.before
		return sparesFilter || c.improves(path, d)
	})
	// If another order of the columns helped, a new index would have been proposed.
	if mismatch == nil || mismatch.Reason == indexing.ColumnOrder && proposed == nil {
		mismatch = c.wrappedTerm(path, proposed)
	}
	// The rows of a weekday, say, lie all over the index, so only a search for few of them would gain.
	isScattered := mismatch != nil && mismatch.Reason == indexing.Function && !isPeriod(mismatch.Term.Key)
	keepsMany := path.kind == pastFilter && c.discarded() < mostDiscarded
	if proposed == nil && isScattered && keepsMany {
		return nil
	}
	if mismatch == nil && proposed == nil {
		return c.unsortable(path)
	}
	f := c.pathFinding(path)
	f.blocksLeft = min(c.rows*c.discardsLater.kept(), path.before/leastGain)
	// Nearly every join discards some table's rows, so it has to be a good part of the whole.
	f.minor = path.kind == fromJoin && c.share(&path.stake) < 2*leastShare
	if proposed != nil {
		f.blocksLeft, f.Fix = proposed.Blocks+path.extra, &Fix{Indexes: proposed.Indexes}
		f.unindexed = c.costliest.Type == "Seq Scan" && path.needs.BestExisting() == nil
		c.nameTheIndex(f, path, proposed)
	}
	switch {
	case mismatch != nil:
		c.explainMismatch(f, path, mismatch)
	case path.kind == pastLimit && !c.plannerWouldLeave(path, proposed):
		f.Fix, f.indexAdvice = nil, ""
		f.Message = sentences(f.Message, "The planner takes the matching rows to be evenly spread, and would pass over even an index on "+
			c.keysOf(proposed.Indexes)+". Keep it off this one: sort by an expression such as "+c.quote(path.needs.Order[0].Operand())+
			" + 0, or filter in a materialized CTE first.")
	}
	if path.kind == pastLimit && mismatch == nil {
		c.offTheWalk(f, path)
	}
	if proposed == nil {
		f.Message = sentences(f.Message, c.unindexable(slices.Concat(c.filtered, path.joined)))
	}
	f.indexAdvice = sentences(f.indexAdvice, c.unchecked())
	return f
}

// offTheWalk has a finding try to keep the planner off the index that a LIMIT walks. All the matching rows are then read.
func (c *scanCase) offTheWalk(f *Finding, path accessPath) {
	if path.needs.Order == nil || path.needs.Order[0].Kind != sqltree.Column || c.table.Root == nil {
		return
	}
	walked, pages := path.needs.Order[0].Name, c.needs.Pages
	// Where the table lies in the index's order, the matching rows are in the part that the walk did not reach.
	if math.Abs(c.table.Column(walked).Correlation) > strongCorrelation {
		pages *= 1 - min(1, c.read()/c.needs.Rows)
	}
	aim := c.aimAt(c.scanGroup, walked)
	aim.Doubtful = min(pages, c.costliest.Estimate.Rows)*2 > c.blocks
	f.rewriteBy(rewrite.OffTheWalk, aim)
}

// proposedFor returns the new indexes for an access path, or nil if they would not pay.
func (c *scanCase) proposedFor(path accessPath) *indexing.Candidate {
	d := path.needs.BestNew()
	if d == nil || !c.improves(path, d) {
		return nil
	}
	for _, needs := range path.others {
		more := needs.BestNew()
		if existing := needs.BestExisting(); existing != nil && existing.Ordered {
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

// existingFor returns the index that exists for an access path, or nil if it would do no better than the plan does now.
func (c *scanCase) existingFor(path accessPath) *indexing.Candidate {
	d := path.needs.BestExisting()
	if d == nil || !c.improves(path, d) {
		return nil
	}
	for _, needs := range path.others {
		if other := needs.BestExisting(); other == nil || !other.Ordered {
			return nil
		}
	}
	return d
}

// improves reports whether a candidate avoids the access path's waste, and is estimated to save enough for a finding.
func (c *scanCase) improves(path accessPath, d *indexing.Candidate) bool {
	if !c.avoids(path, d) {
		return false
	}
	after := d.Blocks + path.extra
	gains := after*leastGain <= path.before
	switch path.kind {
	case pastFilter, pastLimit:
		if c.discarded() < mostDiscarded {
			// So many rows are only worth an index where they lie together.
			lieTogether := c.table.Root != nil && !d.Covers && after*(leastGain+1) <= path.before
			return lieTogether && c.discarded() >= leastClusteredDiscarded
		}
		unplaced := c.table.Root == nil || d.SeeksNulls // nothing says where the rows lie
		// An index that finds so few rows saves the work on the others, even if they lie on most of the pages.
		findsVeryFew := d.Fetched <= veryFewKept*c.read() && after <= path.before
		findsFew := unplaced && d.Fetched <= fewKept*c.read()
		return gains || findsVeryFew || findsFew
	case pastIndex:
		return gains && !c.uses(d.Existing)
	case fromJoin:
		return gains
	default:
		// Many small sorts cost little more than as many searches would.
		sparesLargeSort := d.Entries <= mostKeptInOrder*c.read() && c.read() >= leastHeapBlocks*c.starts
		return gains || sparesLargeSort && after <= path.before
	}
}

// avoids reports whether a candidate searches by the condition, or gives the order, that the waste comes from.
func (c *scanCase) avoids(path accessPath, d *indexing.Candidate) bool {
	switch path.kind {
	case pastFilter, pastLimit:
		return d.ServesAny(c.filtered)
	case pastIndex:
		return d.ServesAny(c.searched)
	case fromJoin:
		return d.ServesAny(path.joined)
	default:
		return d.Ordered && !c.filtersAlong(path.needs.Order[0], d)
	}
}

// filtersAlong reports whether a condition that a candidate cannot search by tests the first key of its order.
// The rows that fail it then lie together, and may be the first that the index gives.
func (c *scanCase) filtersAlong(first sqltree.SortKey, d *indexing.Candidate) bool {
	sorted := c.table.Reads(first.Expr)
	return c.removed >= leastHeapBlocks && slices.ContainsFunc(c.filtered, func(term *indexing.Term) bool {
		return !term.IsOnColumn() && !d.ServesAny([]*indexing.Term{term}) && slices.ContainsFunc(term.Reads, func(name string) bool { return slices.Contains(sorted, name) })
	})
}

// plannerWouldLeave reports whether the planner would price a new index below the walk that it has chosen.
func (c *scanCase) plannerWouldLeave(path accessPath, d *indexing.Candidate) bool {
	const randomPage = 4
	n, limit := c.costliest, path.discard.at
	pricesKnown := c.table.Root != nil && n.Estimate.Known
	isPlainWalk := path.needs.Order != nil && len(c.scanGroup.scans) == 1 && limit == n.Parent
	if !pricesKnown || !isPlainWalk || d.Covers {
		return true
	}
	pageCost := c.Plan.Fields.Items("Settings").Number("random_page_cost")
	if !pageCost.Known {
		pageCost.Value = randomPage
	}
	matching := max(1, n.Estimate.Rows)
	pages := min(matching, path.needs.Pages, 2*path.needs.Pages*matching/(2*path.needs.Pages+matching))
	return limit.Estimate.Rows*pages/matching*pageCost.Value < limit.Estimate.TotalCost
}

// unsortable reports a sort under a LIMIT that no index was found for.
func (c *scanCase) unsortable(path accessPath) *Finding {
	sortsOneTable := path.kind == inOrder && path.discard.joins == nil
	if !sortsOneTable || path.discard.kept() > mostKeptUnsortable || c.rows/max(1, c.starts) < leastRows {
		return nil
	}
	f := c.pathFinding(path)
	f.Message = sentences(f.Message, "No index was found that would have the rows in this order, and also spare the scan those that fail its conditions.",
		c.whyNoIndexOn(path.needs.Order[0].Expr))
	f.symptomIn = path.discard.at
	return f
}
