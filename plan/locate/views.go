package locate

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lists"
)

// viewOf returns the view that a scan lies in, for a table that the query does not name. A view is an item of FROM that no
// node reads. Of several, it is the one whose column the scan tests, or else the only one that no other scan does.
func (q *Query) viewOf(n *plan.Node) []*piece {
	const mostScans = 50
	var scans []*plan.Node
	views := q.where(func(p *piece) bool { return p.clause == from && p.name != "" && !p.call })
	for _, other := range q.analysis.Plan.Nodes {
		if other.IsScan() && len(scans) < mostScans {
			scans = append(scans, other)
		}
	}
	views = slices.DeleteFunc(views, func(view *piece) bool {
		isCTE := func(p *piece) bool { return p.clause == with && p.name == view.name }
		return q.aliases[view.alias] || q.relations[view.name] || q.where(isCTE) != nil
	})
	tested := func(scan *plan.Node, view *piece) bool {
		return slices.ContainsFunc(q.conditions(scan, -1), func(term *piece) bool {
			return len(term.columns) == 1 && term.columns[0].table == view.alias
		})
	}
	if len(views) > 1 {
		own := lists.Filter(views, func(view *piece) bool { return tested(n, view) })
		if len(own) == 0 {
			own = slices.DeleteFunc(views, func(view *piece) bool {
				return slices.ContainsFunc(scans, func(scan *plan.Node) bool { return tested(scan, view) })
			})
		}
		views = own
	}
	if len(views) != 1 {
		return nil
	}
	return views
}
