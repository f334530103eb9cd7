package engine

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/measure"
)

// fault says what is wrong with the cell's rows, or returns "".
func (c *Cell) fault() string {
	if c.Rows == nil || c.unchecked != nil {
		return ""
	}
	return c.Rows.Fault()
}

// difference compares the cell with the first side, if both were measured and it is not that side.
func (c *Cell) difference() (measure.Difference, bool) {
	if c == c.baseline || c.Err != nil || c.baseline.Err != nil {
		return measure.Difference{}, false
	}
	return c.verdictTimes().Against(c.baseline.verdictTimes()), true
}

func (c *Cell) verdict() doc.Cell {
	var cell doc.Cell
	d, compared := c.difference()
	switch {
	case c.Err != nil:
		return doc.Cell{Text: db.Status(c.Err), Mood: doc.Bad}
	case c.OtherRows() != "":
		return c.SameRows.Word()
	case c == c.baseline:
		cell.Text = "baseline"
	case !compared:
		cell.Text = "no baseline"
	default:
		cell.Text = d.String()
		if d.Detectable && d.Ratio < 1 {
			cell.Mood = doc.Good
		}
	}
	if c.fault() != "" {
		return doc.Cell{Text: "✗ " + c.fault() + "; " + cell.Text, Mood: doc.Bad}
	}
	if compared && c.hasUnknownRows() {
		return doc.Text(cell.Text + "; rows unknown")
	}
	return cell
}

// warnings says where the figures could mislead.
func (c *Comparison) warnings() []string {
	var warnings []string
	add := func(format string, args ...any) { warnings = lists.AppendNew(warnings, fmt.Sprintf(format, args...)) }
	if c.unfinished {
		add("The comparison was stopped. These are the results so far.")
	}
	var unlike []*Cell
	for _, cell := range c.Cells {
		switch {
		case cell.Err != nil:
			add("%s: %v.", cell, cell.Err)
		case cell.fault() != "":
			add("%s returns wrong results (%s), so its speed does not count. hotleaf verify says why.", cell, cell.fault())
		case cell.unchecked != nil:
			add("The rows of %s were not checked: %v.", cell, cell.unchecked)
		}
		if cell.OtherRows() != "" {
			add("%s does not count as faster: %s.", cell, cell.OtherRows())
		} else if cell.hasUnknownRows() {
			add("It is not known whether %s returns the same rows as %s: %s.", cell, cell.baseline.side(), cell.SameRows.Why())
		}
		if cell.Run != nil && len(cell.Run.Further) > 0 {
			add("Rules (CREATE RULE) turn %s into %d statements. The times cover all of them, but the counts cover only the first.", cell, 1+len(cell.Run.Further))
		}
		if _, compared := cell.difference(); compared && len(cell.times) < measure.LeastRuns {
			add("With fewer than %d runs, a difference could be chance.", measure.LeastRuns)
		} else if compared && measure.CachesDiffer(cell.work, cell.baseline.work) {
			unlike = append(unlike, cell)
		}
	}
	if len(unlike) > 0 {
		cell := unlike[0]
		add("In %s, one query found more of its data in the cache than the other: %s read %s of its buffers from outside PostgreSQL's cache, and %s read %s. "+
			"That may explain part of the difference in time. It does not affect the buffer counts.",
			units.Plural(len(unlike), "comparison"), cell, units.Percent(cell.work.ReadShare()),
			cell.baseline.side(), units.Percent(cell.baseline.work.ReadShare()))
	}
	return warnings
}

// Columns are what a workload adds to a comparison's table. The zero value adds nothing.
type Columns struct {
	Round  string   // the title of a first column, which tells the rounds apart
	Titles []string // of the last columns, as doc.Columns takes them
	Cells  func(*Cell) []doc.Cell
}

