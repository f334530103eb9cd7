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
	for _, path := range accessPaths(c) {
		f := path.judge(c)
		if f != nil && (best == nil || path.beats(c, f, best)) {
			best = f
		}
	}
	if best != nil && best.Fix == nil && c.unpruned {
		return nil // the finding on the unpruned partitions names the same condition
	}
	return best
}

// beats reports whether a later access path's finding is clearly better than an earlier one's.
func (path accessPath) beats(c *scanCase, f, earlier *Finding) bool {
	if f.symptomIn != nil || earlier.symptomIn != nil {
		return f.symptomIn == nil
	}
	// An order that stops after a few rows stays as fast when more of them match.
	indexesOrder := path.kind == inOrder && f.Fix != nil
	stopsSoon := indexesOrder && f.blocksLeft < leastHeapBlocks && c.rows > earlyStopGain*path.needs.Limit
	return stopsSoon || newIndexGain*f.blocksLeft < earlier.blocksLeft
}

// judge returns the finding for one access path: that the planner passes over its index, that a mismatch hides one, or that one is missing.
func (path accessPath) judge(c *scanCase) *Finding {
	proposed, existing := path.proposed(c), path.existing(c)
	if existing != nil && (proposed == nil || existing.Blocks <= newIndexGain*proposed.Blocks+newIndexSlack) {
		f := path.passedOver(c, existing)
		if f != nil && path.kind == pastLimit {
			path.avoidOrderedScan(c, f)
		}
		return f
	}
	mismatch := path.needs.BestMismatch(func(d *indexing.Candidate) bool {
		if proposed != nil {
			return path.avoids(c, d) && d.Entries <= leastGain*proposed.Entries+leastBlocks
		}
		sparesFilter := path.kind == pastFilter && path.avoids(c, d) && d.Blocks*leastGain <= path.before
		return sparesFilter || path.improves(c, d)
	})
	// If another order of the columns helped, a new index would have been proposed.
	if mismatch == nil || mismatch.Reason == indexing.ColumnOrder && proposed == nil {
		mismatch = path.wrappedTerm(c, proposed)
	}
	if mismatch == nil && proposed == nil && path.kind == pastFilter && c.discarded() >= mostDiscarded {
		mismatch = path.needs.BlockedByPolicy(c.filtered)
	}
	// The rows of a weekday, say, lie all over the index, so only a search for few of them would gain.
	isScattered := mismatch != nil && mismatch.Reason == indexing.Function && !isPeriod(mismatch.Term.Key)
	keepsMany := path.kind == pastFilter && c.discarded() < mostDiscarded
	if proposed == nil && isScattered && keepsMany {
		return nil
	}
	if mismatch == nil && proposed == nil {
		return path.unsortable(c)
	}
	f := path.finding(c)
	f.blocksLeft = min(c.rows*c.discardsLater.kept(), path.before/leastGain)
	f.minor = path.kind == fromJoin && c.share(&path.stake) < leastJoinShare
	if proposed != nil {
		f.blocksLeft, f.Fix = proposed.Blocks+path.extra, &Fix{Indexes: proposed.Indexes}
		f.unindexed = c.costliest.Type == "Seq Scan" && path.needs.BestExisting() == nil
		path.nameTheIndex(c, f, proposed)
	}
	switch {
	case mismatch != nil:
		path.explainMismatch(c, f, mismatch)
	case path.kind == pastLimit && !path.plannerWouldLeave(c, proposed):
		f.Fix, f.indexAdvice = nil, ""
		f.Message = sentences(f.Message, "The planner assumes that the matching rows are evenly spread, so it would not use a new index on "+
			c.keysOf(proposed.Indexes)+". To stop the planner from using the current index, filter in a materialized CTE first. Or sort by an expression that has the same order as "+
			c.quote(path.needs.Order[0].SQL)+". For example, if it is a number, add 0 to it.")
	}
	if path.kind == pastLimit && mismatch == nil {
		path.avoidOrderedScan(c, f)
	}
	if proposed == nil {
		f.Message = sentences(f.Message, whyUnindexable(c, slices.Concat(c.filtered, path.joined)))
	}
	f.indexAdvice = sentences(f.indexAdvice, c.unchecked())
	return f
}

// avoidOrderedScan asks for a rewrite that keeps the planner from scanning an index for the order of a LIMIT. All the matching rows are then read.
func (path accessPath) avoidOrderedScan(c *scanCase, f *Finding) {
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
	f.rewriteBy(rewrite.AvoidOrderedScan, aim)
}

