package sqltree

import "example.com/hotleaf/plan/sqltext"

// Mentions is what a query's text compares its columns with.
type Mentions struct {
	Constants map[string][]string // by the column that they are compared with
	Varying   []string            // the columns that are compared with anything else
}

// Mentioned reads a statement's comparisons.
func Mentioned(sql string) (Mentions, error) {
	statement, err := ParseStatement(sql)
	if err != nil {
		return Mentions{}, err
	}
	m := Mentions{Constants: map[string][]string{}}
	for _, test := range comparisonsIn(statement.Exprs) {
		switch column, value := test.key.Name, test.value.Uncast(); {
		case !test.key.Is(Column):
		case value.Is(Constant) && !test.member:
			m.Constants[column] = append(m.Constants[column], value.Name)
		default:
			m.Varying = append(m.Varying, column)
		}
	}
	return m, nil
}

// OnlyTable returns the name that stands alone in a SELECT's FROM clause, or "" for any other statement.
func OnlyTable(sql string) string {
	tree, err := sqltext.Parse(sql)
	if err != nil || len(tree.Stmts) != 1 {
		return ""
	}
	from := tree.Stmts[0].Stmt.GetSelectStmt().GetFromClause()
	if len(from) != 1 {
		return ""
	}
	return from[0].GetRangeVar().GetRelname()
}
