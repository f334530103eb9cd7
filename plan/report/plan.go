// Package report puts plans into words and tables.
package report

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/units"
)

const (
	rankedInReport = 5
	leavesInReport = 10
	longTree       = 20
)

// Plan reports on one plan: the answer first, then the folded tree and the costliest leaves.
func Plan(title string, a *analysis.Analysis) doc.Document {
	d := doc.Document{{Heading: title, Lines: []string{Totals(a.Plan), Verdict(a)}, Warnings: a.Plan.Warnings}}
	if note := a.Plan.Inside.Note; note != "" {
		d[0].Lines = append(d[0].Lines, note)
	}
	nodes := Tree("", a)
	if len(nodes.Table.Rows) > longTree {
		nodes.Heading, nodes.Folded = "The tree", true
	}
	d = slices.Concat(d, doc.Document{nodes}, Findings(a), insideDocument(a.Plan))
	if len(a.Plan.Nodes) > 1 || len(a.Plan.Overheads()) > 0 {
		d = append(d, rankingBlock(a))
	}
	if leaves := a.Partitions.Leaves; len(leaves) > 0 {
		heading := "Partitions"
		if len(leaves) > leavesInReport {
			heading = fmt.Sprintf("Partitions: the costliest %d of %s", leavesInReport, units.Count(len(leaves)))
		}
		if a.Partitions.Tables[0].Inferred {
			heading += " (inferred from names)"
		}
		table := Leaves(a, leaves[:min(len(leaves), leavesInReport)])
		table.Columns[0].Title = "partition" // scripts know this column of the CSV as "leaf"
		d = append(d, doc.Block{Heading: heading, Table: table, Folded: true})
	}
	return append(d, wholePlanBlock(a.Plan))
}

func rankingBlock(a *analysis.Analysis) doc.Block {
	measure := a.Plan.Measure()
	table := &doc.Table{Columns: doc.Columns("step", ">"+measure.String(), ">share")}
	for _, rank := range Ranking(a, rankedInReport) {
		if rank.Amount > 0 {
			table.Add(doc.Text(rank.Name), amountCell(measure, rank.Amount), doc.Share(rank.Share))
		}
	}
	if len(table.Rows) == 0 {
		return doc.Block{}
	}
	return doc.Block{Heading: "Costliest steps, by " + measure.String(), Table: table}
}

func amountCell(measure plan.Measure, amount float64) doc.Cell {
	if measure == plan.ByTime {
		return doc.Duration(plan.Known(amount))
	}
	return doc.Count(plan.Known(amount))
}

// LeafColumns are the titles of LeafCells.
func LeafColumns() []doc.Column {
	return doc.Columns(">loops", ">rows", ">heap fetches", ">heap blocks", ">hit", ">read", ">time", ">share")
}

// LeafCells returns a leaf's figures, with counts written by write.
func LeafCells(a *analysis.Analysis, leaf *partition.Leaf, write func(float64) string) []doc.Cell {
	p := a.Plan
	counter := func(c plan.Counter) doc.Cell {
		return doc.Figure(plan.Figure{Value: float64(leaf.Work.Buffers[c]), Known: p.HasBuffers}, write)
	}
	return []doc.Cell{
		doc.Figure(leaf.Loops, write), doc.Rows(leaf.Rows, leaf.RowsMargin, write), doc.Figure(leaf.HeapFetches, write),
		doc.Figure(leaf.HeapBlocks, write), counter(plan.SharedHit), counter(plan.SharedRead),
		doc.Duration(p.Time(leaf.Work.MS)), doc.Share(p.Share(leaf.Table.Measure, &leaf.Work)),
	}
}

// Leaves returns a table of partitions.
func Leaves(a *analysis.Analysis, leaves []*partition.Leaf) *doc.Table {
	table := &doc.Table{Columns: append(append(doc.Columns("leaf", "table"), LeafColumns()...), doc.Column{Title: "hot"})}
	for _, leaf := range leaves {
		hot := ""
		if leaf.Hot {
			hot = "hot"
		}
		row := append([]doc.Cell{doc.Text(leaf.Label), doc.Text(leaf.Table.Name)}, LeafCells(a, leaf, units.Count[float64])...)
		table.Add(append(row, doc.Text(hot))...)
	}
	return table
}
