package tune

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
)

// JSON writes the trial. What was not measured is null.
func (t *Trial) JSON(o doc.Object) {
	c, fix, script := t.best(), new(advice.Fix), ""
	if t.cured {
		fix, script = c.fix, c.script()
	}
	o.Text("sql", fix.SQL())
	o.Text("query", fix.Query)
	o.Bool("measured", c.state == measured)
	o.Texts("verdict", t.verdict())
	o.Text("finding", c.title)
	o.Text("script", script)
	o.Figure("build_ms", c.tookMS())
	doc.List(o, "indexes", c.build.Indexes, func(o doc.Object, index NewIndex) {
		o.Text("name", index.Name)
		o.Text("table", index.Table)
		o.Figure("bytes", sizeOf(index.Bytes))
		o.Bool("used", c.scansOf(index) > 0)
	})
	var inserts, twin, before, after func(doc.Object)
	if t.inserts.Rows > 0 {
		inserts = t.inserts.json
	}
	if t.likeness != nil {
		twin = t.likeness.json
	}
	if t.After != nil {
		before, after = t.Before.JSON, t.After.JSON
	}
	o.Object("inserts", inserts)
	o.Bool("complete", !t.stopped)
	doc.List(o, "cures", t.cures, func(o doc.Object, c candidate) { c.json(o) })
	o.Object("twin", twin)
	o.Texts("notices", doc.Block{Lines: t.notices, Warnings: append(t.cautions(), t.warnings...)}.Sentences())
	o.Object("before", before)
	o.Object("after", after)
}

func sizeOf(bytes int64) plan.Figure { return plan.Figure{Value: float64(bytes), Known: bytes > 0} }

func (c *candidate) json(o doc.Object) {
	var before, after plan.Figure
	if c.after != nil {
		before, after = blocksOf(c.before.Plan), blocksOf(c.after.Plan)
	}
	gained, script := c.gain(), ""
	if c.isWorthOffering() || c.helps() {
		script = c.script()
	}
	o.Text("kind", c.kind())
	o.Text("sql", c.fix.SQL())
	o.Text("query", c.fix.Query)
	o.Text("script", script)
	o.Text("finding", c.title)
	o.Bool("measured", c.state == measured)
	o.Text("result", c.result().Text)
	o.Text("reason", c.why())
	o.Figure("gain", plan.Figure{Value: gained.factor, Known: gained.of != ""})
	o.Text("gain_in", gained.of)
	o.Figure("before_blocks", before)
	o.Figure("after_blocks", after)
	c.rows.JSON(o)
	o.Figure("bytes", sizeOf(c.bytes()))
	o.Figure("build_ms", c.tookMS())
	doc.List(o, "values", c.others, func(o doc.Object, other outcome) {
		o.Text("name", other.name)
		o.Text("value", other.text)
		o.Figure("before_blocks", other.before)
		o.Figure("after_blocks", other.after)
		o.Bool("worse", other.isWorse())
	})
}

func (c InsertCost) json(o doc.Object) {
	o.Text("table", c.Table)
	o.Int("rows", c.Rows)
	PerRowJSON(o, c)
}

// PerRowJSON writes what one inserted row costs.
func PerRowJSON(o doc.Object, c InsertCost) {
	o.Figure("ms_per_row_without", plan.Known(c.MSWithout))
	o.Figure("ms_per_row_with", plan.Known(c.MSWith))
	o.Figure("wal_bytes_per_row_without", plan.Known(c.WALWithout))
	o.Figure("wal_bytes_per_row_with", plan.Known(c.WALWith))
}

func (l *Likeness) json(o doc.Object) {
	o.Bool("faithful", l.Faithful)
	o.Int("source_blocks", l.SourceBlocks)
	o.Int("twin_blocks", l.TwinBlocks)
	o.Int("copied_bytes", l.CopiedBytes)
}
