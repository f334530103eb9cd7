package advice

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
)

// statisticsFor says what would correct the estimate of a node, and of its sibling leaves.
func statisticsFor(r *review, n *plan.Node) (string, *Fix) {
	if !n.IsScan() || n.Remote {
		return "The estimate first goes wrong at this node. The planner assumes that conditions are independent, and that " +
			"values are evenly spread.", nil
	}
	tables := []catalog.Name{nameOf(n, r.factsOf(n))}
	if leaf := r.Partitions.LeafOf(n); leaf != nil {
		for _, sibling := range leaf.Table.Leaves {
			if scan := sibling.MainScan(); sibling != leaf && excess(scan) >= wrongFactor {
				tables = append(tables, nameOf(scan, r.factsOf(scan)))
			}
		}
	}
	fix, t := maintain("ANALYZE", tables...), r.factsOf(n)
	if t == nil {
		return "Stale statistics are the usual cause. If ANALYZE does not fix it, try CREATE STATISTICS on the columns in the conditions.", fix
	}
	if isStale(t, n) {
		return "The statistics are stale. " + changeCount(r, t), fix
	}
	state := "The statistics are fresh, but they"
	// A standby counts no changes, and the counts start again after a crash.
	unsure := r.Server.Standby || t.LastAnalyze.IsZero()
	if unsure {
		state = changeCount(r, t) + " If the statistics are fresh, they"
	}
	keys, words := describable(r, n)
	const mostKeys = 8 // the server's limit
	oneBareColumn := len(keys) == 1 && !strings.HasPrefix(keys[0], "(")
	if len(keys) == 0 || len(keys) > mostKeys || oneBareColumn {
		if !unsure {
			fix = nil
		}
		return state + " cannot describe this condition. Compare plain columns, or raise their statistics target with ALTER TABLE ... SET STATISTICS.", fix
	}
	on := strings.Join(keys, ", ")
	var statements []string
	for _, table := range tables {
		name := catalog.Name{Schema: table.Schema, Name: indexing.ObjectName(table, words, on, "stats")}
		statements = append(statements, fmt.Sprintf("CREATE STATISTICS IF NOT EXISTS %s ON %s FROM %s", name.Qualified(), r.mask(on), table.Qualified()))
	}
	fix.Statements = append(statements, fix.Statements...)
	if len(keys) == 1 {
		return state + " do not describe " + r.quote(on) + ". From PostgreSQL 14, extended statistics can describe an expression.", fix
	}
	return state + " treat " + units.List(words, mostKeys) + " as independent. Extended statistics record how they depend on each other.", fix
}

// isStale reports whether the table has changed enough since its last ANALYZE to account for a scan's rows.
func isStale(t *catalog.Table, scan *plan.Node) bool {
	grown := indexing.Pages(t) > (1+staleShare)*float64(t.Pages)+1
	changed := float64(t.ChangedRows)
	unanalyzed := t.Unanalyzed || t.EstimatedRows < 0
	return unanalyzed || grown || changed > min(staleShare*t.EstimatedRows, max(scan.Actual.Rows, scan.Estimate.Rows)/2)
}

// changeCount says how much a table has changed since its last ANALYZE, as far as this server can tell.
func changeCount(r *review, t *catalog.Table) string {
	switch {
	case t.EstimatedRows < 0:
		return "The table has never been analyzed."
	case t.Unanalyzed:
		return "The table has no statistics."
	case r.Server.Standby:
		return "A standby does not count changes, so see n_mod_since_analyze on the primary."
	case t.LastAnalyze.IsZero():
		return "The server has no record of the last ANALYZE."
	default:
		return fmt.Sprintf("The server counts %s since the last ANALYZE (%s).", units.Plural(t.ChangedRows, "change"), units.Moment(t.LastAnalyze))
	}
}

// describable returns what a scan compares with constants, as CREATE STATISTICS takes it, and the columns in that.
func describable(r *review, n *plan.Node) (keys, columns []string) {
	g := r.groupOf(n)
	if g == nil {
		return nil, nil
	}
	c := r.caseOf(g)
	for _, term := range c.allTerms() {
		compares := term.Test >= indexing.Equal && term.Test <= indexing.IsNotNull
		if !compares || term.IsJoined() || !c.table.Sortable(term.Key) {
			continue
		}
		// Before PostgreSQL 14, CREATE STATISTICS takes only columns.
		if !term.IsOnColumn() && r.isBefore(14) {
			continue
		}
		key := term.Key.SQL
		if !term.IsOnColumn() {
			key = "(" + key + ")"
		}
		if !slices.Contains(keys, key) {
			keys, columns = append(keys, key), append(columns, term.Reads...)
		}
	}
	return keys, columns
}
