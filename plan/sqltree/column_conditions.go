package sqltree

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
)

// A ColumnTest is a column that is tested against a parameter or a constant.
type ColumnTest struct {
	Alias, Column string // Alias is "" if none is written
	Function      string // "lower" or "upper", if one is applied to the column
	Key           string // of a JSON column, if ->> takes one out to be tested against a parameter
	Operator      string // with the column on its left
	List          bool   // the value is an array, as ANY takes
	Part          bool   // the parameter is only a part of a pattern, as in '%' || $1
	Param         int    // from 1, or 0 for a constant
	Constant      string
}

// ColumnTestsIn lists the comparisons in a condition of a plan.
func ColumnTestsIn(condition string) (all []ColumnTest) {
	for _, test := range planComparisons(condition) {
		if c, ok := test.ofColumn(); ok {
			all = append(all, c)
		}
	}
	return all
}

// ofColumn reports false unless the key is a column, and the value is a parameter or a constant.
func (test comparison) ofColumn() (c ColumnTest, ok bool) {
	key, function := uncased(test.key)
	value, _ := uncased(test.value)
	c = ColumnTest{Function: function, Operator: test.operator, List: test.array}
	if part := partOfPattern(value); part != nil && strings.HasPrefix(test.operator, "~~") {
		value, c.Part = part, true
	}
	c.Param = paramNumber(value)
	if key.Is(Operator, "->>") && c.Param > 0 && key.Args[1].Uncast().Is(Constant) {
		key, c.Key = key.Args[0].Uncast(), key.Args[1].Uncast().Name
	}
	c.Alias, c.Column = key.Alias, key.Name
	if value.Is(Constant) {
		c.Constant = value.Name
	}
	hasValue := value.Is(Constant) || c.Param > 0
	return c, key.Is(Column) && key.Name != "*" && hasValue
}

// partOfPattern returns the one parameter that a pattern such as '%' || $1 is built around, or nil.
func partOfPattern(pattern *Expr) *Expr {
	open := slices.DeleteFunc(slices.Collect(pattern.All()), func(e *Expr) bool { return !e.Is(Parameter) && !e.Is(Column) })
	if len(open) != 1 || open[0] == pattern || paramNumber(open[0]) == 0 {
		return nil
	}
	return open[0]
}

// uncased looks through casts, and through lower or upper.
func uncased(e *Expr) (inner *Expr, function string) {
	if e = e.Uncast(); e.Is(Call, "lower", "upper") && len(e.Args) == 1 {
		return e.Args[0].Uncast(), e.Name
	}
	return e, ""
}

// WithConstant returns a statement that tests a column for equality with another constant, and reports whether it had the first.
func WithConstant(sql, column, was, value string) (string, bool) {
	statement, err := ParseStatement(sql)
	if err != nil {
		return sql, false
	}
	var changes []Change
	for _, test := range comparisonsIn(statement.Exprs) {
		c, ok := test.ofColumn()
		constant, _ := uncased(test.value)
		isEquality := c.Operator == "=" && !test.array && !test.member
		testsColumn := ok && c.Column == column
		if isEquality && testsColumn && constant.Is(Constant, was) {
			changes = append(changes, Change{Old: constant, New: sqltext.Quote(value)})
		}
	}
	if changed, ok := statement.Replace(changes...); ok && changes != nil {
		return changed, true
	}
	return sql, false
}
