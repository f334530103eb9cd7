package advice

import (
	"cmp"
	"strings"

	"example.com/hotleaf/plan/units"
)

var lateFilterRule = &Rule{
	Name: "late-filter", Topic: queryShape, checkScan: lateFilter,
	When: "A foreign or compressed table is fetched in full, and filtered only afterwards",
	Fix:  "For a foreign table, a condition that the remote server can run. For a compressed table, `segmentby`",
}

// lateFilter finds a foreign or compressed table whose rows are all fetched before the filter sees them.
func lateFilter(c *scanCase) *Finding {
	n := c.costliest
	provider := n.Fields.Text("Custom Plan Provider")
	if c.discarded() < mostDiscarded || c.removed < leastRows {
		return nil
	}
	switch {
	case n.Type == "Foreign Scan":
		f := c.finding("The filter on " + c.tableName() + " is not pushed to the remote server")
		f.Message = c.filterSymptom() + " Every row is fetched and then checked locally. Only built-in, immutable operators and functions are " +
			"pushed down, so pass a value such as now() as a constant or a subquery. For an extension's function, list the extension in the foreign server's options."
		return f
	case provider == "DecompressChunk" || provider == "ColumnarScan":
		subject := cmp.Or(units.List(columnsRead(c.filtered), 3), "the filter's columns")
		f := c.finding("The filter on " + c.tableName() + " applies only after decompression")
		f.Message = c.filterSymptom() + " Whole batches are decompressed first, because they are not grouped by " + subject + "."
		if provider == "DecompressChunk" || strings.HasPrefix(n.Relation, "_hyper_") {
			f.Message += " Use the filter's columns in the compression setting segmentby or orderby, and compress again."
		} else {
			f.Message += " Load the rows in that order, so that whole chunks can be skipped."
		}
		return f
	default:
		return nil
	}
}
