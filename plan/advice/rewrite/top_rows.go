package rewrite

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// neededRows says which rows a query has any use for: the first few of each group, in some order.
type neededRows struct {
	group      []*sqltree.Expr
	order      []sqltree.SortKey
	count      string // as SQL; "" if the query needs all its rows
	withTies   bool
	bothEnds   bool // the last row in the order is needed too, as for min() and max() together
	skipsNulls bool // a row with NULL in the order is never needed
	// isPage is true if the query needs its first rows, with no groups. Those are among the first of each group, whatever the groups are.
	isPage bool
}

// topRows is a neededRows whose groups and order are plain columns of one source, so that an index can find its rows.
type topRows struct {
	source                     *sqltree.Source
	table                      *catalog.Table // that the source is, or takes these columns from
	group                      []column
	sortedBy                   []column
	order                      []catalog.Key // for each of sortedBy
	count                      string
	withTies, bothEnds, isPage bool
	notNull                    []string // the terms that leave out the rows with NULL in the order, if those are not needed
}

// TopRowsOfEachGroup puts in a table's place only the first rows of each of its groups, fetched by LATERAL.
// The window, DISTINCT, GROUP BY or LIMIT stays, and so does all that the query makes of its rows.
func TopRowsOfEachGroup(w *Rewriter, aim Aim) []Rewrite {
	all, keyed := w.topRowsOfQueries(aim)
	opened := w.withCTEsOpen(aim)
	if opened == w {
		return append(keyed, all...)
	}
	inOpened, keyed := opened.topRowsOfQueries(aim)
	if all == nil {
		all = inOpened
	}
	return append(keyed, all...)
}

// topRowsOfQueries returns apart the rewrites that take their keys from a join around the query that groups.
func (w *Rewriter) topRowsOfQueries(aim Aim) (all, keyed []Rewrite) {
	for _, q := range w.Queries {
		if !isPlainSelect(q) || q.GroupingSets || w.returnsSets(q) {
			continue
		}
		needed := w.neededBy(q)
		if needed.count == "" || !w.isRepeatable(q) {
			continue
		}
		for _, s := range fromItems(q.From...) {
			if !w.passesRowsOn(s) {
				continue
			}
			ofJoin := w.topRowsOfJoin(s, needed, aim)
			all = append(all, ofJoin...)
			if search, ok := w.searchOfQuery(s, needed, aim); ok && ofJoin == nil {
				all, keyed = append(all, w.forOwnGroups(search, aim)...), append(keyed, w.forJoinedKeys(search, aim)...)
			}
		}
	}
	return all, keyed
}

// searchOfQuery finds a source's needed rows by its query's own FROM and WHERE.
func (w *Rewriter) searchOfQuery(s *sqltree.Source, needed neededRows, aim Aim) (search groupSearch, ok bool) {
	q := s.In
	search = groupSearch{terms: q.Where.Terms(), levels: w.passedUp}
	if needed.isPage {
		needed.group, search.levels = w.listedKey(s), func(column) []column { return nil }
	}
	search.topRows, ok = w.topRowsBy(s, needed, search.terms, aim)
	if !ok || mayBeMissing(s) || w.isGroupedByKeyOf(s) {
		return search, false
	}
	if w.decidesAlone(s) {
		return search, true
	}
	// The joins are repeated in the search. If they repeat a row of the source, the search returns it several times.
	search.withJoins = true
	sameRow := (&tie{Rewriter: w, query: q, whole: []*sqltree.Source{s}}).spread()
	joinsOnce := sameRow.isOneRow() && !slices.ContainsFunc(sameRow.whole[1:], w.mayBeSeveral)
	countsCopies := needed.isPage || w.hasWindow(q)
	readsCTE := slices.ContainsFunc(w.sourcesUnder(q), func(other *sqltree.Source) bool { return other.CTE != nil })
	return search, !readsCTE && (!countsCopies || joinsOnce)
}

// decidesAlone reports whether each row of a source makes one row of its query's FROM, and WHERE tests no other source.
func (w *Rewriter) decidesAlone(s *sqltree.Source) bool {
	return len(s.In.From) == 1 && lists.Every(joinsAbove(s), func(join *sqltree.Source) bool { return holds(join.Left, s) && w.onlyLooksUp(join) })
}

// listedKey returns a column of a source that WHERE tests against a list, if there is one.
func (w *Rewriter) listedKey(s *sqltree.Source) []*sqltree.Expr {
	for _, term := range s.In.Where.Terms() {
		if r, ok := w.restrictionOf(term); ok && r.isList() && w.column(r.key).source == s {
			return []*sqltree.Expr{r.key}
		}
	}
	return nil
}

// neededBy returns no count for a query that has a use for all its rows.
func (w *Rewriter) neededBy(q *sqltree.Query) neededRows {
	windows := w.exprsOf(q, isWindowed)
	keepsAllRows := !w.groups(q) && !q.Distinct && !hasLimit(q)
	switch {
	case len(windows) == 1 && keepsAllRows:
		return w.neededByRank(windows[0])
	case windows != nil:
		return neededRows{}
	case w.groups(q):
		return w.unlessInexact(w.neededByExtremes(q))
	case q.DistinctOn != nil:
		return neededRows{group: distinctKeys(q), order: orderOf(q), count: "1"}
	case q.Distinct:
		return w.unlessInexact(neededRows{group: targetsOf(q), count: "1"})
	default:
		return neededRows{order: orderOf(q), count: w.pageEnd(q), isPage: true}
	}
}

