package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// TopRowsByExtreme is TopRowsOfEachGroup for a condition that compares a row with the others of its group, in one of these forms:
//
//	t.x = (SELECT max(x) FROM t o WHERE o.k = t.k)
//	t.id = (SELECT id FROM t o WHERE o.k = t.k ORDER BY x DESC LIMIT 1)
//	NOT EXISTS (SELECT FROM t o WHERE o.k = t.k AND o.x > t.x)
//	LEFT JOIN t o ON o.k = t.k AND o.x > t.x WHERE o.id IS NULL
//
// The condition stays, and is tested on only the rows that lead their groups.
func TopRowsByExtreme(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, s := range w.Sources {
		isPlainTable := aim.isTable(w.relation(s)) && s.Renames == nil && !s.Only
		if !isPlainTable || !w.canBecomeSubquery(s) {
			continue
		}
		for _, term := range w.filtersOf(s) {
			if search, ok := w.searchOfLeaders(s, term, aim); ok {
				all = slices.Concat(all, w.forJoinedKeys(search, aim), w.forOwnGroups(search, aim))
			}
		}
	}
	return all
}

// A selfComparison compares each row of a source with its rivals, which are the rows of a second source on the same table.
type selfComparison struct {
	*Rewriter
	own, rival *sqltree.Source
	terms      []*sqltree.Expr // that pick the rivals of a row
	order      []sqltree.SortKey
	// isExtremeValue is true if the row has to have the min() or the max() of its rivals, which is never NULL.
	isExtremeValue bool
}

func (w *Rewriter) searchOfLeaders(s *sqltree.Source, term *sqltree.Expr, aim Aim) (search groupSearch, ok bool) {
	c := &selfComparison{Rewriter: w, own: s}
	if !c.readsSubquery(term) && !c.readsAntiJoin(term) {
		return search, false
	}
	needed := neededRows{order: c.order, count: "1", withTies: true, skipsNulls: c.isExtremeValue}
	for _, picks := range c.terms {
		if key := c.sharedKey(picks); key != nil {
			needed.group = append(needed.group, key)
			continue
		}
		// A row that is no rival itself might pass without leading its group, unless the query discards it.
		same := c.sameTestOfOwn(picks)
		if same == nil {
			return search, false
		}
		search.terms = append(search.terms, same)
	}
	search.levels = func(key column) []column { return []column{key} }
	search.topRows, ok = w.topRowsBy(s, needed, search.terms, aim)
	if !ok || len(search.order) != len(c.order) {
		return search, false
	}
	// A row with NULL as its key or its value has no rivals. That fails an equality, and passes the other forms.
	passesAlone := !term.Is(sqltree.Operator, "=") && !term.Is(sqltree.InQuery)
	if passesAlone {
		return search, !mayBeMissing(s) && lists.Every(slices.Concat(search.group, search.sortedBy), column.isNotNull)
	}
	return search, true
}

// setRival notes the second source, and reports whether that is the same table.
func (c *selfComparison) setRival(rival *sqltree.Source) bool {
	c.rival = rival
	table := c.relation(rival)
	return rival != c.own && table != nil && table.Name == c.relation(c.own).Name && !rival.Only && rival.Renames == nil
}

func (c *selfComparison) namesSameColumn(own, rival *sqltree.Expr) bool {
	a, b := c.column(own), c.column(rival)
	return a.source == c.own && b.source == c.rival && a.found && a.Name == b.Name
}

// readsSubquery reads the forms that compare a column with a subquery's value.
func (c *selfComparison) readsSubquery(term *sqltree.Expr) bool {
	value, inner := comparedWithQuery(term)
	if inner == nil || c.onlyTable(inner) == nil || !c.setRival(inner.From[0]) {
		return false
	}
	if len(inner.Targets) != 1 || inner.GroupBy != nil || inner.Offset != nil {
		return false
	}
	c.terms = inner.Where.Terms()
	target := inner.Targets[0].Expr
	if c.isExtreme(target) {
		c.order = []sqltree.SortKey{{Expr: value, Descending: target.Name == "max"}}
		c.isExtremeValue = true
		return c.namesSameColumn(value, target.Args[0])
	}
	takesFirst := c.isRowByRow(inner) && inner.Limit.IsLiteral(sqltree.Number, "1") && inner.OrderBy != nil
	if !takesFirst || !c.namesSameColumn(value, target) {
		return false
	}
	// The row itself is the first, or has the first one's value in the order's first key.
	first := orderOf(inner)[0]
	own := c.ownColumnFor(first.Expr)
	first.Expr = own
	c.order = []sqltree.SortKey{first}
	return own != nil && (holdsKey([]column{c.column(value).neverNull()}) || c.isSameExpr(own, value))
}

