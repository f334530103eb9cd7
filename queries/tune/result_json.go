package tune

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/trial"
)

// JSON writes the result. What was not measured is null.
func (r *Result) JSON(o doc.Object) {
	c, fix, script := r.best(), new(advice.Fix), ""
	if r.hasFix {
		fix, script = c.fix, c.script()
	}
	o.Text("sql", fix.SQL())
	o.Text("query", fix.Query)
	o.Bool("measured", c.state == measured)
	o.Texts("verdict", r.verdict())
	o.Text("finding", c.title)
	o.Text("script", script)
	o.Figure("build_ms", c.tookMS())
	doc.List(o, "indexes", c.build.Indexes, func(o doc.Object, index trial.NewIndex) {
		o.Text("name", index.Name)
		o.Text("table", index.Table)
		o.Figure("bytes", sizeOf(index.Bytes))
		o.Bool("used", c.scansOf(index) > 0 || c.usedInside[index.Name])
	})
	var inserts, twin, before, after func(doc.Object)
	if r.inserts.Rows > 0 {
		inserts = r.insertsJSON
	}
	if r.likeness != nil {
		twin = r.likenessJSON
	}
	if r.After != nil {
		before, after = r.Before.JSON, r.After.JSON
	}
	o.Object("inserts", inserts)
	o.Bool("complete", !r.stopped && r.cutShort == "")
	doc.List(o, "cures", r.candidates, func(o doc.Object, c candidate) { c.json(o) })
	o.Object("twin", twin)
	o.Texts("notices", doc.Block{Lines: r.notices, Warnings: append(r.cautions(), r.warnings...)}.Sentences())
	o.Object("before", before)
	o.Object("after", after)
}

func (r *Result) insertsJSON(o doc.Object) {
	o.Text("table", r.inserts.Table)
	o.Int("rows", r.inserts.Rows)
	r.inserts.PerRowJSON(o)
}

func (r *Result) likenessJSON(o doc.Object) {
	o.Flag("faithful", r.likeness.Faithful, !r.likeness.Unchecked)
	o.Figure("source_blocks", r.likeness.SourceBlocks)
	o.Figure("twin_blocks", r.likeness.TwinBlocks)
	o.Int("copied_bytes", r.likeness.CopiedBytes)
}

func sizeOf(bytes int64) plan.Figure { return plan.Figure{Value: float64(bytes), Known: bytes > 0} }

func (c *candidate) json(o doc.Object) {
	var before, after plan.Figure
	if c.after != nil {
		before, after = measure.AllBlocks(c.before.Plan), measure.AllBlocks(c.after.Plan)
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