// pageEnd returns, as SQL, how many rows a query takes in its order, with those that it skips. It returns "" if that is not known,
// or if a row beyond them could raise an error, since a rewrite may read further than the query did.
func (w *Rewriter) pageEnd(q *sqltree.Query) string {
	limit, isFixed := integer(q.Limit)
	offset, skipsFixed := integer(q.Offset)
	hasFixedEnd := isFixed && (q.Offset == nil || skipsFixed)
	switch {
	case q.Limit == nil || q.OrderBy == nil || q.WithTies, w.hasFallibleCondition(q) || slices.ContainsFunc(sortKeys(q), w.mayFail):
		return ""
	case hasFixedEnd && max(limit, offset) < math.MaxInt32:
		return strconv.FormatInt(limit+offset, 10)
	case q.Limit.Is(sqltree.Parameter) && q.Offset == nil:
		return w.text(q.Limit)
	default:
		return ""
	}
}

// unlessInexact returns no count if a group's key could be shown in several ways, as 'Ann' and 'ann' in a citext.
func (w *Rewriter) unlessInexact(needed neededRows) neededRows {
	if slices.ContainsFunc(needed.group, func(key *sqltree.Expr) bool { return w.column(key).Inexact }) {
		return neededRows{}
	}
	return needed
}

// topRowsBy reports false unless the groups' keys and the start of the order are plain columns of the source, since only
// those can be found in an index as they are. In place of the rest of the order, it takes all the rows that tie on the start.
// The terms are those that the search for the rows will test.
func (w *Rewriter) topRowsBy(s *sqltree.Source, needed neededRows, terms []*sqltree.Expr, aim Aim) (f topRows, ok bool) {
	f = topRows{source: s, count: needed.count, withTies: needed.withTies, bothEnds: needed.bothEnds, isPage: needed.isPage}
	plain := func(e *sqltree.Expr) (column, bool) {
		c := w.column(e)
		c.NotNull = c.NotNull || slices.ContainsFunc(terms, w.rejectsNull(e))
		return c, c.source == s && aim.isTable(c.table) && c.isScalar()
	}
	for _, e := range needed.group {
		c, isPlain := plain(e)
		if !isPlain || f.table != nil && c.table != f.table {
			return f, false
		}
		if !slices.ContainsFunc(f.group, c.is) {
			f.group, f.table = append(f.group, c), c.table
		}
	}
	for _, key := range needed.order {
		c, isPlain := plain(key.Expr)
		if !isPlain || c.table != f.table {
			f.withTies = true
			// WITH TIES, unlike LIMIT, refuses a parameter that is NULL.
			return f, f.order != nil && !strings.HasPrefix(f.count, "$")
		}
		if !slices.ContainsFunc(f.group, c.is) {
			if needed.skipsNulls && !c.NotNull {
				f.notNull, c.NotNull = append(f.notNull, c.qualified()+" IS NOT NULL"), true
			}
			// Where there are no NULLs, the plainer order is the same, and more indexes have it.
			if c.NotNull {
				key.NullsFirst = key.Descending
			}
			f.sortedBy, f.order = append(f.sortedBy, c), append(f.order, columnKey(c.Name, key.Order()))
		}
	}
	return f, f.group != nil && (f.order != nil || !f.withTies && !f.bothEnds && !needed.isPage)
}

// neededByExtremes is for a GROUP BY whose only aggregates are the least and the greatest of one column.
func (w *Rewriter) neededByExtremes(q *sqltree.Query) neededRows {
	if q.GroupBy == nil {
		return neededRows{}
	}
	needed := neededRows{group: w.groupKeys(q), count: "1"}
	calls := w.aggregates(q)
	for _, call := range calls {
		if !w.isExtreme(call) || !w.isSameExpr(call.Args[0], calls[0].Args[0]) {
			return neededRows{}
		}
		needed.bothEnds = needed.bothEnds || call.Name != calls[0].Name
		needed.order = []sqltree.SortKey{{Expr: call.Args[0], Descending: call.Name == "max" && !needed.bothEnds}}
	}
	needed.skipsNulls = slices.ContainsFunc(calls, w.isComparedByReader)
	return needed
}

// isComparedByReader reports whether a target's one reader discards the rows in which it is NULL, as it does where it is joined back.
func (w *Rewriter) isComparedByReader(target *sqltree.Expr) bool {
	readers := w.readersOf(target.In)
	if len(readers) != 1 || hasLimit(target.In) || target.In.Distinct {
		return false
	}
	return slices.ContainsFunc(w.directLinks(readers[0]), func(l joinLink) bool { return l.own.made == target })
}

// neededByRank is for a subquery that numbers its rows, and whose one reader wants only low numbers.
func (w *Rewriter) neededByRank(call *sqltree.Expr) neededRows {
	readers := w.readersOf(call.In)
	ordersGroups := call.Window.Order != nil && call.Window.Partition != nil
	if len(readers) != 1 || !ordersGroups || !w.callsBuiltin(call) {
		return neededRows{}
	}
	reader := readers[0]
	for _, term := range w.filtersOf(reader) {
		c, ok := comparisonOf(term)
		if own := w.column(c.key); !ok || own.source != reader || own.made != call {
			continue
		}
		switch most := w.highestPassing(c); {
		case most == "":
		case call.Name == "row_number":
			return neededRows{group: call.Window.Partition, order: call.Window.Order, count: most}
		case call.Name == "rank", call.Name == "dense_rank" && most == "1":
			return neededRows{group: call.Window.Partition, order: call.Window.Order, count: most, withTies: true}
		}
	}
	return neededRows{}
}

// highestPassing returns the greatest number that passes a comparison, as SQL, or "".
func (w *Rewriter) highestPassing(c comparison) string {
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
