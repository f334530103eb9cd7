package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltree"
)

// A Nondeterminism is how far a statement leaves it to the plan which rows it returns.
type Nondeterminism int

// The degrees of nondeterminism.
const (
	Deterministic Nondeterminism = iota
	SeldomTied                   // it keeps the first rows of an order that no key settles, but the statistics found next to no ties
	AnyRows                      // it takes rows as they come: by a LIMIT with no ORDER BY, or into a list or a rounded sum
	Tied                         // it keeps the first rows of an order in which many are equal
)

// positionalWindows are the window functions that can give two rows different results although they tie in the window's order.
var positionalWindows = []string{"row_number", "ntile", "lag", "lead", "first_value", "last_value", "nth_value"}

// Nondeterminism says whether another plan may rightly give other rows. The statement is known to return so many, or -1.
func (w *Rewriter) Nondeterminism(returned float64) (most Nondeterminism) {
	w = w.withViewsOpen()
	for _, q := range w.Queries {
		limit, isInteger := integer(q.Limit)
		returnedFewer := isInteger && returned >= 0 && returned < float64(limit)
		unfilled := q == w.Top && q.Offset == nil && returnedFewer
		cutsEnd := q.Limit != nil && !q.WithTies && !unfilled
		cutsStart := q.Offset != nil && !q.Offset.IsLiteral(sqltree.Number, "0")
		cuts := cutsStart || cutsEnd
		if q.DistinctOn != nil {
			most = max(most, w.tieRisk(q, withinGroups, append(sortKeys(q), distinctKeys(q)...)))
		}
		switch {
		case cuts && q.OrderBy == nil:
			most = max(most, min(AnyRows, w.tieRisk(q, amongResults, nil)))
		case cuts:
			most = max(most, w.tieRisk(q, amongResults, sortKeys(q)))
		}
		if w.exprsOf(q, w.dependsOnInputOrder) != nil {
			most = max(most, AnyRows)
		}
		for _, call := range w.exprsOf(q, isWindowed) {
			if call.Is(sqltree.Call, positionalWindows...) {
				most = max(most, w.tieRisk(q, withinGroups, windowKeys(call)))
			}
		}
	}
	if slices.ContainsFunc(w.Sources, w.isNondeterministicView) {
		return max(most, SeldomTied)
	}
	return most
}

// tieRisk says how sure it is that a query's rows look alike if they tie on some keys.
func (w *Rewriter) tieRisk(q *sqltree.Query, among stage, keys []*sqltree.Expr) Nondeterminism {
	likely := nearlyUnique
	if among == withinGroups {
		likely = func(columns []column) bool { return nearlyUnique(columns) || timedApart(columns) }
	}
	switch {
	case w.newTie(q, keys, nil).looksAlike(among):
		return Deterministic
	case w.newTie(q, keys, likely).looksAlike(among):
		return SeldomTied
	default:
		return Tied
	}
}

// dependsOnInputOrder reports whether an aggregate's result depends on the order in which the plan gives it the rows.
func (w *Rewriter) dependsOnInputOrder(e *sqltree.Expr) bool {
	rounds := func(part *sqltree.Expr) bool { return strings.HasPrefix(w.column(part).BaseType, "float") }
	if !w.isAggregate(e) {
		return false
	}
	listsUnordered := strings.HasSuffix(e.Name, "_agg") && !e.Modified && !e.Distinct
	return listsUnordered || e.Is(sqltree.Call, "sum", "avg") && e.HasFunc(rounds)
}

// nearlyUnique reports whether the statistics found next to no repeats in one of a table's columns.
func nearlyUnique(columns []column) bool {
	const nearlyAll = 0.99
	return slices.ContainsFunc(columns, func(c column) bool { return c.table.EstimatedRows > 0 && c.Distinct >= nearlyAll*c.table.EstimatedRows })
}

// timedApart reports whether a table's columns include a timestamp with enough values for each of a group's rows
// to have its own, as when every sensor reports at the same ticks.
func timedApart(columns []column) bool {
	const enough = 0.8
	at := slices.IndexFunc(columns, func(c column) bool { return c.BaseType == instant || c.BaseType == local })
	if at < 0 || len(columns) < 2 {
		return false
	}
	combinations := 1.0
	for _, c := range columns {
		combinations *= max(1, c.Distinct)
	}
	return combinations >= enough*columns[at].table.EstimatedRows && columns[at].Distinct > 0
}
