package indexing

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan/catalog"
)

// bitmapOrs returns, for each OR whose every arm an index could serve, the BitmapOr of those indexes.
func (r *Requirements) bitmapOrs() (all []*Candidate) {
	for _, term := range r.Terms() {
		if term.Test != Or || len(all) == mostOrsTried {
			continue
		}
		if c := r.bitmapOr(term); c != nil {
			all = append(all, c)
		}
	}
	return all
}

// bitmapOr searches for each arm by its own index, which may exist already. It returns nil if any arm can have none.
func (r *Requirements) bitmapOr(term *Term) *Candidate {
	if len(term.Arms) > mostOrArms {
		return nil
	}
	all := &Candidate{Served: []*Term{term}}
	share := r.selectivityOf(setOf(term)) / float64(len(term.Arms))
	for _, arm := range term.Arms {
		// A bitmap gives no order, and always visits the table.
		part := *r
		part.Clauses, part.Order, part.Limit, part.Outputs = []Clause{{Terms: arm, Selectivity: share}}, nil, 0, nil
		c := part.BestExisting()
		if proposed := part.BestNew(); c == nil || proposed != nil && proposed.Blocks*newArmGain < c.Blocks {
			c = proposed
		}
		if c == nil {
			return nil
		}
		for _, index := range c.Indexes {
			if !slices.ContainsFunc(all.Indexes, func(other catalog.Index) bool { return other.Name == index.Name }) {
				all.Indexes = append(all.Indexes, index)
			}
		}
		all.Existing = cmp.Or(all.Existing, c.Existing)
		all.Entries += c.Entries
		all.Fetched += c.Fetched
		all.Blocks += c.Blocks
		all.HeapBlocks += c.HeapBlocks
		all.SeeksNulls = all.SeeksNulls || c.SeeksNulls
	}
	if len(all.Indexes) > mostOrIndexes {
		return nil
	}
	return all
}
