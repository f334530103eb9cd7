package sqltext

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
)

// A Test is the kind of comparison that a Condition makes.
type Test int

// The tests. Opaque is any that an index on a column cannot serve.
const (
	Opaque Test = iota
	Equal
	OneOf
	Range
	IsNull
	IsNotNull
	Like
)

// A Condition is one of the terms that AND joins in a plan's condition.
type Condition struct {
	Test     Test
	Column   string
	Function string // "lower" or "upper", if one is applied to the column
	AsText   bool   // the column is cast to text, which is free only for varchar
	// Constant is what the column is compared with, if IsConstant.
	Constant   string
	IsConstant bool
	Reads      []string // every column of the table in the term
}

// operatorTests lists the operators that an index can serve.
var operatorTests = map[string]Test{"=": Equal, "<": Range, "<=": Range, ">": Range, ">=": Range, "~~": Like, "~~*": Like}

// perRow lists the functions that give each row another value, so that no index can search for it.
var perRow = []string{"subplan", "random", "random_normal", "clock_timestamp", "timeofday", "nextval", "gen_random_uuid", "uuidv4", "uuidv7"}

// searchable reports whether an index on a column can be searched for the value.
func searchable(value *pg.Node) bool {
	ok := true
	walk(value, func(m proto.Message) {
		node, _ := m.(*pg.Node)
		ok = ok && node.GetCollateClause() == nil && !slices.Contains(perRow, lastName(node.GetFuncCall().GetFuncname()))
	})
	return ok
}

// Conditions takes a plan's condition apart.
func (s Scope) Conditions(expression string) ([]Condition, error) {
	node, err := parseExpression(expression)
	if err != nil {
		return nil, err
	}
	return s.terms(node, nil), nil
}

func (s Scope) terms(node *pg.Node, all []Condition) []Condition {
	if and := node.GetBoolExpr(); and.GetBoolop() == pg.BoolExprType_AND_EXPR {
		for _, term := range and.Args {
			all = s.terms(term, all)
		}
		return all
	}
	c := s.term(node)
	if c.Column == "" || c.Column == "*" {
		c = Condition{}
	}
	c.Reads = s.reads(node)
	return append(all, c)
}

func (s Scope) term(node *pg.Node) Condition {
	if not := node.GetBoolExpr(); not.GetBoolop() == pg.BoolExprType_NOT_EXPR {
		return Condition{Test: Equal, Column: s.column(not.Args[0]), Constant: "false", IsConstant: true}
	}
	if test := node.GetNullTest(); test != nil {
		if test.Nulltesttype == pg.NullTestType_IS_NULL {
			return Condition{Test: IsNull, Column: s.column(test.Arg)}
		}
		return Condition{Test: IsNotNull, Column: s.column(test.Arg)}
	}
	comparison := node.GetAExpr()
	if comparison == nil {
		return Condition{Test: Equal, Column: s.column(node), Constant: "true", IsConstant: true}
	}
	test := operatorTests[lastName(comparison.Name)]
	own, other := comparison.Lexpr, comparison.Rexpr
	switch {
	case own == nil || other == nil || test == Opaque:
		return Condition{}
	case comparison.Kind == pg.A_Expr_Kind_AEXPR_OP_ANY && test == Equal:
		test = OneOf
	case comparison.Kind != pg.A_Expr_Kind_AEXPR_OP:
		return Condition{}
	case test != Like && len(s.reads(own)) == 0:
		own, other = other, own
	}
	if len(s.reads(other)) > 0 || !searchable(other) {
		return Condition{}
	}
	c := Condition{Test: test}
	if call := own.GetFuncCall(); len(call.GetArgs()) == 1 && slices.Contains([]string{"lower", "upper"}, lastName(call.Funcname)) {
		c.Function, own = lastName(call.Funcname), call.Args[0]
	}
	if cast := own.GetTypeCast(); cast != nil && lastName(cast.TypeName.Names) == "text" && cast.TypeName.ArrayBounds == nil {
		c.AsText, own = true, cast.Arg
	}
	c.Column = s.column(own)
	c.Constant, c.IsConstant = constant(other)
	return c
}

func constant(node *pg.Node) (string, bool) {
	if cast := node.GetTypeCast(); cast != nil {
		node = cast.Arg
	}
	switch value := node.GetAConst(); {
	case value.GetSval() != nil:
		return value.GetSval().Sval, true
	case value.GetIval() != nil:
		return strconv.Itoa(int(value.GetIval().Ival)), true
	case value.GetFval() != nil:
		return value.GetFval().Fval, true
	case value.GetBoolval() != nil:
		return strconv.FormatBool(value.GetBoolval().Boolval), true
	default:
		return "", false
	}
}
