package lab

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/measure"
)

// fault says what is wrong with the cell's rows, or returns "".
func (c *Cell) fault() string {
	if c.Check == nil || c.Check.Err != nil {
		return ""
	}
	return c.Check.Fault()
}

// difference compares the cell with the first side, if both were measured and it is not that side.
func (c *Cell) difference() (measure.Difference, bool) {
	if c == c.baseline || c.Err != nil || c.baseline.Err != nil {
		return measure.Difference{}, false
	}
	return c.times.Against(c.baseline.times), true
}

func (c *Cell) verdict() report.Cell {
	var cell report.Cell
	switch d, compared := c.difference(); {
	case c.Err != nil:
		return report.Cell{Text: db.Status(c.Err), Mood: report.Bad}
	case c == c.baseline:
		cell.Text = "baseline"
	case !compared:
		cell.Text = "no baseline"
	default:
		if cell.Text = d.String(); d.Detectable && d.Ratio < 1 {
			cell.Mood = report.Good
		}
	}
	if c.fault() != "" {
		return report.Cell{Text: "✗ " + c.fault() + "; " + cell.Text, Mood: report.Bad}
	}
	return cell
}

// warnings says where the figures could mislead.
func (c *Comparison) warnings() []string {
	var warnings []string
	add := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(warnings, text) {
			warnings = append(warnings, text)
		}
	}
	if c.unfinished {
		add("The comparison was stopped. These are the cells that were done.")
	}
	var unlike []*Cell
	for _, cell := range c.Cells {
		switch {
		case cell.Err != nil:
			add("%s: %v.", cell, cell.Err)
		case cell.fault() != "":
			add("%s is wrong (%s), so its speed is no win. hotleaf verify says why.", cell, cell.fault())
		case cell.Check != nil && cell.Check.Err != nil:
			add("The rows of %s were not checked: %v.", cell, cell.Check.Err)
		}
		if _, compared := cell.difference(); compared && len(cell.times) < measure.LeastRuns {
			add("With fewer than %d runs, no difference can be told from chance.", measure.LeastRuns)
		} else if compared && measure.CachesDiffer(cell.work, cell.baseline.work) {
			unlike = append(unlike, cell)
		}
	}
	if len(unlike) > 0 {
		cell := unlike[0]
		add("Cache states differ in %s: %s read %s of its buffers from outside PostgreSQL's cache, and %s %s. "+
			"Part of the difference in time may be the cache's. The buffer counts do not depend on it.",
			units.Plural(len(unlike), "comparison"), cell, units.Percent(cell.work.ReadShare()),
			cell.baseline.side, units.Percent(cell.baseline.work.ReadShare()))
	}
	return warnings
}

// Document shows one row for each cell, and then the warnings.
func (c *Comparison) Document() report.Document {
	const barWidth = 10
	table := &report.Table{Columns: report.Columns("cursor", "side", ">median", "", "against the first", "?>buffers",
		"?>95% interval", "?>n", "?>heap fetches", "?>planning", "?>rows read", "?>meta", "?>blobs")}
	slowest := map[*Cell]float64{}
	for _, cell := range c.Cells {
		median, _, _ := cell.times.Median()
		slowest[cell.baseline] = max(slowest[cell.baseline], median.Value)
	}
	for _, cell := range c.Cells {
		median, low, high := cell.times.Median()
		planning, _, _ := cell.planning.Median()
		interval, position := report.Text(report.Unmeasured), report.Text(report.Unmeasured)
		if low.Known {
			interval.Text = units.MS(low.Value) + "–" + units.MS(high.Value)
		}
		if cell.side.Query.TakesCursors() {
			position.Text = cell.cursor.Label()
		}
		bar := report.Cell{Mood: report.Drawing}
		if median.Value > 0 {
			bar.Text = units.Bar(max(median.Value/slowest[cell.baseline], 1.0/barWidth/8), barWidth)
		}
		w := cell.work
		table.Add(position, report.Text(cell.side.String()), report.Duration(median), bar, cell.verdict(), report.Count(w.Blocks),
			interval, report.Count(plan.Known(float64(len(cell.times)))), report.Count(w.HeapFetches), report.Duration(planning),
			report.Rows(w.RowsRead, w.RowsMargin, units.Count[float64]), report.Duration(w.MetaMS), report.Duration(w.BlobMS))
	}
	notes := slices.Clone(c.notices)
	for _, warning := range c.warnings() {
		notes = append(notes, "Warning: "+warning)
	}
	method := "Execution times, after " + units.Plural(c.warmups, "warm-up") + " for each side. The sides took turns."
	return report.Document{{Heading: c.Where, Lines: []string{method}, Table: table}, {Lines: notes}}
}

// JSON writes the rows and the warnings.
func (c *Comparison) JSON(o report.Object) {
	o.Text("where", c.Where)
	o.Int("warmups", int64(c.warmups))
	o.Bool("complete", !c.unfinished)
	report.List(o, "rows", c.Cells, cellJSON)
	o.Texts("warnings", c.warnings())
	o.Texts("notices", c.notices)
}

func cellJSON(o report.Object, cell *Cell) {
	median, low, high := cell.times.Median()
	planning, _, _ := cell.planning.Median()
	d, compared := cell.difference()
	checked := cell.Check != nil && cell.Check.Err == nil
	position, lost := "", plan.Figure{}
	if cell.side.Query.TakesCursors() {
		position = cell.cursor.String()
	}
	if checked {
		lost = plan.Known(float64(len(cell.Check.Lost)))
	}
	o.Text("query", cell.side.Query.Name)
	o.Text("indexes", cell.side.Indexes)
	o.Text("cursor", position)
	db.StatusJSON(o, cell.Err)
	o.Int("runs", int64(len(cell.times)))
	o.Figure("median_ms", median)
	o.Figure("low_ms", low)
	o.Figure("high_ms", high)
	o.Figure("planning_ms", planning)
	o.Figure("shared_blocks", cell.work.Blocks)
	o.Figure("shared_read_blocks", cell.work.ReadBlocks)
	o.Figure("heap_fetches", cell.work.HeapFetches)
	o.Figure("rows_read", cell.work.RowsRead)
	o.Figure("meta_ms", cell.work.MetaMS)
	o.Figure("blob_ms", cell.work.BlobMS)
	o.Figure("ratio", plan.Figure{Value: d.Ratio, Known: compared})
	o.Figure("p", plan.Figure{Value: d.P, Known: compared})
	o.Flag("detectable", d.Detectable, compared)
	o.Text("verdict", cell.verdict().Text)
	o.Figure("lost", lost)
	o.Flag("short_page", checked && cell.Check.ShortPage, checked)
}
