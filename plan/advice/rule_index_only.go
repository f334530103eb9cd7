package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/units"
)

// couldBeIndexOnly finds an index scan that goes to the table for a few narrow columns.
func couldBeIndexOnly(r *review) []Finding {
	// A search for a row or two has little to gain, and neither has a scan whose rows lie together.
	const leastRowsALoop, leastBlocksARow, leastOwnShare = 10, 0.2, 0.3
	var findings []Finding
	for _, g := range r.scans {
		n, read, blocks := g.costliest, g.rows+g.removed, float64(g.work.Buffers.Shared())
		if n.Type != "Index Scan" && n.Type != "Bitmap Heap Scan" || len(n.Indexes()) != 1 || g.removed > g.rows ||
			read < leastRowsALoop*g.loops || blocks < leastHeapBlocks || blocks < leastBlocksARow*read || r.share(&g.work) < leastOwnShare {
			continue
		}
		w := r.needsOf(g)
		if w == nil {
			continue
		}
		index := w.leaf.Index(n.Indexes()[0])
		p := &proposal{needs: w, keys: w.keysOf(index)}
		if p.keys == nil || !p.cover() || len(p.include) == 0 {
			continue
		}
		p.predicate = index.Predicate
		if fix := p.fix(true); fix != nil {
			them := "them"
			if len(p.include) == 1 {
				them = "it"
			}
			findings = append(findings, Finding{
				Rule: "index-only", Title: "A scan could be index-only", Node: n, Stake: g.work, Fix: fix,
				Message: fmt.Sprintf("The index finds %s of %s, and each is then fetched from the table only for %s. That takes %s. "+
					"An index that includes %s spares the table, as long as VACUUM keeps its pages all-visible.",
					units.Plural(read, "row"), g.name(), units.List(p.include, maxIncludedColumns), r.cost(&g.work), them),
			})
		}
	}
	return findings
}

// keysOf returns a B-tree's keys, or nil if any is not a plain column. The index may be nil.
func (w *needs) keysOf(index *facts.Index) []key {
	if index == nil || index.Method != "btree" {
		return nil
	}
	var keys []key
	for _, text := range index.Keys {
		column, order := w.scope.SortKey(strings.TrimSpace(text))
		if column == "" {
			return nil
		}
		keys = append(keys, key{column: column, order: order})
	}
	return slices.Clip(keys)
}

// indexOrder returns the order in which the group's index scan gives its rows, if it is known.
func (w *needs) indexOrder(g *scanGroup) []key { return w.keysOf(w.leaf.Index(g.costliest.Index)) }
