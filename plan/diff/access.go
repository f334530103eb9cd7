package diff

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
)

// An AccessChange is the leaves of one table, or one plain table, that are read in a new way.
type AccessChange struct {
	Table                 string
	Labels                []string // of the leaves; none for a plain table
	Before, After         string   // the method, with its index
	BeforeWork, AfterWork plan.Work
	Node                  *plan.Node // one of the scans, after
}

func (d *Diff) accessChanges(steps []Step, names *names) []AccessChange {
	type key struct{ table, before, after string }
	var changes []AccessChange
	places := map[key]int{}
	listed := map[string]bool{}
	for i := range steps {
		before, after := &steps[i].Before, &steps[i].After
		inBothPlans := before.Node != nil && after.Node != nil
		if !inBothPlans || !after.Node.IsScan() || d.sameAccess(before.Node, after.Node) {
			continue
		}
		k := key{tableOf(d.After, after.Node), method(d.Before, before.Node, false), method(d.After, after.Node, false)}
		at, known := places[k]
		if !known {
			at, places[k] = len(changes), len(changes)
			changes = append(changes, AccessChange{
				Table: k.table, Before: method(d.Before, before.Node, true), After: method(d.After, after.Node, true), Node: after.Node,
			})
		}
		change := &changes[at]
		if known {
			change.Before, change.After = k.before, k.after
			if k.before == k.after {
				change.After += " on another index"
			}
		}
		change.BeforeWork.Add(&before.Work)
		change.AfterWork.Add(&after.Work)
		if name := names.target(after.Node) + k.before + k.after; d.After.Partitions.LeafOf(after.Node) != nil && !listed[name] {
			listed[name], change.Labels = true, append(change.Labels, d.After.Target(after.Node))
		}
	}
	slices.SortStableFunc(changes, func(a, b AccessChange) int {
		return cmp.Compare(d.moved(&b.BeforeWork, &b.AfterWork), d.moved(&a.BeforeWork, &a.AfterWork))
	})
	return changes
}

func (d *Diff) sameAccess(before, after *plan.Node) bool {
	return before.Type == after.Type && (slices.Equal(before.Indexes(), after.Indexes()) ||
		len(d.Before.Catalog) > 0 && len(d.After.Catalog) > 0 && method(d.Before, before, true) == method(d.After, after, true))
}

// method names a scan's type and indexes. Only a catalog can tell which partitioned index a
// leaf's belongs to, so without one the leaf's own name is given, and only if own is set.
func method(a *analysis.Analysis, n *plan.Node, own bool) string {
	var indexes []string
	table := a.Catalog[catalog.NameOf(n)]
	for _, name := range n.Indexes() {
		if index := table.Index(name); index != nil {
			indexes = append(indexes, index.Root)
		} else if own {
			indexes = append(indexes, name)
		}
	}
	if len(indexes) == 0 {
		return n.Type
	}
	return n.Type + " using " + strings.Join(indexes, " and ")
}
