package sqltree

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
)

// A ColumnTest is a column that is tested against a parameter or a constant.
type ColumnTest struct {
	Alias, Column string // Alias is "" if none is written
	SQL           string // the side of the test that has the column
	Function      string // "lower" or "upper", if one is applied to the column
	Key           string // of a JSON column, if ->> takes one out to be tested against a parameter
	Computed      bool   // the column is only a part of some other expression
	Element       bool   // the column is an array, and the value is one of its elements
	Operator      string // with the column on its left
	List          bool   // the value is an array, as ANY takes
	Hex           bool   // the parameter is text that decode turns into the column's bytes
	Word          bool   // the parameter is a query for text search
	Part          bool   // the parameter is only a part of a pattern, as in '%' || $1
	Param         int    // from 1, or 0 for a constant
	Constant      string
}

// ColumnTests lists the comparisons in a condition.
func ColumnTests(condition *Expr) (all []ColumnTest) {
	for _, test := range comparisonsIn(slices.Collect(condition.All())) {
		c, ok := test.ofColumn()
		if ok {
			all = append(all, c)
		}
	}
	return all
}

// ofColumn reports false unless the key has the columns of one table, and the value is a parameter or a constant.
func (test comparison) ofColumn() (c ColumnTest, ok bool) {
	c = ColumnTest{Operator: test.operator, List: test.array}
	key, value := test.key, test.value
	switch array := value.Uncast(); {
	case test.array && array.Is(Column):
		key, value, c.List, c.Element = value, key, false, true
	case array.Is(Form, "ARRAY") && len(array.Args) == 1 && slices.Contains([]string{"@>", "&&"}, test.operator):
		value, c.Element = array.Args[0], true
	}
	hasValue := c.readValue(value)
	hasColumn := c.readKey(key)
	return c, hasValue && hasColumn
}

// textSearchQueries are the functions that turn a user's words into a tsquery.
var textSearchQueries = []string{"to_tsquery", "plainto_tsquery", "phraseto_tsquery", "websearch_to_tsquery"}

func (c *ColumnTest) readValue(value *Expr) bool {
	value, _ = uncased(value)
	if value.Is(Form, "COALESCE") {
		value = value.Args[0].Uncast()
	}
	switch part := partOfPattern(value); {
	case part != nil && strings.HasPrefix(c.Operator, "~~"):
		value, c.Part = part, true
	case part != nil && value.Is(Call, textSearchQueries...):
		value, c.Word = part, true
	case isFromHex(value):
		value, c.Hex = value.Args[0].Uncast(), true
	}
	if value.Is(Form, "[]") && paramNumber(value.Args[0]) > 0 {
		value, c.List = value.Args[0], true
	}
	c.Param = paramNumber(value)
	if value.Is(Constant) {
		c.Constant = value.Name
	}
	return value.Is(Constant) || c.Param > 0
}

func isFromHex(e *Expr) bool {
	return e.Is(Call, "decode") && len(e.Args) == 2 && e.Args[1].Uncast().Is(Constant, "hex")
}

func (c *ColumnTest) readKey(key *Expr) bool {
	c.SQL = key.Operand()
	column := key.Find(func(e *Expr) bool { return e.Is(Column) })
	if column == nil || column.Name == "*" {
		return false
	}
	c.Alias, c.Column = column.Alias, column.Name
	inner, function := uncased(key)
	isMember := inner.Is(Operator, "->>") && inner.Args[0].Uncast() == column && inner.Args[1].Uncast().Is(Constant)
	switch {
	case inner == column || c.Word:
		c.Function = function
	case isMember && c.Param > 0:
		c.Function, c.Key = function, inner.Args[1].Uncast().Name
	default:
		c.Computed = true
	}
	isForeign := func(e *Expr) bool { return e.Is(Parameter) || e.Is(Column) && e.Alias != c.Alias }
	return key.IsSpelled() && !key.HasFunc(isForeign)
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

// Tests reports whether the statement compares a column of that name with the parameter.
func (s *Statement) Tests(column string, param int) bool {
	return slices.ContainsFunc(comparisonsIn(s.Exprs), func(test comparison) bool {
		c, ok := test.ofColumn()
		return ok && c.Column == column && c.Param == param
	})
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
		testsColumn := ok && c.Column == column && !c.Computed
		if isEquality && testsColumn && constant.Is(Constant, was) {
			changes = append(changes, Change{Old: constant, New: sqltext.Quote(value)})
		}
	}
	if changed, ok := statement.Replace(changes...); ok && changes != nil {
		return changed, true
	}
	return sql, false
}
