package indexing

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
)

// eitherWays returns, for each OR whose every arm an index could serve, the bitmap of those indexes.
func (a *Ask) eitherWays() (ways []*Design) {
	const mostTried = 3
	for _, term := range a.Terms() {
		if term.Test != Either || len(ways) == mostTried {
			continue
		}
		if d := a.either(term); d != nil {
			ways = append(ways, d)
		}
	}
	return ways
}

func (a *Ask) either(term *Term) *Design {
	const mostArms, mostIndexes = 64, 4
	if len(term.Arms) > mostArms {
		return nil
	}
	all := &Design{Served: []*Term{term}}
	share := a.share(map[*Term]bool{term: true}) / float64(len(term.Arms))
	for _, arm := range term.Arms {
		// A bitmap gives no order, and always visits the table.
		part := *a
		part.Clauses, part.Order, part.Wanted, part.Outputs = []Clause{{Terms: arm, Share: share}}, nil, 0, nil
		d := part.Present()
		if proposed := part.Propose(); d == nil || proposed != nil && proposed.Blocks*3 < d.Blocks {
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
		if all.Existing == nil {
			all.Existing = d.Existing
		}
		all.Entries += d.Entries
		all.Fetched += d.Fetched
		all.Blocks += d.Blocks
		all.HeapBlocks += d.HeapBlocks
		all.SeeksNulls = all.SeeksNulls || d.SeeksNulls
	}
	if len(all.Indexes) > mostIndexes {
		return nil
	}
	return all
}
