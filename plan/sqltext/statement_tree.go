package sqltext

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/internal/expr"
	"example.com/hotleaf/plan/internal/syntax"
)

// Editable reads one statement, as the user wrote it, so that it can be rewritten in place.
func Editable(source expr.Source) (*syntax.Statement, error) {
	text := strings.TrimSpace(WithoutExplain(source.Text))
	d, err := newDraft(text)
	if err != nil {
		return nil, err
	}
	d.statement = &syntax.Statement{Editor: d, Source: text}
	d.statement.Top = d.query(d.root, nil, nil)
	return d.statement, nil
}

// A scopeOf is where an expression stands.
type scopeOf struct {
	query *syntax.Query
	join  *syntax.Source
}

type windowName struct {
	query *syntax.Query
	name  string
}

func (d *draft) query(node *pg.Node, parent, outer *syntax.Query) *syntax.Query {
	q := &syntax.Query{Form: syntax.Write, Parent: parent, Outer: outer}
	d.statement.Queries = append(d.statement.Queries, q)
	switch statement := unwrap(node).(type) {
	case *pg.SelectStmt:
		d.selects[q] = statement
		d.fillSelect(q, statement)
	case *pg.InsertStmt:
		d.fillWith(q, statement.WithClause)
		if statement.SelectStmt != nil {
			d.query(statement.SelectStmt, q, outer)
		}
		conflict := statement.OnConflictClause
		d.exprs(slices.Concat(conflict.GetTargetList(), []*pg.Node{conflict.GetWhereClause()}, statement.ReturningList), scopeOf{query: q})
	case *pg.UpdateStmt:
		d.fillWith(q, statement.WithClause)
		d.fillWrite(q, statement.Relation, statement.FromClause, statement.WhereClause)
		d.exprs(slices.Concat(statement.TargetList, statement.ReturningList), scopeOf{query: q})
	case *pg.DeleteStmt:
		d.fillWith(q, statement.WithClause)
		d.fillWrite(q, statement.Relation, statement.UsingClause, statement.WhereClause)
		d.exprs(statement.ReturningList, scopeOf{query: q})
	}
	return q
}

func (d *draft) fillWrite(q *syntax.Query, table *pg.RangeVar, others []*pg.Node, where *pg.Node) {
	for _, item := range slices.Concat([]*pg.Node{{Node: &pg.Node_RangeVar{RangeVar: table}}}, others) {
		q.From = append(q.From, d.source(item, q, nil))
	}
	q.From[0].CTE = nil // what is written to is always a table
	q.Where = d.expr(where, scopeOf{query: q})
}

func (d *draft) fillWith(q *syntax.Query, with *pg.WithClause) {
	q.Recursive = with.GetRecursive()
	var all []*syntax.CTE
	for _, item := range with.GetCtes() {
		cte := item.GetCommonTableExpr()
		all = append(all, &syntax.CTE{Name: cte.Ctename, Renames: namesOf(cte.Aliascolnames), Owner: q, Mode: d.modeOf(cte)})
	}
	d.statement.CTEs = append(d.statement.CTEs, all...)
	// Each sees those before it, or with RECURSIVE all of them.
	for i, cte := range all {
		q.With = all[:i]
		if q.Recursive {
			q.With = all
		}
		cte.Query = d.query(with.Ctes[i].GetCommonTableExpr().Ctequery, q, q.Outer)
	}
	q.With = all
}