// Document shows one row for each cell, and then the warnings.
func (c *Comparison) Document(more Columns) doc.Document {
	titles := []string{"side", ">median", "", "against the first", "?>buffers", "?>95% interval", "?>n", "?>heap fetches", "?>planning", "?>rows read"}
	planned := slices.IndexFunc(c.Cells, (*Cell).planningOutweighs)
	valued := len(c.Cells) > 0 && c.Cells[0].names != ""
	if valued {
		titles = slices.Insert(titles, 0, c.Cells[0].names)
	}
	if more.Round != "" {
		titles = slices.Insert(titles, 0, more.Round)
	}
	table := &doc.Table{Columns: doc.Columns(append(titles, more.Titles...)...)}
	slowest := map[*Cell]float64{}
	for _, cell := range c.Cells {
		median, _, _ := cell.verdictTimes().Median()
		slowest[cell.baseline] = max(slowest[cell.baseline], median.Value)
	}
	for _, cell := range c.Cells {
		row := cell.row(slowest[cell.baseline])
		if valued {
			row = slices.Insert(row, 0, doc.Text(cell.values))
		}
		if more.Round != "" {
			row = slices.Insert(row, 0, doc.Text(cmp.Or(cell.round, doc.Unmeasured)))
		}
		if more.Cells != nil {
			row = append(row, more.Cells(cell)...)
		}
		table.Add(row...)
	}
	method := ", after " + units.Plural(c.warmups, "warm-up") + " for each side. The sides ran alternately."
	lines := []string{"Execution times" + method}
	if planned >= 0 {
		lines = []string{"Planning plus execution" + method, c.Cells[planned].side().String() + " takes longer to plan than to run, so all times count planning too."}
		table.Columns[slices.IndexFunc(table.Columns, func(c doc.Column) bool { return c.Title == "planning" })].Optional = false
	}
	return doc.Document{{Heading: c.Where, Lines: lines, Table: table}, {Lines: slices.Concat(c.notices, c.rowNotes()), Warnings: c.warnings()}}
}

func (c *Cell) row(slowestMS float64) []doc.Cell {
	const barWidth = 10
	median, low, high := c.verdictTimes().Median()
	planning, _, _ := c.planning.Median()
	interval := doc.Text(doc.Unmeasured)
	if low.Known {
		interval.Text = units.MS(low.Value) + "–" + units.MS(high.Value)
	}
	bar := doc.Cell{Mood: doc.Drawing}
	if median.Value > 0 {
		bar.Text = units.Bar(max(median.Value/slowestMS, 1.0/barWidth/8), barWidth)
	}
	return []doc.Cell{
		doc.Text(c.side().String()), doc.Duration(median), bar, c.verdict(), doc.Count(c.work.Blocks),
		interval, doc.Count(plan.Known(float64(len(c.times)))), doc.Count(c.work.HeapFetches), doc.Duration(planning),
		doc.Rows(c.work.RowsRead, c.work.RowsMargin, units.Count[float64]),
	}
}

// JSON writes the rows, each with the members that more adds, and the warnings.
func (c *Comparison) JSON(o doc.Object, more func(doc.Object, *Cell)) {
	o.Text("where", c.Where)
	o.Int("warmups", int64(c.warmups))
	o.Bool("complete", !c.unfinished)
	doc.List(o, "rows", c.Cells, func(o doc.Object, cell *Cell) {
		cell.json(o)
		more(o, cell)
	})
	o.Texts("warnings", c.warnings())
	o.Texts("notices", c.notices)
}

func (c *Cell) json(o doc.Object) {
	median, low, high := c.times.Median()
	planning, _, _ := c.planning.Median()
	judged, compared := c.difference()
	var d measure.Difference
	if compared {
		d = c.times.Against(c.baseline.times)
	}
	o.Text("query", c.Request.Query.Name)
	o.Text("indexes", c.Request.Indexes)
	db.StatusJSON(o, c.Err)
	o.Int("runs", int64(len(c.times)))
	o.Figure("median_ms", median)
	o.Figure("low_ms", low)
	o.Figure("high_ms", high)
	o.Figure("planning_ms", planning)
	o.Figure("shared_blocks", c.work.Blocks)
	o.Figure("shared_read_blocks", c.work.ReadBlocks)
	o.Figure("heap_fetches", c.work.HeapFetches)
	o.Figure("rows_read", c.work.RowsRead)
	o.Figure("ratio", plan.Figure{Value: d.Ratio, Known: compared})
	o.Figure("p", plan.Figure{Value: d.P, Known: compared})
	o.Flag("detectable", d.Detectable, compared)
	o.Figure("ratio_with_planning", plan.Figure{Value: judged.Ratio, Known: compared && c.countsPlanning})
	o.Text("verdict", c.verdict().Text)
	o.Text("value", c.values)
	c.SameRows.JSON(o)
}
