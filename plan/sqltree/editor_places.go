package sqltree

import (
	"slices"
	"sort"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqltext"
)

// The parser gives a node the place of one of its tokens. This file works out where it starts and ends.

// id returns the kind of token i. Beyond either end it is a semicolon.
func (d *editor) id(i int) pg.Token {
	if i < 0 || i >= len(d.tokens) {
		return sqltext.Semicolon
	}
	return d.tokens[i].ID
}

func (d *editor) tokenAt(offset int32) int {
	return sort.Search(len(d.tokens), func(i int) bool { return d.tokens[i].Start >= int(offset) })
}

// span reaches from one token to another, and is empty if they are in the wrong order.
func (d *editor) span(first, last int) Span {
	last = min(max(last, 0), len(d.tokens)-1)
	if first < 0 || first > last {
		return Span{Start: d.tokens[last].End, End: d.tokens[last].End}
	}
	return Span{Start: d.tokens[first].Start, End: d.tokens[last].End}
}

// located returns the first and last tokens that any node in a tree has as its place.
func (d *editor) located(tree proto.Message) (first, last int) {
	first, last = len(d.tokens), -1
	pgnode.Walk(tree, func(m proto.Message) {
		if node, isNode := m.(*pg.Node); isNode && node.GetAConst() != nil {
			m = node.GetAConst()
		}
		if placed, ok := m.(interface{ GetLocation() int32 }); ok && placed.GetLocation() > 0 {
			at := d.tokenAt(placed.GetLocation())
			first, last = min(first, at), max(last, at)
		}
	})
	return first, last
}

// partner returns the bracket that matches token i, or i if it is no bracket.
func (d *editor) partner(i int) int {
	if other, isBracket := d.partners[i]; isBracket {
		return other
	}
	return i
}

func pairBrackets(tokens []sqltext.Token) map[int]int {
	partners := map[int]int{}
	var open []int
	for i, t := range tokens {
		switch {
		case t.ID == sqltext.OpenBracket:
			open = append(open, i)
		case t.ID == sqltext.CloseBracket && len(open) > 0:
			at := open[len(open)-1]
			partners[at], partners[i], open = i, at, open[:len(open)-1]
		}
	}
	return partners
}

// Place returns an expression's span, without the brackets around it. It widens the span of the known tokens until its text parses to the same tree.
func (d *editor) Place(e *Expr) Span {
	const mostTrailing = 24
	if span, found := d.places[e]; found {
		return span
	}
	first, last := d.located(d.nodes[e])
	if e.Is(Column, "*") && e.Alias == "" {
		return d.span(first, last) // it is one token, and no expression by itself
	}
	for i := first; i <= last; i++ {
		first, last = min(first, d.partner(i)), max(last, d.partner(i))
	}
	want := outline(d.nodes[e], nil)
	for range mostTrailing {
		if last < 0 || last >= len(d.tokens) {
			break
		}
		span := d.span(first, last)
		node, err := parseOne(d.text[span.Start:span.End])
		if err == nil && outline(node, nil) == want {
			d.places[e] = span
			return span
		}
		last++
		first, last = min(first, d.partner(last)), max(last, d.partner(last))
	}
	d.lost = true
	return Span{}
}

// bracketsAround returns the innermost that hold all of a subquery.
func (d *editor) bracketsAround(query *pg.Node) (open, end int) {
	first, last := d.located(query)
	for open = first - 1; open >= 0; open-- {
		if d.id(open) != sqltext.OpenBracket || d.partner(open) < last || last < 0 {
			continue
		}
		if sqltext.StartsQuery(d.tokens[open+1]) && d.id(open-1) != pg.Token_SELECT {
			return open, d.partner(open)
		}
	}
	return -1, -1
}

func (d *editor) placeSublink(link *pg.SubLink) Span {
	open, end := d.bracketsAround(link.Subselect)
	if open < 0 {
		return Span{}
	}
	return Span{Start: d.tokens[open].End, End: d.tokens[end].Start}
}

func (d *editor) placeSubquery(item *pg.RangeSubselect) Span {
	first, last := d.bracketsAround(item.Subquery)
	if first < 0 {
		return Span{}
	}
	for d.id(last+1) == sqltext.CloseBracket {
		first, last = first-1, last+1
	}
	if item.Lateral {
		first--
	}
	return d.span(first, d.endOfAlias(last, item.Alias))
}

func (d *editor) placeTable(table *pg.RangeVar) Span {
	first := d.tokenAt(table.Location)
	last := first
	for d.id(last+1) == sqltext.Dot {
		last += 2
	}
	if d.id(first-1) == pg.Token_ONLY {
		first--
	}
	return d.span(first, d.endOfAlias(last, table.Alias))
}

// placeFunction returns an empty span for ROWS FROM, for a list of column types, and for a function that is not written as a call.
func (d *editor) placeFunction(item *pg.RangeFunction) Span {
	call := item.Functions[0].GetList().GetItems()[0].GetFuncCall()
	isPlainCall := call.GetFuncformat() == pg.CoercionForm_COERCE_EXPLICIT_CALL
	if item.IsRowsfrom || item.Coldeflist != nil || !isPlainCall {
		return Span{}
	}
	first := d.tokenAt(call.Location)
	last := d.partner(first + 2*len(call.Funcname) - 1)
	if item.Lateral {
		first--
	}
	if item.Ordinality {
		last += 2
	}
	return d.span(first, d.endOfAlias(last, item.Alias))
}

