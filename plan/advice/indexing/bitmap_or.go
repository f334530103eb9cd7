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
		if d := r.bitmapOr(term); d != nil {
			all = append(all, d)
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
	share := r.selectivityOf(map[*Term]bool{term: true}) / float64(len(term.Arms))
	for _, arm := range term.Arms {
		// A bitmap gives no order, and always visits the table.
		part := *r
		part.Clauses, part.Order, part.Limit, part.Outputs = []Clause{{Terms: arm, Selectivity: share}}, nil, 0, nil
		d := part.BestExisting()
		if proposed := part.BestNew(); d == nil || proposed != nil && proposed.Blocks*newArmGain < d.Blocks {
			d = proposed
		}
		if d == nil {
			return nil
		}
		for _, index := range d.Indexes {
			if !slices.ContainsFunc(all.Indexes, func(other catalog.Index) bool { return other.Name == index.Name }) {
				all.Indexes = append(all.Indexes, index)
			}
		}
		all.Existing = cmp.Or(all.Existing, d.Existing)
		all.Entries += d.Entries
		all.Fetched += d.Fetched
		all.Blocks += d.Blocks
		all.HeapBlocks += d.HeapBlocks
		all.SeeksNulls = all.SeeksNulls || d.SeeksNulls
	}
	if len(all.Indexes) > mostOrIndexes {
		return nil
	}
	return all
}
