package advice

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
)

// shareMeeting estimates the part of the rows that meet a condition. It is 1 where the statistics do not say.
func (w *needs) shareMeeting(c sqltext.Condition) float64 {
	column := w.column(c.Column)
	switch {
	case column.Distinct == 0:
		return 1
	case c.Test == sqltext.IsNull:
		return column.NullShare
	case c.Test == sqltext.IsNotNull:
		return 1 - column.NullShare
	case c.Test != sqltext.Equal:
		return 1
	case !c.IsConstant || len(column.Common) == 0 || c.Function != "":
		return 1 / column.Distinct
	}
	rest := 1 - column.NullShare
	for i, value := range column.Common[:min(len(column.Common), len(column.CommonShares))] {
		if strings.TrimRight(value, " ") == c.Constant || column.Type == "boolean" && strings.HasPrefix(c.Constant, value) {
			return column.CommonShares[i]
		}
		rest -= column.CommonShares[i]
	}
	return max(0, rest)
}

// rarePredicate returns the condition as SQL if it is fixed in the query's text and few rows meet it.
func (w *needs) rarePredicate(c sqltext.Condition) string {
	name := sqltext.Identifier(c.Column)
	switch column := w.column(c.Column); {
	case c.Function != "" || w.shareMeeting(c) > rareShare:
		return ""
	case c.Test == sqltext.IsNull:
		return name + " IS NULL"
	case c.Test == sqltext.IsNotNull:
		return name + " IS NOT NULL"
	case !c.IsConstant || w.mentions == nil || len(column.Common) == 0 || slices.Contains(w.mentions.Varying, c.Column):
		return "" // the next call may have another value
	case column.Type == "boolean" && c.Constant == "true":
		return name
	case column.Type == "boolean":
		return "NOT " + name
	case c.Constant != "?" && slices.Contains(w.mentions.Constants[c.Column], c.Constant):
		return name + " = " + sqltext.Quote(c.Constant)
	default:
		return ""
	}
}
