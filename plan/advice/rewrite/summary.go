package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A summary is a subquery that makes one row of aggregates, such as
//
//	(SELECT 1.2 * avg(price) FROM wines b WHERE b.region = a.region AND b.in_stock)
//
// It may stand in an expression, in a FROM, in a WITH or in a UNION. Its aggregates can be worked out
// somewhere else, for more rows than it asks for, since nothing in them can raise an error.
type summary struct {
	*sqltree.Query
	scalar *sqltree.Expr   // that holds it, if it is a value in an expression
	calls  []*sqltree.Expr // its aggregates
	links  []outerLink     // its conditions that name an outer column
	local  []*sqltree.Expr // the other terms of its WHERE
}

// An outerLink is a condition that ties a summary to a row of an outer query.
type outerLink struct {
	term *sqltree.Expr
	// These are set if it compares a value of the summary's rows, on the left, with one of the outer row.
	inner, outer *sqltree.Expr
	operator     string
}

// nullForNoRows lists the aggregates that give NULL for no rows. count gives 0, and what the others give is not known.
var nullForNoRows = append([]string{
	"sum", "avg", "min", "max", "bool_and", "bool_or", "every", "bit_and", "bit_or", "string_agg", "array_agg", "json_agg", "jsonb_agg",
}, spreadFunctions...)

// summaries returns those that pass a test. Of two that are nested, only the inner one is returned.
func (w *Rewriter) summaries(test func(*summary) bool) (all []*summary) {
	for _, q := range slices.Backward(w.Queries) {
		if slices.ContainsFunc(all, func(inner *summary) bool { return inner.Within(q) }) {
			continue
		}
		if s := w.summaryOf(q); s != nil && test(s) {
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b *summary) int { return a.Start - b.Start })
	return all
}

// summaryOf returns nil for a query that is no summary.
func (w *Rewriter) summaryOf(q *sqltree.Query) *summary {
	hasOwnSources := q.From != nil && q.With == nil
	isPlainSubquery := q.Parent != nil && isPlainSelect(q) && hasOwnSources
	keepsItsRow := q.Having == nil && q.Offset == nil && (q.Limit == nil || q.Limit.IsLiteral(sqltree.Number, "1"))
	sortsRows := q.Distinct || q.OrderBy != nil || q.WindowClause.End > q.WindowClause.Start
	if !isPlainSubquery || !keepsItsRow || sortsRows {
		return nil
	}
	s := &summary{Query: q, calls: w.exprsOf(q, w.isAggregate)}
	if s.calls == nil || w.returnsSets(q) || !w.canComputeWhole(q, s.calls) {
		return nil
	}
	if at := slices.IndexFunc(w.Exprs, func(e *sqltree.Expr) bool { return e.Query == q && e.Is(sqltree.Scalar) }); at >= 0 {
		s.scalar = w.Exprs[at]
	}
	if !w.readConditions(s) || !w.hasPlainTargets(s) || !w.givesOneGroup(s) {
		return nil
	}
	return s
}

// readConditions sorts a summary's conditions into links and local ones. It reports false if an outer column is named where it cannot be moved from.
func (w *Rewriter) readConditions(s *summary) bool {
	for _, condition := range w.exprsOf(s.Query, isWholeCondition) {
		for _, term := range condition.Terms() {
			switch {
			case w.outerNames(s, term) == nil && term.Join == nil:
				s.local = append(s.local, term)
			case w.outerNames(s, term) == nil:
			case term.Join != nil && (term.Join.Join != sqltree.Inner || mayBeMissing(term.Join)):
				return false
			default:
				s.links = append(s.links, w.linkOf(s, term))
			}
		}
	}
	var movable []*sqltree.Expr
	for _, l := range s.links {
		movable = append(movable, w.namesIn(l.term)...)
	}
	for _, target := range s.Targets {
		movable = append(movable, w.besideAggregates(target.Expr)...)
	}
	return lists.Every(w.namesUnder(s.Query), func(name *sqltree.Expr) bool {
		source := w.column(name).source
		return source != nil && (source.In.Within(s.Query) || slices.Contains(movable, name))
	})
}

