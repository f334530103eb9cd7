package advice

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
)

// finerTarget is ten times the default statistics target. ANALYZE then samples 300,000 rows.
const finerTarget = 1000

// A Statistic is a table to analyze, or with a Column, one of its columns to describe more finely.
type Statistic struct {
	Table  catalog.Name
	Column string
}

// StatisticsCandidates are what might give the planner better estimates. Only planning again shows whether it does.
type StatisticsCandidates struct {
	// Tables are those that the plan reads, and Columns those that it tests or joins by. The worst estimated come first.
	Tables, Columns []Statistic
	// Extended creates extended statistics for the scans that are misjudged. It is nil if there are none to create.
	Extended *Fix
}

// StatisticsOf lists the statistics that a plan rests on, with or without a finding.
func StatisticsOf(in Input) (all StatisticsCandidates) {
	const mostScans = 24
	r := newReview(in)
	r.groupScans()
	groups := slices.Clone(r.groups)
	slices.SortStableFunc(groups, func(a, b *scanGroup) int {
		return cmp.Or(cmp.Compare(scanError(r, b), scanError(r, a)), cmp.Compare(b.blocks, a.blocks))
	})
	for _, g := range groups[:min(len(groups), mostScans)] {
		c := r.caseOf(g)
		if c.table.Root == nil || !c.table.Root.Indexable {
			continue // it is a system or foreign table, or the catalog lacks it
		}
		all.Tables = lists.AppendNew(all.Tables, Statistic{Table: c.table.Name})
		for _, column := range testedColumns(c) {
			all.Columns = lists.AppendNew(all.Columns, Statistic{c.table.Name, column})
		}
		if scanError(r, g) >= inheritedFactor {
			all.addExtended(r, g.costliest)
		}
	}
	return all
}

func (all *StatisticsCandidates) addExtended(r *review, scan *plan.Node) {
	_, fix := statisticsFor(r, scan)
	switch {
	case fix == nil || len(fix.Statements) == 1: // it only analyzes
	case all.Extended == nil:
		all.Extended = fix
	case !slices.Contains(all.Extended.Statements, fix.Statements[0]):
		all.Extended = all.Extended.And(fix)
	}
}

// scanError is the factor by which the planner misjudged a scan's rows. A table without statistics counts as misjudged.
func scanError(r *review, g *scanGroup) float64 {
	factor := 1.0
	if r.Plan.Analyzed {
		factor = max(excess(g.costliest), shortfall(g.costliest))
	}
	if t := r.factsOf(g.costliest); t != nil && t.Unanalyzed {
		return max(factor, wrongFactor)
	}
	return factor
}

// testedColumns returns the table's columns in the scan's conditions, and then those in the joins above it.
func testedColumns(c *scanCase) (columns []string) {
	for _, term := range slices.Concat(c.filtered, c.searched) {
		columns = append(columns, term.Reads...)
	}
	for n := c.top.Parent; n != nil; n = n.Parent {
		for _, condition := range c.joinConditions(n) {
			columns = append(columns, c.table.Reads(condition.Expr)...)
		}
	}
	return slices.DeleteFunc(columns, func(name string) bool {
		column := c.table.Root.Column(name)
		return column.Name == "" || column.Virtual
	})
}

// StatisticsFix returns the fix that raises the columns' statistics target, and analyzes the tables.
func StatisticsFix(statistics []Statistic) *Fix {
	var statements []string
	var tables []catalog.Name
	for _, s := range statistics {
		if s.Column != "" {
			statements = append(statements,
				fmt.Sprintf("ALTER TABLE %s ALTER COLUMN %s SET STATISTICS %d", s.Table.Qualified(), sqltext.Identifier(s.Column), finerTarget))
		}
		tables = lists.AppendNew(tables, s.Table)
	}
	fix := maintain("ANALYZE", tables...)
	fix.Statements = append(statements, fix.Statements...)
	return fix
}