func (d *editor) endOfAlias(last int, alias *pg.Alias) int {
	if alias == nil {
		return last
	}
	last++
	if d.id(last) == pg.Token_AS {
		last++
	}
	if alias.Colnames != nil {
		return d.partner(last + 1)
	}
	return last
}

func (d *editor) placeCTE(cte *pg.CommonTableExpr) (mode, whole Span) {
	name := d.tokenAt(cte.Location)
	as := d.partner(name + 1)
	if d.id(as) != pg.Token_AS {
		as++
	}
	last := as
	for d.id(last+1) == pg.Token_NOT || d.id(last+1) == pg.Token_MATERIALIZED {
		last++
	}
	return Span{Start: d.tokens[as].End, End: d.tokens[last].End}, d.span(name, d.partner(last+1))
}

var (
	clauseWords = []pg.Token{pg.Token_FROM, pg.Token_WHERE, pg.Token_GROUP_P, pg.Token_HAVING, pg.Token_WINDOW, pg.Token_ORDER}
	tailWords   = []pg.Token{pg.Token_LIMIT, pg.Token_OFFSET, pg.Token_FETCH, pg.Token_FOR}
	endWords    = []pg.Token{sqltext.CloseBracket, sqltext.Semicolon, pg.Token_UNION, pg.Token_INTERSECT, pg.Token_EXCEPT, pg.Token_RETURNING}
)

// placeClauses finds a SELECT's clauses by their keywords. It reports false if they are not those of its tree.
func (d *editor) placeClauses(q *Query, s *pg.SelectStmt) bool {
	start := d.selectOf(s)
	if start < 0 {
		return false
	}
	clauses := []*Clause{&q.FromClause, &q.WhereClause, &q.GroupClause, &q.HavingClause, &q.WindowClause, &q.OrderClause}
	has := []bool{s.FromClause != nil, s.WhereClause != nil, s.GroupClause != nil, s.HavingClause != nil, s.WindowClause != nil, s.SortClause != nil}
	at := d.nextClause(start)
	for i, clause := range clauses {
		if !has[i] {
			clause.Span, clause.Body = d.span(at, at-1), d.span(at, at-1)
			continue
		}
		if d.id(at) != clauseWords[i] {
			return false
		}
		body, next := at+1, d.nextClause(at)
		if d.id(body) == pg.Token_BY {
			body++
		}
		clause.Span, clause.Body, at = d.span(at, next-1), d.span(body, next-1), next
	}
	hasTail := isCut(s) || q.Locks
	if hasTail && !slices.Contains(tailWords, d.id(at)) {
		return false
	}
	for hasTail && slices.Contains(tailWords, d.id(at)) {
		at = d.nextClause(at)
	}
	q.Span = d.span(start, at-1)
	return true
}

// selectOf returns the token SELECT of a query, or -1.
func (d *editor) selectOf(s *pg.SelectStmt) int {
	var at int
	switch {
	case s.TargetList != nil && s.TargetList[0].GetResTarget().Location > 0:
		at = d.tokenAt(s.TargetList[0].GetResTarget().Location)
	case s.TargetList == nil && s.FromClause != nil && s.FromClause[0].GetRangeSubselect() == nil:
		at, _ = d.located(s.FromClause[0])
	}
	for at--; at >= 0 && d.id(at) != pg.Token_SELECT; at-- {
		at = min(at, d.partner(at))
	}
	return at
}

// nextClause returns the first token after i that starts a clause or ends the query.
func (d *editor) nextClause(i int) int {
	for i++; i < len(d.tokens); i = max(i, d.partner(i)) + 1 {
		id, before := d.id(i), d.id(i-1)
		switch {
		case before == sqltext.Dot, before == pg.Token_AS, before == pg.Token_WITHIN:
		case id == pg.Token_FROM && (before == pg.Token_DISTINCT || before == pg.Token_ROWS):
		case slices.Contains(clauseWords, id), slices.Contains(tailWords, id), slices.Contains(endWords, id):
			return i
		case id == pg.Token_ON && d.id(i+1) == pg.Token_CONFLICT:
			return i
		}
	}
	return i
}

// PlaceInWith returns the text that has to go for a CTE to be taken out: with its comma, or with the word WITH if it is the only one.
// Its WITH must not be RECURSIVE.
func (d *editor) PlaceInWith(cte *CTE) Span {
	with := cte.Owner.With
	switch at := slices.Index(with, cte); {
	case at > 0:
		return Span{Start: with[at-1].Span.End, End: cte.Span.End}
	case len(with) > 1:
		return Span{Start: cte.Span.Start, End: with[1].Span.Start}
	default:
		keyword, next := d.tokenAt(int32(cte.Span.Start))-1, d.tokenAt(int32(cte.Span.End))
		return Span{Start: d.tokens[keyword].Start, End: d.tokens[next].Start}
	}
}
