package sqltree

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/pgnode"
)

// Nondeterminism is what a query leaves for the server to decide, so that two correct results of it can differ.
type Nondeterminism struct {
	Ordered bool // the outermost query has ORDER BY
	Cut     bool // it has LIMIT or OFFSET
	// Picks is set if DISTINCT ON, row_number or a subquery's LIMIT chooses among rows, and PicksAny if one has no order to go by.
	Picks, PicksAny bool
	// Gathers is set if an aggregate strings values together in no stated order.
	Gathers bool

	sql string
}

var gatherers = []string{"array_agg", "string_agg", "json_agg", "jsonb_agg", "json_object_agg", "xmlagg"}

// NondeterminismOf reads a query. Of one that does not parse, nothing is known.
func NondeterminismOf(sql string) Nondeterminism {
	n := Nondeterminism{sql: sql}
	top := selectIn(sql)
	if top == nil {
		return n
	}
	n.Ordered, n.Cut = len(top.SortClause) > 0, isCut(top)
	pgnode.Walk(top, func(m proto.Message) {
		switch part := m.(type) {
		case *pg.SelectStmt:
			picks := picksRows(part, top)
			n.Picks = n.Picks || picks
			n.PicksAny = n.PicksAny || picks && len(part.SortClause) == 0
		case *pg.FuncCall:
			name := pgnode.LastName(part.Funcname)
			n.Picks = n.Picks || name == "row_number"
			n.Gathers = n.Gathers || slices.Contains(gatherers, name) && len(part.AggOrder) == 0
		}
	})
	return n
}

// selectIn returns nil for SQL that does not parse, or is no SELECT.
func selectIn(sql string) *pg.SelectStmt {
	root, _ := parseStatement(sql)
	return root.GetSelectStmt()
}

func isCut(s *pg.SelectStmt) bool { return s.LimitCount != nil || s.LimitOffset != nil }

func picksRows(s, top *pg.SelectStmt) bool {
	distinctOn := len(s.DistinctClause) > 0 && s.DistinctClause[0].GetNode() != nil
	return distinctOn || s != top && isCut(s)
}

// A Page is a query's rows with all that tie with them.
type Page struct {
	SQL     string // it gives the query's columns, and then More
	More    int
	Keys    []int  // the columns that decide the order, from 0
	Skipped string // a query for the number of rows before the page
}

// WithTies returns the rows that the outermost query might have given, from the first that OFFSET skips.
// It takes the names of the query's columns and the number of rows that it gave, and reports whether it could be written.
func (n Nondeterminism) WithTies(columns []string, rows int64) (Page, bool) {
	top := n.editable()
	if top == nil {
		return Page{}, false
	}
	var page Page
	for _, item := range top.SortClause {
		key := item.GetSortBy().Node
		at := outputColumn(key, columns)
		if at < 0 {
			at = len(columns) + page.More
			page.More++
			top.TargetList = append(top.TargetList, pg.MakeResTargetNodeWithVal(key, -1))
		}
		page.Keys = append(page.Keys, at)
	}
	skipped := top.LimitOffset
	if skipped == nil {
		skipped = pg.MakeAConstIntNode(0, -1)
	}
	top.LimitOffset, top.LimitCount, top.LimitOption = nil, nil, pg.LimitOption_LIMIT_OPTION_DEFAULT
	page.SQL, page.Skipped = selectText(top), selectText(&pg.SelectStmt{
		TargetList: []*pg.Node{pg.MakeResTargetNodeWithVal(skipped, -1)}, LimitOption: pg.LimitOption_LIMIT_OPTION_DEFAULT, Op: pg.SetOperation_SETOP_NONE,
	})
	written := page.SQL != "" && page.Skipped != ""
	if n.Ordered && n.Cut {
		page.SQL += " FETCH FIRST (coalesce((" + page.Skipped + ")::bigint, 0) + " + strconv.FormatInt(rows, 10) + ") ROWS WITH TIES"
	}
	return page, written
}

// outputColumn follows ORDER BY's rule: a number or a bare name means a column of the result, if there is one.
func outputColumn(key *pg.Node, columns []string) int {
	if number := key.GetAConst().GetIval(); number != nil {
		return int(number.Ival) - 1
	}
	if fields := key.GetColumnRef().GetFields(); len(fields) == 1 {
		return slices.Index(columns, pgnode.LastName(fields))
	}
	return -1
}

// TiesBroken returns the query with the ties of its Picks settled, one way or the other, or "" if that cannot be written.
// Where both ways give the same rows, no tie matters.
func (n Nondeterminism) TiesBroken(otherWay bool) string {
	top := n.editable()
	if top == nil {
		return ""
	}
	direction := pg.SortByDir_SORTBY_ASC
	if otherWay {
		direction = pg.SortByDir_SORTBY_DESC
	}
	pgnode.Walk(top, func(m proto.Message) {
		switch part := m.(type) {
		case *pg.SelectStmt:
			if !picksRows(part, top) {
				return
			}
			for i := range max(1, len(part.TargetList)) {
				position := pg.MakeAConstIntNode(int64(i+1), -1)
				part.SortClause = append(part.SortClause, pg.MakeSortByNode(position, direction, pg.SortByNulls_SORTBY_NULLS_DEFAULT, -1))
			}
		case *pg.FuncCall:
			if otherWay && pgnode.LastName(part.Funcname) == "row_number" {
				part.Funcname = []*pg.Node{pg.MakeStrNode("rank")}
			}
		}
	})
	return selectText(top)
}

// editable returns the tree if writing it out keeps its meaning. The deparser loses some parentheses.
func (n Nondeterminism) editable() *pg.SelectStmt {
	top := selectIn(n.sql)
	if top == nil {
		return nil
	}
	again := selectIn(selectText(top))
	if again == nil || outline(selectNode(top), nil) != outline(selectNode(again), nil) {
		return nil
	}
	return top
}

func selectNode(s *pg.SelectStmt) *pg.Node { return &pg.Node{Node: &pg.Node_SelectStmt{SelectStmt: s}} }

func selectText(s *pg.SelectStmt) string {
	text, err := pg.Deparse(&pg.ParseResult{Stmts: []*pg.RawStmt{{Stmt: selectNode(s)}}})
	if err != nil {
		return ""
	}
	return text
}
