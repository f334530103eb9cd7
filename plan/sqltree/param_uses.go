package sqltree

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqltext"
)

// PagingParams returns the numbers of the parameters in a LIMIT, and of those that are a whole OFFSET.
func PagingParams(sql string) (limits, offsets []int) {
	statement, err := ParseStatement(sql)
	if err != nil {
		return nil, nil
	}
	for _, q := range statement.Queries {
		limits = append(limits, ParamsIn(q.Limit)...)
		for _, offset := range statement.flow().carriedBy(q.Offset) {
			offsets = append(offsets, offset.Param)
		}
	}
	return limits, offsets
}

// ParamsIn returns the numbers of an expression's parameters.
func ParamsIn(e *Expr) (numbers []int) {
	for part := range e.All() {
		if part.Is(Parameter) && paramNumber(part) > 0 {
			numbers = append(numbers, paramNumber(part))
		}
	}
	return numbers
}

// OptionalParams returns the numbers of the parameters for which the statement expects NULL,
// as in "$1 IS NULL OR shop = $1" and in COALESCE($1, now()).
func (s *Statement) OptionalParams() (optional []int) {
	for _, e := range s.Exprs {
		choosesBranch := e.Is(Test, "IS NOT NULL") && e.Parent.Is(Form, "CASE")
		if e.Is(Test, "IS NULL") || choosesBranch || e.Is(Form, "COALESCE") {
			optional = append(optional, paramNumber(e.Args[0]))
		}
	}
	return slices.DeleteFunc(optional, func(number int) bool { return number == 0 })
}

// Switches returns the values that the statement's own text names for its parameters: the constant in $1 = 'hour', and false for NOT $1.
func (s *Statement) Switches() map[int]string {
	values := map[int]string{}
	for _, test := range slices.Backward(comparisonsIn(s.Exprs)) {
		constant := test.value.Uncast()
		if constant.Is(Constant) && !test.array && paramNumber(test.key) > 0 {
			values[paramNumber(test.key)] = constant.Name
		}
	}
	for _, e := range s.Exprs {
		if e.Is(Not) && paramNumber(e.Args[0]) > 0 {
			values[paramNumber(e.Args[0])] = "false"
		}
	}
	return values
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
