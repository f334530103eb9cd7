package sqltext

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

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

// planOnly matches what EXPLAIN prints in expressions that is not SQL.
var planOnly = regexp.MustCompile(`\((?:hashed )?(?:InitPlan|SubPlan) \w+\)\.col\d+|(?:hashed )?SubPlan \w+`)

// perRow lists the functions that give each row another value, so that no index can search for it.
var perRow = []string{"subplan", "random", "random_normal", "clock_timestamp", "timeofday", "nextval", "gen_random_uuid", "uuidv4", "uuidv7"}

// asSQL stands in for a reference to a subplan. An InitPlan has one value, as a parameter has.
func asSQL(reference string) string {
	if strings.Contains(reference, "InitPlan") {
		return "$1"
	}
	return "subplan()"
}

// searchable reports whether an index on a column can be searched for the value.
func searchable(value *pg.Node) bool {
	ok := true
	walk(value, func(m proto.Message) {
		node, _ := m.(*pg.Node)
		ok = ok && node.GetCollateClause() == nil && !slices.Contains(perRow, lastName(node.GetFuncCall().GetFuncname()))
	})
	return ok
}

func parseExpression(text string) (*pg.Node, error) {
	tree, err := parse("SELECT " + planOnly.ReplaceAllStringFunc(text, asSQL))
	if err != nil {
		return nil, err
	}
	if len(tree.Stmts) == 1 {
		if targets := tree.Stmts[0].Stmt.GetSelectStmt().GetTargetList(); len(targets) == 1 && targets[0].GetResTarget().GetName() == "" {
			return targets[0].GetResTarget().GetVal(), nil
		}
	}
	return nil, &SyntaxError{"not one expression", -1}
}

// A Scope is the aliases of one table. A column without an alias belongs to it too.
type Scope []string

func (s Scope) column(node *pg.Node) string {
	fields := node.GetColumnRef().GetFields()
	if len(fields) == 1 || len(fields) == 2 && slices.Contains(s, lastName(fields[:1])) {
		if fields[len(fields)-1].GetAStar() != nil {
			return "*"
		}
		return lastName(fields)
	}
	return ""
}

func (s Scope) reads(node *pg.Node) []string {
	var columns []string
	walk(node, func(m proto.Message) {
		if inner, ok := m.(*pg.Node); ok {
			if name := s.column(inner); name != "" && !slices.Contains(columns, name) {
				columns = append(columns, name)
			}
		}
	})
	return columns
}

// Reads returns the table's columns in an expression from a plan. "*" stands for the whole row.
func (s Scope) Reads(expression string) ([]string, error) {
	node, err := parseExpression(expression)
	if err != nil {
		return nil, err
	}
	return s.reads(node), nil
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
		return Condition{Test: map[bool]Test{true: IsNull, false: IsNotNull}[test.Nulltesttype == pg.NullTestType_IS_NULL], Column: s.column(test.Arg)}
	}
	comparison := node.GetAExpr()
	if comparison == nil {
		return Condition{Test: Equal, Column: s.column(node), Constant: "true", IsConstant: true}
	}
	test := map[string]Test{"=": Equal, "<": Range, "<=": Range, ">": Range, ">=": Range, "~~": Like, "~~*": Like}[lastName(comparison.Name)]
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

// SortKey reads one key of a Sort as a column of the table and what follows it, such as " DESC".
// The column is "" if the key is anything else.
func (s Scope) SortKey(key string) (column, order string) {
	expression := key
	for _, suffix := range [...]string{" NULLS FIRST", " NULLS LAST", " DESC"} {
		expression = strings.TrimSuffix(expression, suffix)
	}
	node, err := parseExpression(expression)
	if err != nil || s.column(node) == "*" {
		return "", ""
	}
	return s.column(node), key[len(expression):]
}
