package sqltree

import (
	"slices"
	"strconv"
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

// presenting lists the functions whose constants only shape what a row shows.
var presenting = strings.Fields(`concat concat_ws string_agg round to_char json_build_object jsonb_build_object json_build_array jsonb_build_array
	sum min max array_agg json_agg jsonb_agg`)

// IdleParams returns the numbers of the parameters whose values cannot change the work: those that are only
// counted or shown, as in SELECT $1 AS one, coalesce(sum(n), $1) and EXISTS (SELECT $1).
func (s *Statement) IdleParams() (idle []int) {
	matters := map[int]bool{}
	for _, e := range s.Exprs {
		switch {
		case !e.Is(Parameter):
		case s.isOnlyShown(e):
			idle = append(idle, paramNumber(e))
		default:
			matters[paramNumber(e)] = true
		}
	}
	return slices.DeleteFunc(idle, func(number int) bool { return matters[number] })
}

// isOnlyShown reports whether a value is counted or passed on to the result, and is never tested.
func (s *Statement) isOnlyShown(e *Expr) bool {
	switch parent := e.Parent; {
	case parent == nil:
		isTarget := slices.ContainsFunc(e.In.Targets, func(target Target) bool { return target.Expr == e })
		holdsItsQuery := func(other *Expr) bool { return other.Is(Exists) && other.Query == e.In }
		return isTarget && (e.In == s.Top || slices.ContainsFunc(s.Exprs, holdsItsQuery))
	case e == parent.Filter:
		return false
	case parent.Is(Call, "count"):
		return true
	default:
		passesItOn := parent.Is(Cast) || parent.Is(Call, presenting...) || slices.Contains(choicesOf(parent), e)
		return passesItOn && s.isOnlyShown(parent)
	}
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

// Renumbered returns a statement with $1 and the rest moved up, so that it can stand beside another.
func Renumbered(sql string, by int) string {
	return sqltext.Substitute(sql, func(number int) string { return "$" + strconv.Itoa(number+by) })
}
