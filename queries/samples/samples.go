// Package samples takes values for a query's parameters and constants from the planner's statistics, and from the tables' rows.
package samples

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
)

// A Use is a place where a plan tests a column against a parameter or a constant.
type Use struct {
	sqltree.ColumnTest
	Scan *plan.Node // that reads the column

	Table  string // at the top of its partition tree
	Values []Value
	Bounds []string // of the column's histogram, in order
	// Skewed is set if some of the column's values are much commoner than others.
	Skewed bool

	indexed bool // an index serves the test
	stored  bool // it is no test: SET writes the parameter to the column
}

// A Value is one that the column holds.
type Value struct {
	Kind  string  // common, typical or rare; for a range, one that many, half or few of the rows pass
	Text  string  // as a parameter takes it
	Held  string  // as the column has it
	Share float64 // of the table's rows; 0 if unknown
}

// matches reports whether a row passes the test with its own value.
func (use Use) matches() bool { return !use.stored && use.side() == 0 && !use.excludes() }

// excludes reports whether a row fails the test with its own value, as in <> and NOT LIKE.
func (use Use) excludes() bool { return use.Operator == "<>" || strings.HasPrefix(use.Operator, "!") }

// side returns -1 for a lower bound, 1 for an upper, and 0 for any other test.
func (use Use) side() int { return map[string]int{">": -1, ">=": -1, "<": 1, "<=": 1}[use.Operator] }

// In finds a plan's tests of columns, once each, with values for those whose columns have statistics.
func In(ctx context.Context, tx *db.Tx, p *plan.Plan) (uses []Use, err error) {
	joins := joinsIn(p, nil)
	err = addStatistics(ctx, tx, joins)
	for _, j := range joins {
		uses = append(uses, j.uses...)
	}
	return slices.DeleteFunc(uses, func(use Use) bool { return use.Computed }), err
}

// addStatistics gives values to the uses that take a whole value of their column.
func addStatistics(ctx context.Context, tx *db.Tx, joins []*join) error {
	var uses []*Use
	var schemas, tables, columns []string
	for _, j := range joins {
		for i, use := range j.uses {
			if !use.Computed && !use.Element {
				uses = append(uses, &j.uses[i])
				schemas, tables, columns = append(schemas, use.Scan.Schema), append(tables, use.Scan.Relation), append(columns, use.Column)
			}
		}
	}
	if uses == nil {
		return nil
	}
	all, err := db.Select(ctx, tx, pgx.RowTo[statistics], statisticsSQL, db.Texts(schemas), db.Texts(tables), db.Texts(columns))
	for _, s := range all {
		use := uses[s.Position-1]
		use.Table, use.Values = s.Table, s.values(*use)
		if use.Key == "" {
			use.Bounds, use.Skewed = s.Bounds, s.skewed()
		}
	}
	return err
}

//go:embed statistics.sql
var statisticsSQL string
