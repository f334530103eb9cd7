package rewrite

import (
	"slices"
	"strconv"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// neededRows says which rows a query has any use for: the first few of each group, in some order.
type neededRows struct {
	group []*sqltree.Expr
	order []sqltree.SortKey
	limit string // the clause
}

const onlyFirst = "LIMIT 1"

// topRows is a neededRows whose groups and order are plain columns of one table, so that an index can find its rows.
type topRows struct {
	group []column
	order []catalog.Key
	limit string
}

// TopRowsOfEachGroup puts in a table's place only the first rows of each of its groups, fetched by LATERAL.
// The window, DISTINCT or GROUP BY stays, and so does all that the query makes of its rows.
func TopRowsOfEachGroup(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, q := range w.Queries {
		addsRows := q.GroupingSets || w.returnsSets(q)
		if !w.canReshape(q) || w.isCorrelated(q) || addsRows {
			continue
		}
		needed := w.neededBy(q)
		for _, s := range leaves(q.From...) {
			if needed.group == nil || !aim.covers(w.relation(s)) {
				continue
			}
			if w.onlyTable(q) == nil {
				all = append(all, w.topRowsOfJoin(s, needed, aim)...)
			} else if f, ok := w.topRowsBy(needed); ok {
				all = append(all, w.fetchTopRows(q, f, q.Where.Terms(), aim)...)
			}
		}
	}
	return all
}

// neededBy returns no group for a query that has a use for all its rows.
func (w *Rewriter) neededBy(q *sqltree.Query) neededRows {
	windows := w.own(q, isWindowed)
	keepsAllRows := !w.groups(q) && !q.Distinct && !hasLimit(q)
	var keys []*sqltree.Expr
	switch {
	case len(windows) == 1 && keepsAllRows:
		return w.ranked(windows[0])
	case windows != nil:
		return neededRows{}
	case w.groups(q):
		return w.unlessLoose(w.extremes(q))
	case q.DistinctOn != nil:
		var order []sqltree.SortKey
		for _, key := range q.OrderBy {
			key.Expr = sorted(key.Expr)
			order = append(order, key)
		}
		return neededRows{distinctKeys(q), order, onlyFirst}
	case q.Distinct:
		for _, target := range q.Targets {
			keys = append(keys, target.Expr)
		}
	}
	return w.unlessLoose(neededRows{keys, nil, onlyFirst})
}

// unlessLoose returns no group if a group's key could be shown in several ways, as 'Ann' and 'ann' in a citext.
func (w *Rewriter) unlessLoose(needed neededRows) neededRows {
	if slices.ContainsFunc(needed.group, func(key *sqltree.Expr) bool { return w.column(key).Inexact }) {
		return neededRows{}
	}
	return needed
}

// topRowsBy reports false unless every key is a plain column, since only those can be found in an index as they are.
func (w *Rewriter) topRowsBy(needed neededRows) (f topRows, ok bool) {
	f.limit = needed.limit
	for _, e := range needed.group {
		c := w.column(e)
		if c.table == nil || c.BaseType == "" || c.Category == recordCategory {
			return f, false
		}
		if !slices.ContainsFunc(f.group, c.is) {
			f.group = append(f.group, c)
		}
	}
	for _, key := range needed.order {
		c := w.column(key.Expr)
		if c.table == nil || c.BaseType == "" {
			return f, false
		}
		if !slices.ContainsFunc(f.group, c.is) {
			// Where there are no NULLs, the plainer order is the same, and more indexes have it.
			if c.NotNull {
				key.NullsFirst = key.Descending
			}
			f.order = append(f.order, columnKey(c.Name, key.Order()))
		}
	}
	return f, f.group != nil
}

// extremes is for a GROUP BY whose only aggregate is the least, or the greatest, of one column.
func (w *Rewriter) extremes(q *sqltree.Query) neededRows {
	var keys []*sqltree.Expr
	for _, key := range q.GroupBy {
		keys = append(keys, w.grouped(key))
	}
	var order []sqltree.SortKey
	calls := w.aggregates(q)
	for _, call := range calls {
		if !w.isExtreme(call) || call.Name != calls[0].Name || !w.means(call.Args[0], calls[0].Args[0]) {
			return neededRows{}
		}
		order = []sqltree.SortKey{{Expr: call.Args[0], Descending: call.Name == "max"}}
	}
	return neededRows{keys, order, onlyFirst}
}

// ranked is for a subquery that numbers its rows, and whose one reader wants only low numbers.
func (w *Rewriter) ranked(call *sqltree.Expr) neededRows {
	readers := w.readersOf(call.In)
	if len(readers) != 1 || call.Window.Order == nil || !w.callsOwn(call) {
		return neededRows{}
	}
	reader := readers[0]
	terms := reader.In.Where.Terms()
	if join := reader.Parent; join != nil && isFilteredByOn(reader) {
		terms = append(terms, join.On.Terms()...)
	}
	for _, term := range terms {
		c, ok := comparisonOf(term)
		if own := w.column(c.key); !ok || own.source != reader || own.made != call {
			continue
		}
		switch most := w.highest(c); {
		case most == "":
		case call.Name == "row_number":
			return neededRows{call.Window.Partition, call.Window.Order, "LIMIT " + most}
		case call.Name == "rank", call.Name == "dense_rank" && most == "1":
			return neededRows{call.Window.Partition, call.Window.Order, "FETCH FIRST (" + most + ") ROWS WITH TIES"}
		}
	}
	return neededRows{}
}

// highest returns the greatest number that passes a comparison, as SQL, or "".
func (w *Rewriter) highest(c comparison) string {
	if !slices.Contains([]string{"=", "<", "<=", "BETWEEN"}, c.operator) {
		return ""
	}
	value := c.values[len(c.values)-1]
	most, isInt := integer(value)
	if c.operator == "<" {
		most--
	}
	switch {
	case value.Is(sqltree.Parameter):
		return "greatest(" + w.text(value) + "::bigint, 0)"
	case isInt && most > 0:
		return strconv.FormatInt(most, 10)
	default:
		return ""
	}
}