// ownColumnFor returns a name for the own source's column that a rival's name stands for, or nil.
func (c *selfComparison) ownColumnFor(rival *sqltree.Expr) *sqltree.Expr {
	named := c.column(rival)
	if named.source != c.rival || !named.found {
		return nil
	}
	return &sqltree.Expr{Kind: sqltree.Column, Name: named.label, Alias: c.own.Name(), In: c.own.In}
}

func comparedWithQuery(term *sqltree.Expr) (value *sqltree.Expr, q *sqltree.Query) {
	if term.Is(sqltree.InQuery) {
		return term.Args[0], term.Query
	}
	for side, arg := range term.Args {
		if term.Is(sqltree.Operator, "=") && arg.Is(sqltree.Scalar) {
			return term.Args[1-side], arg.Query
		}
	}
	return nil, nil
}

// readsAntiJoin reads the forms that look for a later row, and keep a row if there is none.
func (c *selfComparison) readsAntiJoin(term *sqltree.Expr) bool {
	switch {
	case term.Is(sqltree.Not) && term.Args[0].Is(sqltree.Exists):
		inner := term.Args[0].Query
		listsTable := c.onlyTable(inner) != nil && c.isRowByRow(inner) && !hasLimit(inner)
		if !listsTable || !c.setRival(inner.From[0]) {
			return false
		}
		c.terms = inner.Where.Terms()
	case term.Is(sqltree.Test, "IS NULL") && term.Join == nil:
		missing := c.column(term.Args[0])
		isJoinedColumn := missing.table != nil && missing.isScalar() && missing.source.Parent != nil
		if !isJoinedColumn || !c.setRival(missing.source) {
			return false
		}
		join := missing.source.Parent
		isOptional := join.Join == sqltree.Left && join.Right == c.rival && holds(join.Left, c.own)
		if !isOptional || !missing.table.Column(missing.Name).NotNull {
			return false
		}
		c.terms = join.On.Terms()
	default:
		return false
	}
	at := slices.IndexFunc(c.terms, func(e *sqltree.Expr) bool { return c.leadingOrder(e) != nil })
	if at < 0 {
		return false
	}
	c.order, c.terms = c.leadingOrder(c.terms[at]), slices.Delete(slices.Clone(c.terms), at, at+1)
	return true
}

// leadingOrder returns the order in which a rival that passes a term comes first, or nil. A further arm of an OR only lets fewer rows lead.
func (c *selfComparison) leadingOrder(term *sqltree.Expr) []sqltree.SortKey {
	for _, arm := range term.Arms() {
		for side, own := range arm.Args {
			if arm.Is(sqltree.Operator, "<", ">") && c.namesSameColumn(own, arm.Args[1-side]) {
				rivalIsGreater := (arm.Name == "<") == (side == 0)
				return []sqltree.SortKey{{Expr: own, Descending: rivalIsGreater}}
			}
		}
	}
	return nil
}

// sharedKey returns the own source's column in a term that sets it equal to the rival's, or nil.
// The rival's may also be set equal to a third column, which the query joins the own one to.
func (c *selfComparison) sharedKey(term *sqltree.Expr) *sqltree.Expr {
	if !term.Is(sqltree.Operator, "=") {
		return nil
	}
	for side, rival := range term.Args {
		own, other := c.ownColumnFor(rival), c.column(term.Args[1-side])
		isJoined := func(l joinLink) bool {
			return l.own.is(c.column(own)) && l.other.is(other) && compareAlike(l.own, other)
		}
		if own != nil && (other.is(c.column(own)) || slices.ContainsFunc(c.directLinks(c.own), isJoined)) {
			return own
		}
	}
	return nil
}

// sameTestOfOwn returns the term by which the query tests its own source just as another tests the rival, or nil.
func (c *selfComparison) sameTestOfOwn(ofRival *sqltree.Expr) *sqltree.Expr {
	spelledFor := func(s *sqltree.Source, term *sqltree.Expr) string {
		var edits []sqltree.Edit
		for _, name := range c.namesIn(term) {
			if c.column(name).source != s || name.In != term.In {
				return ""
			}
			edits = append(edits, c.editOf(name, `"`+name.Name+`"`))
		}
		return c.Text(c.Place(term), edits...)
	}
	wanted := spelledFor(c.rival, ofRival)
	for _, term := range c.filtersOf(c.own) {
		if wanted != "" && !mayBeMissing(c.own) && spelledFor(c.own, term) == wanted {
			return term
		}
	}
	return nil
}
