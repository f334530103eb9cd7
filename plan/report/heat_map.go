package report

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/partition"
)

// MostLabelledLeaves is the most leaves whose cells still carry their names.
const MostLabelledLeaves = 200

// A HeatScale grades the leaves of one table.
type HeatScale struct{ darkest float64 }

// ScaleOf returns the scale of a table's heat map.
func ScaleOf(table *partition.Table) (scale HeatScale) {
	for _, leaf := range table.Leaves {
		scale.darkest = max(scale.darkest, table.Measure.Of(&leaf.Work))
	}
	if !slices.ContainsFunc(table.Leaves, func(leaf *partition.Leaf) bool { return leaf.Hot }) {
		// Leaves that share the work evenly must not all look like trouble.
		scale.darkest *= 8
	}
	return scale
}

// Of grades a leaf.
func (s HeatScale) Of(leaf *partition.Leaf) Heat {
	return HeatOf(leaf.Table.Measure.Of(&leaf.Work), s.darkest, leaf.Executed() || !leaf.Loops.Known, leaf.Hot)
}

// InOrder returns a table's leaves by their bounds, as a plan has them. A Parallel Append has them by cost, so there the names decide.
func InOrder(table *partition.Table) []*partition.Leaf {
	if !table.Leaves[0].Scans[0].Parallel {
		return table.Leaves
	}
	return slices.SortedFunc(slices.Values(table.Leaves), func(a, b *partition.Leaf) int {
		return cmp.Or(len(a.Relation)-len(b.Relation), strings.Compare(a.Relation, b.Relation)) // so p9 comes before p10
	})
}

// CellLabel names a leaf within the row of its first-level partition.
func CellLabel(leaf *partition.Leaf) string { return strings.TrimPrefix(leaf.Label, leaf.Branch+"_") }

// HeatTitle says what a table's heat map shows.
func HeatTitle(table *partition.Table) string {
	title := table.Name + ", by " + table.Measure.String()
	if table.Inferred {
		title += " (inferred)"
	}
	return title
}

// heatMaps draws each partitioned table for a web page: a row for each first-level partition, and a tile for each leaf.
func heatMaps(a *analysis.Analysis) (maps []doc.HeatMap) {
	for _, table := range a.Partitions.Tables {
		heat, scale, rowOf := doc.HeatMap{Title: HeatTitle(table)}, ScaleOf(table), map[string]int{}
		for _, leaf := range InOrder(table) {
			if _, known := rowOf[leaf.Branch]; !known {
				rowOf[leaf.Branch] = len(heat.Rows)
				heat.Rows = append(heat.Rows, doc.HeatRow{Name: leaf.Branch})
			}
			work := amountCell(table.Measure, table.Measure.Of(&leaf.Work))
			tile := doc.Tile{About: leaf.Relation + ", " + table.Measure.String() + ": " + work.Text, Level: int(scale.Of(leaf))}
			if len(table.Leaves) <= MostLabelledLeaves || leaf.Hot {
				tile.Label = CellLabel(leaf)
			}
			row := &heat.Rows[rowOf[leaf.Branch]]
			row.Tiles = append(row.Tiles, tile)
		}
		maps = append(maps, heat)
	}
	return maps
}
