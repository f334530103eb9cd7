// Package samples takes values for a query's parameters and constants from the planner's statistics.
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
}

// A Value is one that the column holds.
type Value struct {
	Kind  string  // common, typical or rare; for a range, one that many, half or few of the rows pass
	Text  string  // as a parameter takes it
	Held  string  // as the column has it
	Share float64 // of the table's rows; 0 if unknown
}

var conditionFields = []string{"Index Cond", "Recheck Cond", "Filter", "Join Filter", "Hash Cond", "Merge Cond"}

// mostUses bounds the look-up for a query that tests hundreds of columns.
const mostUses = 100

// In finds the tests of a plan, once each, with values for those whose columns have statistics.
func In(ctx context.Context, tx *db.Tx, p *plan.Plan) ([]Use, error) {
	uses := usesIn(p)
	if len(uses) == 0 {
		return nil, nil
	}
	var schemas, tables, columns []string
	for _, use := range uses {
		schemas, tables, columns = append(schemas, use.Scan.Schema), append(tables, use.Scan.Relation), append(columns, use.Column)
	}
	all, err := db.Select(ctx, tx, pgx.RowTo[statistics], statisticsSQL, db.Texts(schemas), db.Texts(tables), db.Texts(columns))
	if err != nil {
		return nil, err
	}
	for _, s := range all {
		use := &uses[s.Position-1]
		use.Table, use.Values = s.Table, s.values(use.ColumnTest)
		if use.Key == "" {
			use.Bounds, use.Skewed = s.Bounds, s.skewed()
		}
	}
	return uses, nil
}

func usesIn(p *plan.Plan) (uses []Use) {
	scans := map[string]*plan.Node{}
	for _, n := range p.Nodes {
		if n.IsScan() {
			scans[n.Alias] = n
		}
	}
	read := map[string]bool{} // partitions repeat one condition
	for _, n := range p.Nodes {
		for _, field := range conditionFields {
			condition := n.Fields.Text(field)
			bare := strings.ReplaceAll(condition, n.Alias+".", "")
			if condition == "" || read[bare+aliasStem(n)] {
				continue
			}
			read[bare+aliasStem(n)] = true
			for _, c := range sqltree.ColumnTestsIn(condition) {
				scan := scans[c.Alias]
				known := slices.ContainsFunc(uses, func(u Use) bool {
					return u.Column == c.Column && u.Param == c.Param && u.Constant == c.Constant
				})
				if scan != nil && !known && len(uses) < mostUses {
					uses = append(uses, Use{ColumnTest: c, Scan: scan})
				}
			}
		}
	}
	return uses
}

// aliasStem is the same for all the partitions of one table in a query.
func aliasStem(n *plan.Node) string { return strings.TrimRight(n.Alias, "0123456789") }

//go:embed statistics.sql
var statisticsSQL string