// proposed returns the new indexes for an access path, or nil if they would not pay.
func (path accessPath) proposed(c *scanCase) *indexing.Candidate {
	d := path.needs.BestNew()
	if d == nil || !path.improves(c, d) {
		return nil
	}
	if path.kind == pastLimit && !path.undercutsWalk(c, d) {
		if partial := path.needs.PartialInOrder(); partial != nil && path.improves(c, partial) {
			d = partial
		}
	}
	// The planner may walk one index although it has the right one, and it would pass over a copy of that too.
	if path.kind == pastLimit && !c.table.LacksAny(d.Indexes) {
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

// existing returns the index that exists for an access path, or nil if it would do no better than the plan does now.
func (path accessPath) existing(c *scanCase) *indexing.Candidate {
	d := path.needs.BestExisting()
	if d == nil || !path.improves(c, d) {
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
func (path accessPath) improves(c *scanCase, d *indexing.Candidate) bool {
	if !path.avoids(c, d) {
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
		sparesLargeSort := d.Entries <= mostKeptInOrder*c.read() && c.read() >= leastSortedRows*c.starts
		return gains || sparesLargeSort && after <= path.before
	}
}

// avoids reports whether a candidate searches by the condition, or gives the order, that the waste comes from.
func (path accessPath) avoids(c *scanCase, d *indexing.Candidate) bool {
	switch path.kind {
	case pastFilter, pastLimit:
		return d.ServesAny(c.filtered)
	case pastIndex:
		return d.ServesAny(c.searched)
	case fromJoin:
		return d.ServesAny(path.joined)
	default:
		return d.Ordered && !filtersAlong(c, path.needs.Order[0], d)
	}
}

// filtersAlong reports whether a condition that a candidate cannot search by tests the first key of its order.
// The rows that fail it then lie together, and may be the first that the index gives.
func filtersAlong(c *scanCase, first sqltree.SortKey, d *indexing.Candidate) bool {
	sorted := c.table.Reads(first.Expr)
	return c.removed >= leastSortedRows && slices.ContainsFunc(c.filtered, func(term *indexing.Term) bool {
		testsKey := slices.ContainsFunc(term.Reads, func(name string) bool { return slices.Contains(sorted, name) })
		return testsKey && !term.IsOnColumn() && !d.ServesAny([]*indexing.Term{term}) && !keepsFirstRows(c, first, term)
	})
}

// keepsFirstRows reports whether a condition only cuts off the end of an order, as "t IS NULL OR t < x" does for "t NULLS FIRST".
func keepsFirstRows(c *scanCase, first sqltree.SortKey, term *indexing.Term) bool {
	isKey := func(e *sqltree.Expr) bool { return e.SQL == first.SQL }
	nullsPass, cutsEnd := !first.NullsFirst, false
	for _, arm := range term.Arms {
		nullsPass = nullsPass || len(arm) == 1 && arm[0].Test == indexing.IsNull && isKey(arm[0].Key)
	}
	if column := c.table.Column(first.Name); column.Analyzed() && column.NullShare == 0 {
		nullsPass = true
	}
	for _, arm := range term.Expr.Arms() {
		if !arm.Is(sqltree.Operator, "<", "<=", ">", ">=") || len(arm.Args) != 2 {
			continue
		}
		early, late := arm.Args[0], arm.Args[1]
		if (arm.Name[0] == '>') != first.Descending {
			early, late = late, early
		}
		// What is added to the key does not turn its order round.
		for early.Is(sqltree.Operator, "+", "-") && len(early.Args) == 2 && !early.Args[1].HasFunc(isKey) {
			early = early.Args[0]
		}
		cutsEnd = cutsEnd || isKey(early) && !late.HasFunc(isKey)
	}
	return nullsPass && cutsEnd
}

// plannerWouldLeave reports whether the planner would price a new index below the walk that it has chosen.
// Under a join it may change the whole plan, so there it gets the benefit of the doubt.
func (path accessPath) plannerWouldLeave(c *scanCase, d *indexing.Candidate) bool {
	return path.discard.at != c.costliest.Parent || path.undercutsWalk(c, d)
}

// undercutsWalk compares the planner's prices for all of a new index's matches and for the whole walk. A LIMIT takes the same part of each.
func (path accessPath) undercutsWalk(c *scanCase, d *indexing.Candidate) bool {
	n := c.costliest
	canCompare := c.table.Root != nil && n.Estimate.Known && len(c.scans) == 1
	if !canCompare || path.needs.Order == nil || d.Covers {
		return true
	}
	if keys := d.Keys(); keys != nil && keys[0].SQL == path.needs.Order[0].SQL && d.Indexes[0].Predicate != "" {
		return true // it is the same walk, over fewer rows
	}
	// The rows that fail the conditions which the index cannot test are fetched too.
	fetched := max(1, n.Estimate.Rows)
	if share, known := c.table.ExpectedSelectivity(d.Served); known {
		fetched = max(fetched, share*path.needs.Rows)
	}
	pages := min(fetched, path.needs.Pages, 2*path.needs.Pages*fetched/(2*path.needs.Pages+fetched))
	return pages*c.randomPageCost() < n.Estimate.TotalCost
}

// unsortable reports a sort under a LIMIT that no index was found for.
func (path accessPath) unsortable(c *scanCase) *Finding {
	sortsOneTable := path.kind == inOrder && path.discard.joins == nil
	if !sortsOneTable || path.discard.kept() > mostKeptUnsortable || c.rowsPerStart() < leastRows {
		return nil
	}
	f := path.finding(c)
	f.Message = sentences(f.Message, "No index was found that returns the rows in this order and also skips the rows that fail the conditions.",
		whyNoIndexOn(c, path.needs.Order[0].Expr))
	f.symptomIn = path.discard.at
	return f
}
