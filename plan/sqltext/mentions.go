package sqltext

import "example.com/hotleaf/plan/internal/expr"

// Mentions is the names and constants that a query's text has.
type Mentions struct {
	Tables, Columns []string
	Constants       map[string][]string // by the column that they are compared with
	Varying         []string            // the columns that are compared with anything else
	Star            bool                // it has * or a natural join somewhere, and so may read any column
}

// Mentioned lists what a statement mentions.
func Mentioned(sql string) (Mentions, error) {
	statement, err := Editable(sql)
	if err != nil {
		return Mentions{}, err
	}
	m := Mentions{Constants: map[string][]string{}}
	for _, s := range statement.Sources {
		if s.Table != "" {
			m.Tables = append(m.Tables, s.Table)
		}
		m.Columns, m.Star = append(m.Columns, s.Using...), m.Star || s.Natural
	}
	for _, e := range statement.Exprs {
		if e.Is(expr.Column) {
			m.Columns, m.Star = append(m.Columns, e.Name), m.Star || e.Name == "*"
		}
	}
	for _, test := range comparisonsIn(statement.Exprs) {
		switch column, value := test.key.Name, test.value.Uncast(); {
		case !test.key.Is(expr.Column):
		case value.Is(expr.Constant) && !test.member:
			m.Constants[column] = append(m.Constants[column], value.Name)
		default:
			m.Varying = append(m.Varying, column)
		}
	}
	return m, nil
}
