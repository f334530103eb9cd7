package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// statisticsFor says what would mend the estimate of a node, and of its sibling leaves.
func (r *review) statisticsFor(n *plan.Node) (string, *Fix) {
	if !n.IsScan() || n.Remote {
		return "Its inputs were estimated well, so the error starts here: " +
			"the planner takes conditions to be independent and values to be evenly spread.", nil
	}
	tables := []facts.Name{facts.NameOf(n)}
	if leaf := r.Partitions.LeafOf(n); leaf != nil {
		for _, sibling := range leaf.Table.Leaves {
			if scan := sibling.MainScan(); sibling != leaf && excess(scan) >= wrongFactor {
				tables = append(tables, facts.NameOf(scan))
			}
		}
	}
	fix, t := maintain("ANALYZE", tables...), r.factsOf(n)
	if t == nil {
		return "Stale statistics are the usual cause. If ANALYZE does not mend it, CREATE STATISTICS on the conditions' columns may.", fix
	}
	if t.EstimatedRows < 0 || float64(t.ChangedRows) > 0.1*t.EstimatedRows {
		return fmt.Sprintf("The statistics are stale: %s since the last ANALYZE (%s).",
			units.Plural(t.ChangedRows, "change"), units.Moment(t.LastAnalyze)), fix
	}
	var columns, quoted []string
	if w := r.needsOf(&scanGroup{top: n, costliest: n}); w != nil {
		for _, c := range w.all() {
			if c.Test != sqltext.Opaque && c.Test != sqltext.Like && c.Function == "" && c.IsConstant &&
				w.sortable(c.Column) && !slices.Contains(columns, c.Column) {
				columns, quoted = append(columns, c.Column), append(quoted, sqltext.Identifier(c.Column))
			}
		}
	}
	const mostColumns = 8 // the server's limit
	if len(columns) < 2 || len(columns) > mostColumns {
		return "The statistics are fresh, so they cannot describe this condition. Compare bare columns, or raise their statistics target.", nil
	}
	on := strings.Join(quoted, ", ")
	var statements []string
	for _, table := range tables {
		name := facts.Name{Schema: table.Schema, Name: objectName(table, columns, on, "stats")}
		statements = append(statements, fmt.Sprintf("CREATE STATISTICS IF NOT EXISTS %s ON %s FROM %s", qualified(name), on, qualified(table)))
	}
	fix.Statements = append(statements, fix.Statements...)
	return "The statistics are fresh, but treat " + units.List(columns, mostColumns) + " as independent. " +
		"Extended statistics record how they go together.", fix
}
