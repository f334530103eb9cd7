package sqltree

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqltext"
)

// ParseStatement reads one statement, as the user wrote it, so that it can be rewritten in place.
func ParseStatement(sql string) (*Statement, error) {
	text := strings.TrimSpace(sqltext.WithoutExplain(sql))
	d, err := newEditor(text)
	if err != nil {
		return nil, err
	}
	d.statement = &Statement{editor: d, Source: text, Start: d.tokens[0].Start}
	d.statement.Top = d.query(d.root, nil, nil)
	return d.statement, nil
}

type windowName struct {
	query *Query
	name  string
}

func (d *editor) query(node *pg.Node, parent, outer *Query) *Query {
	q := &Query{Kind: Write, Parent: parent, Outer: outer}
	d.statement.Queries = append(d.statement.Queries, q)
	switch statement := pgnode.Unwrap(node).(type) {
	case *pg.SelectStmt:
		d.selects[q] = statement
		d.fillSelect(q, statement)
	case *pg.InsertStmt:
		d.fillWith(q, statement.WithClause)
		if statement.SelectStmt != nil {
			d.query(statement.SelectStmt, q, outer)
		}
		conflict := statement.OnConflictClause
		reader{editor: d, query: q}.readAll(slices.Concat(conflict.GetTargetList(), []*pg.Node{conflict.GetWhereClause()}, statement.ReturningList)...)
	case *pg.UpdateStmt:
		d.fillWith(q, statement.WithClause)
		d.fillWrite(q, statement.Relation, statement.FromClause, statement.WhereClause)
		reader{editor: d, query: q}.readAll(slices.Concat(statement.TargetList, statement.ReturningList)...)
	case *pg.DeleteStmt:
		d.fillWith(q, statement.WithClause)
		d.fillWrite(q, statement.Relation, statement.UsingClause, statement.WhereClause)
		reader{editor: d, query: q}.readAll(statement.ReturningList...)
	default:
		reader{editor: d, query: q}.read(node)
	}
	return q
}

func (d *editor) fillWrite(q *Query, table *pg.RangeVar, others []*pg.Node, where *pg.Node) {
	for _, item := range slices.Concat([]*pg.Node{{Node: &pg.Node_RangeVar{RangeVar: table}}}, others) {
		q.From = append(q.From, d.source(item, q, nil))
	}
	q.From[0].CTE = nil // what is written to is always a table
	q.Where = reader{editor: d, query: q}.read(where)
}

func (d *editor) fillWith(q *Query, with *pg.WithClause) {
	q.Recursive = with.GetRecursive()
	var all []*CTE
	for _, item := range with.GetCtes() {
		cte := item.GetCommonTableExpr()
		mode, whole := d.placeCTE(cte)
		all = append(all, &CTE{Name: cte.Ctename, Renames: pgnode.NamesOf(cte.Aliascolnames), Owner: q, Mode: mode, Span: whole})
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

func (d *editor) fillSelect(q *Query, s *pg.SelectStmt) {
	d.fillWith(q, s.WithClause)
	in := reader{editor: d, query: q}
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
		d.windows[windowName{q, def.Name}] = *in.window(def, def.Refname)
	}
	for _, item := range s.TargetList {
		target := item.GetResTarget()
		q.Targets = append(q.Targets, Target{Expr: in.read(target.Val), Label: target.Name, Output: outputName(target)})
		d.statement.Unfamiliar = d.statement.Unfamiliar || outputName(target) == unknownOutput
	}
	q.Distinct = len(s.DistinctClause) > 0
	q.DistinctOn, q.GroupBy = in.readAll(s.DistinctClause...), in.readAll(s.GroupClause...)
	q.Where, q.Having = in.read(s.WhereClause), in.read(s.HavingClause)
	q.OrderBy = in.sortKeys(s.SortClause)
	q.Limit, q.Offset = in.read(s.LimitCount), in.read(s.LimitOffset)
	q.WithTies, q.Locks = s.LimitOption == pg.LimitOption_LIMIT_OPTION_WITH_TIES, len(s.LockingClause) > 0
	q.GroupingSets = slices.ContainsFunc(s.GroupClause, func(key *pg.Node) bool { return key.GetGroupingSet() != nil })
	in.readAll(s.ValuesLists...)
	switch {
	case s.Larg != nil:
		q.Kind = SetOperation
	case s.IntoClause == nil && d.placeClauses(q, s):
		q.Kind = Select
	default:
		q.Kind = Other
	}
}

var joinKinds = map[pg.JoinType]JoinKind{
	pg.JoinType_JOIN_INNER: Inner, pg.JoinType_JOIN_LEFT: Left, pg.JoinType_JOIN_RIGHT: Right, pg.JoinType_JOIN_FULL: Full,
}

func (d *editor) source(node *pg.Node, q *Query, parent *Source) *Source {
	s := &Source{In: q, Parent: parent}
	d.statement.Sources = append(d.statement.Sources, s)
	var alias *pg.Alias
	switch item := pgnode.Unwrap(node).(type) {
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
		s.Join, s.Using, s.Natural, alias = joinKinds[item.Jointype], pgnode.NamesOf(item.UsingClause), item.IsNatural, item.Alias
		s.Left, s.Right = d.source(item.Larg, q, s), d.source(item.Rarg, q, s)
		s.On = reader{editor: d, query: q, join: s}.read(item.Quals)
	case *pg.RangeFunction:
		s.Lateral, s.Called, alias = true, true, item.Alias
		reader{editor: d, query: q, join: s}.readAll(item.Functions...)
		s.Span = d.placeFunction(item)
	default:
		s.Lateral = true
		reader{editor: d, query: q, join: s}.read(node)
	}
	s.Alias, s.Renames = alias.GetAliasname(), pgnode.NamesOf(alias.GetColnames())
	return s
}

func cteNamed(q *Query, table *pg.RangeVar) *CTE {
	for ; q != nil && table.Schemaname == ""; q = q.Parent {
		for _, cte := range q.With {
			if cte.Name == table.Relname {
				return cte
			}
		}
	}
	return nil
}