// outerNames returns the columns of outer queries that a part of a summary names.
func (w *Rewriter) outerNames(s *summary, e *sqltree.Expr) []*sqltree.Expr {
	return lists.Filter(w.namesIn(e), func(name *sqltree.Expr) bool {
		source := w.column(name).source
		return source != nil && !source.In.Within(s.Query)
	})
}

func (w *Rewriter) linkOf(s *summary, term *sqltree.Expr) outerLink {
	if !term.Is(sqltree.Operator, "=", notDistinct, "<", "<=", ">", ">=") || term.HasFunc(hasQuery) {
		return outerLink{term: term}
	}
	c := comparing(term, w.outerNames(s, term.Args[0]) == nil)
	l := outerLink{term, c.key, c.values[0], c.operator}
	isInner := w.outerNames(s, l.inner) == nil && l.inner.Has(sqltree.Column)
	if !isInner || len(w.outerNames(s, l.outer)) != len(w.namesIn(l.outer)) {
		return outerLink{term: term}
	}
	return l
}

// besideAggregates returns the parts of a target that are worked out after its aggregates.
func (w *Rewriter) besideAggregates(e *sqltree.Expr) []*sqltree.Expr {
	if w.isAggregate(e) {
		return nil
	}
	parts := []*sqltree.Expr{e}
	for _, arg := range e.Args {
		parts = append(parts, w.besideAggregates(arg)...)
	}
	return parts
}

// hasPlainTargets reports whether the targets are made of known aggregates, constants and outer columns alone.
func (w *Rewriter) hasPlainTargets(s *summary) bool {
	isUnknown := func(call *sqltree.Expr) bool {
		return call.Name != "count" && !slices.Contains(nullForNoRows, call.Name)
	}
	// Outside its subquery, a COLLATE would overrule the collation of what the value is compared with.
	cannotMove := func(e *sqltree.Expr) bool {
		isOwnColumn := e.Is(sqltree.Column) && w.outerNames(s, e) == nil
		return isOwnColumn || hasQuery(e) || isWindowed(e) || e.Is(sqltree.Collate)
	}
	return !slices.ContainsFunc(s.calls, isUnknown) && !slices.ContainsFunc(s.Targets, func(target sqltree.Target) bool {
		return slices.ContainsFunc(w.besideAggregates(target.Expr), cannotMove)
	})
}

// givesOneGroup reports whether a summary has no GROUP BY, or only the one by its links' keys that ORMs write.
// With that, it gives no row where it would count none, which in an expression is NULL.
func (w *Rewriter) givesOneGroup(s *summary) bool {
	return s.GroupBy == nil || s.scalar != nil && lists.Every(s.GroupBy, func(key *sqltree.Expr) bool {
		return slices.ContainsFunc(s.links, func(l outerLink) bool { return l.operator == "=" && w.isKey(l) && w.isSameExpr(l.inner, key) })
	})
}

// isKey reports whether a link compares values in the way in which its inner side groups and sorts them, so that an outer value equals at most one group.
func (w *Rewriter) isKey(l outerLink) bool {
	if l.inner == nil || l.term.Has(sqltree.Collate) {
		return false
	}
	ignoresCase := func(e *sqltree.Expr) bool {
		c := w.column(e)
		isOpaque := e.Is(sqltree.Column) && c.BaseType == "" && w.typeOf(e).Category == stringCategory
		return isOpaque || c.Inexact && c.Category == stringCategory && c.BaseType != "bpchar"
	}
	inner, outer := w.typeOf(l.inner), w.typeOf(l.outer)
	isExactNumber := func(t valueType) bool { return isInteger(t.Name) || t.Name == "numeric" }
	switch {
	case inner.Name == "" || inner.Category == recordCategory:
		return false
	case l.outer.HasFunc(ignoresCase):
		return inner.Name == outer.Name && l.inner.Is(sqltree.Column) && w.column(l.inner).Inexact
	default:
		return inner.Name == outer.Name || isExactNumber(inner) && isExactNumber(outer) || isText(inner.Name) && isText(outer.Name)
	}
}
