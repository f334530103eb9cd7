package study

import (
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/study/cursor"
)

// Amount returns the stop's total in time or in buffers.
func (s Stop) Amount(measure plan.Measure) plan.Figure {
	switch {
	case s.Run == nil:
		return plan.Figure{}
	case measure == plan.ByTime:
		return s.Run.Plan.ExecutionMS()
	default:
		return s.Run.Plan.Blocks(&s.Run.Plan.Total.Buffers)
	}
}

// Hot names the stop's hot partitions.
func (s Stop) Hot() string {
	var labels []string
	if s.Run != nil {
		for _, leaf := range s.Run.Partitions.Hot {
			labels = append(labels, leaf.Label)
		}
	}
	return units.List(labels, 3)
}

// Most returns the largest total of any stop.
func (s *Sweep) Most(measure plan.Measure) float64 {
	var most float64
	for _, stop := range slices.Concat(s.Stops...) {
		most = max(most, stop.Amount(measure).Value)
	}
	return most
}

// A SweptLeaf is one partition across a sweep.
type SweptLeaf struct {
	Label string
	Heat  [][]report.Heat // by side, then by time
	Hot   bool            // anywhere
}

// Leaves returns the rows of the heat map: the partitions of the costliest table, by buffers.
func (s *Sweep) Leaves() []SweptLeaf {
	work := map[string]int64{}
	var table string
	var most float64
	var all []*partition.Leaf
	for _, stop := range slices.Concat(s.Stops...) {
		if stop.Run == nil {
			continue
		}
		for _, t := range stop.Run.Partitions.Tables {
			all = append(all, t.Leaves...)
			work[t.Name] += t.Work.Buffers.Shared()
			if work[t.Name] >= work[table] {
				table = t.Name
			}
		}
	}
	var leaves []SweptLeaf
	rowOf := map[string]int{}
	for _, leaf := range all {
		if _, known := rowOf[leaf.Relation]; !known && leaf.Table.Name == table {
			rowOf[leaf.Relation], leaves = len(leaves), append(leaves, SweptLeaf{Label: leaf.Label})
		}
		most = max(most, plan.ByBuffers.Of(&leaf.Work))
	}
	for side, stops := range s.Stops {
		for i := range leaves {
			leaves[i].Heat = append(leaves[i].Heat, make([]report.Heat, len(stops)))
		}
		for at, stop := range stops {
			if stop.Run == nil {
				continue
			}
			for _, leaf := range stop.Run.Partitions.Leaves {
				if i, ok := rowOf[leaf.Relation]; ok {
					leaves[i].Heat[side][at] = report.HeatOf(plan.ByBuffers.Of(&leaf.Work), most, leaf.Executed(), leaf.Hot)
					leaves[i].Hot = leaves[i].Hot || leaf.Hot
				}
			}
		}
	}
	return leaves
}

// Document gives each side's totals, and then the heat map.
func (s *Sweep) Document() doc.Document {
	table := &doc.Table{Columns: doc.Columns("side", "cursors at (UTC)", ">time", ">buffers", "", "hot")}
	for k, stops := range s.Stops {
		for i, stop := range stops {
			hot := doc.Cell{Text: stop.Hot(), Mood: doc.Bad}
			if stop.Err != nil {
				hot.Text = db.Status(stop.Err)
			}
			blocks := stop.Amount(plan.ByBuffers)
			table.Add(doc.Text(s.Sides[k].String()), doc.Text(s.Times[i].Format(time.DateTime)), doc.Duration(stop.Amount(plan.ByTime)),
				doc.Count(blocks), doc.Text(units.Bar(blocks.Value/s.Most(plan.ByBuffers), 16)), hot)
		}
	}
	heat := &doc.Table{Columns: doc.Columns("partition"), Drawn: true}
	for _, side := range s.Sides {
		heat.Columns = append(heat.Columns, doc.Column{Title: side.String()})
	}
	for _, leaf := range s.Leaves() {
		row := []doc.Cell{doc.Text(leaf.Label)}
		for _, cells := range leaf.Heat {
			var symbols strings.Builder
			for _, cell := range cells {
				symbols.WriteString(cell.Symbol() + cell.Symbol())
			}
			row = append(row, doc.Text(symbols.String()))
		}
		heat.Add(row...)
	}
	return doc.Document{
		{Heading: "Sweep · " + s.Where, Lines: s.Notices, Table: table},
		{Heading: "Buffers by partition, early cursors at the left (· not run, ░▒▓█ work, ▲ hot)", Table: heat},
	}
}

// JSON writes the positions of the first side, and then those of the second.
func (s *Sweep) JSON(o doc.Object) {
	type position struct{ side, at int }
	var positions []position
	for side, stops := range s.Stops {
		for at := range stops {
			positions = append(positions, position{side, at})
		}
	}
	doc.List(o, "positions", positions, func(o doc.Object, p position) {
		stop := s.Stops[p.side][p.at]
		o.Text("query", s.Sides[p.side].Query.Name)
		o.Text("indexes", s.Sides[p.side].Indexes)
		o.Text("at", cursor.FormatTime(s.Times[p.at]))
		o.Text("token", cursor.Token(s.Times[p.at]))
		db.StatusJSON(o, stop.Err)
		o.Figure("execution_ms", stop.Amount(plan.ByTime))
		o.Figure("shared_blocks", stop.Amount(plan.ByBuffers))
		if stop.Run == nil {
			o.Texts("partitions", nil)
		} else {
			report.PartitionsJSON(o, stop.Run.Analysis)
		}
	})
	o.Texts("notices", s.Notices)
}
