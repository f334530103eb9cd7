package sqltext

import (
	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
)

// Mentions is the names and constants that a query's text has.
type Mentions struct {
	Tables, Columns []string
	Constants       map[string][]string // by the column that they are compared with
	Varying         []string            // the columns that are compared with anything else
	Star            bool                // it has * or a natural join somewhere, and so may read any column
}

// Mentioned lists what a statement mentions.
func Mentioned(sql string) (Mentions, error) {
	bound, err := Bind(WithoutExplain(sql), nil)
	if err != nil {
		return Mentions{}, err
	}
	tree, err := parse(bound.SQL)
	if err != nil {
		return Mentions{}, err
	}
	m := Mentions{Constants: map[string][]string{}}
	walk(tree, func(message proto.Message) {
		switch part := message.(type) {
		case *pg.RangeVar:
			m.Tables = append(m.Tables, part.Relname)
		case *pg.A_Expr:
			m.compare(part.Lexpr, part.Rexpr)
			m.compare(part.Rexpr, part.Lexpr)
		case *pg.ColumnRef:
			m.Columns, m.Star = appendLast(m.Columns, part.Fields), m.Star || lastName(part.Fields) == ""
		case *pg.JoinExpr:
			for _, name := range part.UsingClause {
				m.Columns = append(m.Columns, name.GetString_().GetSval())
			}
			m.Star = m.Star || part.IsNatural
		}
	})
	return m, nil
}

func (m *Mentions) compare(own, other *pg.Node) {
	column := lastName(own.GetColumnRef().GetFields())
	if column == "" {
		return
	}
	if value, ok := constant(other); ok {
		m.Constants[column] = append(m.Constants[column], value)
	} else {
		m.Varying = append(m.Varying, column)
	}
}