func (d *draft) fillSelect(q *syntax.Query, s *pg.SelectStmt) {
	d.fillWith(q, s.WithClause)
	in := scopeOf{query: q}
	for _, side := range []*pg.SelectStmt{s.Larg, s.Rarg} {
		if side == nil {
			continue
		}
		q.Sides = append(q.Sides, d.query(selectNode(side), q, q.Outer))
	}
	q.Union = s.Op == pg.SetOperation_SETOP_UNION
	for _, item := range s.FromClause {
		q.From = append(q.From, d.source(item, q, nil))
	}
	for _, item := range s.WindowClause {
		def := item.GetWindowDef()
		d.windows[windowName{q, def.Name}] = *d.window(def, def.Refname, in)
	}
	for _, item := range s.TargetList {
		target := item.GetResTarget()
		q.Targets = append(q.Targets, syntax.Target{Expr: d.expr(target.Val, in), Label: target.Name, Output: outputName(target)})
		d.statement.Unfamiliar = d.statement.Unfamiliar || outputName(target) == unknownOutput
	}
	q.Distinct = len(s.DistinctClause) > 0
	q.DistinctOn, q.GroupBy = d.exprs(s.DistinctClause, in), d.exprs(s.GroupClause, in)
	q.Where, q.Having = d.expr(s.WhereClause, in), d.expr(s.HavingClause, in)
	q.OrderBy = d.sortKeys(s.SortClause, in)
	q.Limit, q.Offset = d.expr(s.LimitCount, in), d.expr(s.LimitOffset, in)
	q.WithTies, q.Locks = s.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES, len(s.LockingClause) > 0
	q.GroupingSets = slices.ContainsFunc(s.GroupClause, func(key *pg.Node) bool { return key.GetGroupingSet() != nil })
	d.exprs(s.ValuesLists, in)
	switch {
	case s.Larg != nil:
		q.Form = syntax.SetOperation
	case s.IntoClause == nil && d.placeClauses(q, s):
		q.Form = syntax.Select
	default:
		q.Form = syntax.Other
	}
}

var joinKinds = map[pg.JoinType]syntax.JoinKind{
	pg.JoinType_JOIN_INNER: syntax.Inner, pg.JoinType_JOIN_LEFT: syntax.Left, pg.JoinType_JOIN_RIGHT: syntax.Right, pg.JoinType_JOIN_FULL: syntax.Full,
}

func (d *draft) source(node *pg.Node, q *syntax.Query, parent *syntax.Source) *syntax.Source {
	s := &syntax.Source{In: q, Parent: parent}
	d.statement.Sources = append(d.statement.Sources, s)
	var alias *pg.Alias
	switch item := unwrap(node).(type) {
	case *pg.RangeVar:
		s.Schema, s.Table, alias = item.Schemaname, item.Relname, item.Alias
		s.CTE, s.Only, s.Span = cteNamed(q, item), !item.Inh, d.placeTable(item)
	case *pg.RangeSubselect:
		outer := q.Outer
		if item.Lateral {
			outer = q
		}
		s.Query, s.Lateral, alias = d.query(item.Subquery, q, outer), item.Lateral, item.Alias
		s.Span = d.placeSubquery(item)
	case *pg.JoinExpr:
		s.Join, s.Using, s.Natural, alias = joinKinds[item.Jointype], namesOf(item.UsingClause), item.IsNatural, item.Alias
		s.Left, s.Right = d.source(item.Larg, q, s), d.source(item.Rarg, q, s)
		s.On = d.expr(item.Quals, scopeOf{q, s})
	case *pg.RangeFunction:
		s.Lateral, s.Called, alias = true, true, item.Alias
		d.exprs(item.Functions, scopeOf{q, s})
	default:
		s.Lateral = true
		d.expr(node, scopeOf{q, s})
	}
	s.Alias, s.Renames = alias.GetAliasname(), namesOf(alias.GetColnames())
	return s
}

func cteNamed(q *syntax.Query, table *pg.RangeVar) *syntax.CTE {
	for ; q != nil && table.Schemaname == ""; q = q.Parent {
		for _, cte := range q.With {
			if cte.Name == table.Relname {
				return cte
			}
		}
	}
	return nil
}

func namesOf(nodes []*pg.Node) (names []string) {
	for _, node := range nodes {
		name := node.GetString_().GetSval()
		if node.GetAStar() != nil {
			name = "*"
		}
		names = append(names, name)
	}
	return names
}

func (d *draft) sortKeys(nodes []*pg.Node, in scopeOf) (keys []syntax.SortKey) {
	for _, node := range nodes {
		by := node.GetSortBy()
		key := syntax.SortKey{Expr: d.expr(by.Node, in), Descending: by.SortbyDir == pg.SortByDir_SORTBY_DESC, Custom: by.UseOp != nil}
		key.NullsFirst = hasNullsFirst(by)
		keys = append(keys, key)
	}
	return keys
}

func (d *draft) exprs(nodes []*pg.Node, in scopeOf) (all []*syntax.Expr) {
	for _, node := range nodes {
		if node.GetNode() != nil {
			all = append(all, d.expr(node, in))
		}
	}
	return all
}
