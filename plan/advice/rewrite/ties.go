package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A tie is what two rows of a query are known to share. An equality carries that from one table to the next,
// and a key from some of a table's columns to all of them.
type tie struct {
	*Rewriter
	query   *sqltree.Query
	exprs   []*sqltree.Expr
	columns []column
	whole   []*sqltree.Source
	depth   int // of the subquery, below the one that was asked about
	// likelyKey may take columns for a key that the catalog does not declare. It is nil where only proof will do.
	likelyKey func([]column) bool
}

// A stage is where in a query the rows tie.
type stage int

const (
	amongResults stage = iota
	withinGroups       // before DISTINCT ON or a window picks among them
)

func (w *Rewriter) newTie(q *sqltree.Query, keys []*sqltree.Expr, likelyKey func([]column) bool) *tie {
	return (&tie{Rewriter: w, query: q, exprs: keys, likelyKey: likelyKey}).spread()
}

// spread adds all that follows from what is shared.
func (t *tie) spread() *tie {
	for _, key := range t.exprs {
		if c := t.column(key); c.source != nil && !t.has(c) {
			t.columns = append(t.columns, c)
		}
	}
	for known := -1; known < len(t.columns)+len(t.whole); {
		known = len(t.columns) + len(t.whole)
		t.followEqualities()
		for _, s := range fromItems(t.query.From...) {
			if !slices.Contains(t.whole, s) && t.fixesRowOf(s) {
				t.whole = append(t.whole, s)
			}
		}
	}
	return t
}

func (t *tie) has(c column) bool {
	if c.source == nil {
		return false
	}
	return !c.source.In.Within(t.query) || slices.Contains(t.whole, c.source) || slices.ContainsFunc(t.columns, c.is)
}

// isOneRow reports whether the two rows hold the same row of every source.
func (t *tie) isOneRow() bool { return len(t.whole) == len(fromItems(t.query.From...)) }

func (t *tie) shares(e *sqltree.Expr) bool {
	switch {
	case slices.ContainsFunc(t.exprs, func(key *sqltree.Expr) bool { return t.isSameExpr(key, e) }), isWindowed(e):
		return true
	case t.isAggregate(e), e.Is(sqltree.Call) && t.routine(e).Set:
		return false
	case e.Is(sqltree.Column):
		return t.has(t.column(e)) || t.isOneRow()
	case e.Query != nil:
		sources, traced := t.sourcesIn(e)
		varies := func(c column) bool { return slices.Contains(sources, c.source) && !t.has(c) }
		return t.isOneRow() || traced && !slices.ContainsFunc(t.columnsIn(e), varies)
	default:
		return lists.Every(e.Args, t.shares)
	}
}

func (t *tie) followEqualities() {
	learn := func(c column, join *sqltree.Source) {
		if c.source != nil && !t.has(c) && t.enforcesEquality(join, c.source) {
			t.columns = append(t.columns, c.neverNull())
		}
	}
	for _, condition := range t.exprsOf(t.query, isWholeCondition) {
		for _, term := range condition.Terms() {
			for side := range term.Args {
				if term.Is(sqltree.Operator, "=") && t.shares(term.Args[side]) {
					learn(t.column(term.Args[1-side]), term.Join)
				}
			}
		}
	}
	for _, join := range t.sourcesOf(t.query) {
		for _, name := range join.Using {
			pair := t.columnsUsed(join, name)
			for side := range pair {
				if t.has(pair[side]) {
					learn(pair[1-side], join)
				}
			}
		}
	}
}

// enforcesEquality reports whether an equality in a join, or in WHERE if that is nil, settles a column of a source.
// An outer join keeps the rows of one side whether they match or not.
func (t *tie) enforcesEquality(join, s *sqltree.Source) bool {
	if join == nil || join.Join == sqltree.Inner {
		return true
	}
	optional := join.Right
	if join.Join == sqltree.Right {
		optional = join.Left
	}
	return holds(optional, s) && t.isPresenceFixed(s, t.has)
}

// fixesRowOf reports whether what is shared of a source settles all its columns.
func (t *tie) fixesRowOf(s *sqltree.Source) bool {
	const deepest = 5 // each level may ask the next one several times
	if inner := queryOf(s); inner != nil {
		return inner.Kind == sqltree.Select && t.depth < deepest && t.inside(s, inner).looksAlike(amongResults)
	}
	own := lists.Filter(t.columns, func(c column) bool { return c.source == s && c.table != nil })
	for i, c := range own {
		// The rows that an outer join makes up are all alike.
		own[i].NotNull = c.NotNull || c.table.Column(c.Name).NotNull
	}
	return holdsKey(own) || t.likelyKey != nil && t.likelyKey(own)
}

// inside returns the same tie in the terms of a subquery.
func (t *tie) inside(s *sqltree.Source, inner *sqltree.Query) *tie {
	within := &tie{Rewriter: t.Rewriter, query: inner, likelyKey: t.likelyKey, depth: t.depth + 1}
	outputs := t.outputs(inner)
	for i, c := range t.columnsOf(s) {
		switch {
		case !t.has(c):
		case c.made != nil && c.made.In == inner:
			within.exprs = append(within.exprs, c.made)
		default:
			within.columns = append(within.columns, outputs[i])
		}
	}
	return within.spread()
}

// looksAlike reports whether the two rows give the same result, so that it cannot matter which is taken.
func (t *tie) looksAlike(among stage) bool {
	q := t.query
	if q.Kind != sqltree.Select {
		return false
	}
	sameGroup := t.groups(q) && !q.GroupingSets && lists.Every(t.groupKeys(q), t.shares)
	sameDistinctKey := among == amongResults && q.DistinctOn != nil && lists.Every(distinctKeys(q), t.shares)
	oneGroup := sameGroup || sameDistinctKey
	return oneGroup && !t.returnsSets(q) || lists.Every(targetsOf(q), t.shares)
}
