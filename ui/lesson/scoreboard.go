package lesson

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/pages"
)

// A scoreboard lists every index that was tried on one query, the losers too.
type scoreboard struct {
	title  string
	scores []score
}

// A score is the rows and the heap visits of one table's scans, and the buffers of the whole query.
type score struct {
	label                         string
	rowsRead, heapVisits, buffers float64
	entriesRead                   float64 // as the picture of its lookup counts them, if it has one
}

// with adds the count of a picture, which may be nil. EXPLAIN leaves out the index entries that a scan reads
// and skips, so by its count alone the scoreboard would contradict the picture beside it.
func (s score) with(picture *pages.Picture) score {
	if picture != nil {
		s.entriesRead = picture.Figures()["read"]
	}
	return s
}

func scoreOf(label string, run *engine.Run, scan *plan.Node) score {
	s := score{label: label, buffers: float64(run.Plan.Total.Buffers.Shared())}
	for _, n := range run.Plan.Nodes {
		if !n.IsScan() || scan != nil && tableOf(run, n) != tableOf(run, scan) {
			continue
		}
		read := n.Rows().Value + n.RowsRemoved()
		s.rowsRead += read
		// Only an index-only scan counts its visits, as Heap Fetches. Any other gets every row from the heap.
		if fetches := n.HeapFetches(); fetches.Known {
			read = fetches.Value
		}
		s.heapVisits += read
	}
	return s
}

func tableOf(run *engine.Run, scan *plan.Node) string {
	if leaf := run.Partitions.LeafOf(scan); leaf != nil {
		return leaf.Table.Name
	}
	return scan.Relation
}

// lines fit the narrowest panel.
func (b scoreboard) lines() []string {
	const labelWidth, row = 14, "%-14s %7s %7s %7s"
	lines := []string{fmt.Sprintf(row, "", "rows", "heap", ""), fmt.Sprintf(row, units.Clip(b.title, labelWidth), "read", "visits", "buffers")}
	for _, s := range b.scores {
		lines = append(lines, fmt.Sprintf(row, units.Clip(s.label, labelWidth), units.Count(max(s.rowsRead, s.entriesRead)), units.Count(s.heapVisits), units.Count(s.buffers)))
	}
	return lines
}
