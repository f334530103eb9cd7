package advice

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/sqltree"
)

// results returns what a grouping node computes, or nil if the plan does not say.
func (r *review) results(n *plan.Node) []*sqltree.Expr {
	keys, ok := r.keys(n, "Output", "Filter")
	if _, verbose := n.Fields.Get("Output"); verbose && ok {
		results := make([]*sqltree.Expr, len(keys))
		for i, key := range keys {
			results[i] = key.Expr
		}
		return results
	}
	for above := n; above != nil; above = above.Parent {
		keepsColumns := above == n || above.Type == "Limit" || isSort(above)
		if !keepsColumns || above.IsSubplan() {
			return nil
		}
	}
	if !mayLoseRows().MatchString(r.SQL) {
		return nil
	}
	return r.statement().Targets
}

// mayLoseRows matches the statements whose aggregates might not need every row. The others are not parsed, which keeps a long log quick.
var mayLoseRows = lazyregexp.New(`(?i)\b(min|max|distinct)\b|\)\s*[<>=]+\s*[01]\b`)

func isExtreme(e *sqltree.Expr) bool {
	return e.Is(sqltree.Call, "min", "max") && len(e.Args) == 1 && e.Window == nil
}

func isAmong(e *sqltree.Expr, keys []sqltree.SortKey) bool {
	return slices.ContainsFunc(keys, func(key sqltree.SortKey) bool { return key.SQL == e.SQL })
}

// An aggregation is what the results of a grouping node ask of its rows.
type aggregation struct {
	extremes, distincts []*sqltree.Expr // the arguments of min() and max(), and of aggregates with DISTINCT
	needsAll            bool
}

func (r *review) aggregation(n *plan.Node) aggregation {
	keys, _ := r.keys(n, "Group Key")
	results := r.results(n)
	a := aggregation{needsAll: results == nil || n.Fields.Items("Grouping Sets") != nil}
	var note func(*sqltree.Expr)
	note = func(e *sqltree.Expr) {
		switch {
		case isAmong(e, keys):
		case e.Kind == sqltree.Column && e.Alias != "" && slices.ContainsFunc(keys, func(key sqltree.SortKey) bool { return key.Alias == e.Alias }):
			// The planner groups by a table's key alone, which settles its other columns.
		case isExtreme(e):
			a.extremes = append(a.extremes, e.Args[0])
		case e.Distinct:
			a.distincts = append(a.distincts, e.Args...)
		case e.Kind == sqltree.Column || e.Kind == sqltree.Opaque:
			a.needsAll = true
		case e.Kind == sqltree.Call && (!e.Has(sqltree.Column) || !e.HasFunc(isExtreme)):
			a.needsAll = true // The call may be an aggregate, such as count(*) or sum().
		default:
			for _, arg := range e.Args {
				note(arg)
			}
		}
	}
	for _, e := range results {
		note(e)
	}
	return a
}

// groupingDiscards says whether a grouping node needs only some of its rows, and whether it computes anything from them.
func groupingDiscards(r *review, n *plan.Node) (kind discardKind, discardsSome, computes bool) {
	if n.Type != "Aggregate" {
		// DISTINCT ON, unlike DISTINCT, picks a row, and the plan does not say which of the two this is.
		return asDuplicates, true, n.Type == "Unique" && !onlyDeduplicates(n)
	}
	switch a := r.aggregation(n); {
	case a.needsAll:
		return 0, false, true
	case a.extremes == nil || a.distincts != nil:
		return asDuplicates, true, a.distincts != nil
	case hasGroupKey(n):
		return inGroup, true, true
	default:
		return atExtreme, true, true
	}
}

// onlyDeduplicates reports whether a Unique is known to stand for an IN or an EXISTS, which can be joined in other ways too.
func onlyDeduplicates(n *plan.Node) bool {
	return len(n.Inputs()) == 1 && len(n.Inputs()[0].Fields.Items("Sort Key")) == 1 && len(n.Fields.Items("Output")) <= 1
}

// picksByRank reports whether a subquery's filter keeps the first rows of each window.
func picksByRank(r *review, scan, window *plan.Node) bool {
	if window.Type != "WindowAgg" {
		return false
	}
	ranks := func(e *sqltree.Expr) bool {
		return e.Window != nil && slices.Contains([]string{"row_number", "rank", "dense_rank"}, e.Name)
	}
	if _, verbose := window.Fields.Get("Output"); verbose && r.find(window, ranks, "Output") == nil {
		return false
	}
	const mostDigits = 3
	isSmallNumber := func(e *sqltree.Expr) bool {
		return e.Kind == sqltree.Constant && e.Type == "" && len(e.Name) <= mostDigits
	}
	keepsFirst := func(e *sqltree.Expr) bool {
		return e.Is(sqltree.Operator, "=", "<", "<=") && len(e.Args) == 2 && isSmallNumber(e.Args[1])
	}
	return window.Fields.Text("Run Condition") != "" || r.find(scan, keepsFirst, "Filter") != nil
}
