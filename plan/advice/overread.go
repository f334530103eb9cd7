package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/units"
)

// overreadsIndex reports whether a B-tree scan spends most of its buffers in the index, on far more than its matches fill.
func (c *scanCase) overreadsIndex() bool {
	const mapPages = 32_000 // One page of the visibility map covers about this many of the table.
	if !c.Plan.HasBuffers || c.costliest.Indexes() == nil || c.callsUsersFunction() {
		return false
	}
	needsOtherMethod := func(term *indexing.Term) bool {
		return term.Test > indexing.Prefix || term.Test == indexing.Unsearchable && !term.Implied
	}
	if slices.ContainsFunc(c.searched, needsOtherMethod) {
		return false
	}
	searches := c.searches() * float64(len(c.scans))
	inIndex, read := c.blocks, c.read()+c.margin
	for _, n := range c.scans {
		rows := n.Rows().Value + n.RowsRemoved() + n.RowsMargin()
		switch t := c.factsOf(n); {
		case n.Type == "Bitmap Heap Scan":
			inIndex -= blocksOf(&n.Self)
		// In a large table, an index-only scan may turn to another page of the visibility map for each row.
		case n.Type == "Index Only Scan" && t != nil && t.Pages < mapPages:
			inIndex -= n.HeapFetches().Value
		default:
			inIndex -= rows + n.HeapFetches().Value
		}
	}
	needed := searches*blocksASearch + read/fewestEntriesAPage
	return inIndex >= max(leastBlocks, leastInIndexShare*c.blocks, overreadFactor*needed)
}

// lacksLeadingKey reports whether the index in use is read so widely because its leading columns are not fixed.
func lacksLeadingKey(c *scanCase) bool {
	used := c.costliest.Indexes()
	if len(used) > 1 {
		return true
	}
	if c.needs != nil && c.table.Leaf.Index(used[0]) != nil {
		d := c.needs.EstimateExisting(used[0])
		if d == nil {
			return c.searched != nil
		}
		return d.Entries > leastGain*d.Fetched
	}
	// The planner charges for the entries that it has to pass over, but knows nothing of dead ones.
	const costOfARow = 5
	n := c.costliest
	if n.Index == "" {
		n = n.Inputs()[0]
	}
	return c.searched != nil && n.Estimate.TotalCost > max(c.blocks/max(1, c.starts)/2, 2*costOfARow*n.Estimate.Rows)
}

func overreadSymptom(c *scanCase) string {
	used := c.costliest.Indexes()
	symptom := fmt.Sprintf("The search of %s for %s takes %s, to find %s.",
		units.List(used, 3), c.quoteTerms(c.searched), c.cost(&c.work), units.Plural(c.read(), "row"))
	switch {
	case len(used) > 1:
		return symptom + " Each index matches many rows, but far fewer rows match all the indexes."
	case c.table.Leaf == nil:
		return symptom + " The condition probably does not restrict the index's first column, so most of the index is read."
	default:
		return symptom
	}
}
