package sqltree

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqltext"
)

// PagingParams returns the numbers of the parameters that stand after LIMIT, and after OFFSET.
func PagingParams(sql string) (limits, offsets []int) {
	tree, err := sqltext.Parse(sql)
	if err != nil {
		return nil, nil
	}
	pgnode.Walk(tree, func(m proto.Message) {
		if s, ok := m.(*pg.SelectStmt); ok {
			limits = append(limits, int(uncast(s.LimitCount).GetParamRef().GetNumber()))
			offsets = append(offsets, int(uncast(s.LimitOffset).GetParamRef().GetNumber()))
		}
	})
	return limits, offsets
}

func uncast(node *pg.Node) *pg.Node {
	for node.GetTypeCast() != nil {
		node = node.GetTypeCast().Arg
	}
	return node
}

// presenting lists the functions whose constants only shape what a row shows.
var presenting = strings.Fields(`concat concat_ws string_agg round to_char json_build_object jsonb_build_object json_build_array jsonb_build_array
	sum min max array_agg json_agg jsonb_agg`)

// shownParts returns the parts of a result column that are passed on, and not tested.
func shownParts(column *pg.Node) []*pg.Node {
	switch node := uncast(column).GetNode().(type) {
	case *pg.Node_CoalesceExpr:
		return node.CoalesceExpr.Args
	case *pg.Node_CaseExpr:
		parts := []*pg.Node{node.CaseExpr.Defresult}
		for _, when := range node.CaseExpr.Args {
			parts = append(parts, when.GetCaseWhen().GetResult())
		}
		return parts
	case *pg.Node_FuncCall:
		if slices.Contains(presenting, pgnode.LastName(node.FuncCall.Funcname)) {
			return node.FuncCall.Args
		}
	}
	return nil
}

// IdleParams returns the numbers of the parameters whose values cannot change the work: those that are only
// counted or shown, as in SELECT $1 AS one, coalesce(sum(n), $1) and EXISTS (SELECT $1).
func IdleParams(sql string) (idle []int) {
	tree, err := sqltext.Parse(sql)
	if err != nil || len(tree.Stmts) != 1 {
		return nil
	}
	uses := map[int]int{}
	note := func(node *pg.Node) {
		number := int(uncast(node).GetParamRef().GetNumber())
		uses[number]--
		idle = append(idle, number)
	}
	returned := func(s *pg.SelectStmt) {
		var parts []*pg.Node
		for _, target := range s.GetTargetList() {
			parts = append(parts, target.GetResTarget().GetVal())
		}
		for ; len(parts) > 0; parts = parts[1:] {
			note(parts[0])
			parts = append(parts, shownParts(parts[0])...)
		}
	}
	returned(tree.Stmts[0].Stmt.GetSelectStmt())
	pgnode.Walk(tree, func(m proto.Message) {
		switch node := m.(type) {
		case *pg.ParamRef:
			uses[int(node.Number)]++
		case *pg.SubLink:
			if node.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK {
				returned(node.Subselect.GetSelectStmt())
			}
		case *pg.FuncCall:
			if pgnode.LastName(node.Funcname) == "count" && len(node.Args) == 1 {
				note(node.Args[0])
			}
		}
	})
	return slices.DeleteFunc(idle, func(number int) bool { return number == 0 || uses[number] != 0 })
}

// Assigned returns the columns that a statement's SET clauses change.
func Assigned(sql string) (columns []string) {
	tree, err := sqltext.Parse(sql)
	if err != nil {
		return nil
	}
	pgnode.Walk(tree, func(m proto.Message) {
		update, ok := m.(*pg.UpdateStmt)
		if ok {
			for _, target := range update.TargetList {
				columns = append(columns, target.GetResTarget().GetName())
			}
		}
	})
	return columns
}
