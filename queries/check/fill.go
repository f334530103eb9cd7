package check

import (
	"cmp"
	"maps"
	"slices"

	"example.com/hotleaf/fixtures/fill"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
)

const fillAdvice = "Add --fill to generate rows for the empty tables, or load your own with a second --dataset"

// fillFor returns the rows to generate against a baseline: those that it was recorded on, unless flags ask for other sizes.
// An update adds the constants of new queries, except under --redact, which keeps constants out of the file.
func (o Options) fillFor(asked *fill.Spec) *fill.Spec {
	if asked == nil {
		return nil
	}
	spec := asked.Over(*cmp.Or(o.Baseline.Fill, &fill.Spec{}))
	spec.Pinned = o.Baseline.Fill != nil && !o.Update || o.Redact
	return &spec
}

// noteOtherRows says so if the baseline was recorded on other rows than these.
func (r *Report) noteOtherRows() {
	switch recorded := r.options.Baseline.Fill; {
	case r.options.Update || recorded == nil && r.fill == nil:
	case r.fill == nil:
		r.notices = append(r.notices, "The baseline was recorded on generated rows. Add --fill to compare with it.")
	case recorded == nil || recorded.Key() != r.fill.Key():
		r.notices = append(r.notices, "The baseline was recorded on different data, so its buffers may differ. Record it again with --update.")
	}
}

// mayFill reports whether --fill is missing: the data is a seed, and some query reads a table that has no rows.
func (r *Report) mayFill() bool {
	readsEmpty := func(row *Row) bool {
		return row.Run != nil && slices.ContainsFunc(row.Run.Facts.Tables, func(t catalog.Table) bool { return !t.IsPartition() && !t.Partitioned && t.Bytes == 0 })
	}
	return r.options.Seeded && r.fill == nil && slices.ContainsFunc(r.Rows, readsEmpty)
}

func (r *Report) remarksOnFill() []string {
	switch {
	case r.fill != nil:
		return []string{"The rows were generated. That is enough to show a missing index, but findings that depend on real data are left out."}
	case r.mayFill():
		return []string{"Some queries read tables that are empty. " + fillAdvice + "."}
	default:
		return nil
	}
}

// fixesForGrowth lists the findings on generated rows by their fix, since one index often serves many queries.
func (r *Report) fixesForGrowth() doc.Document {
	served := map[string][]string{}
	for _, row := range r.Rows {
		for _, f := range row.Findings() {
			fix := cmp.Or(f.Fix.SQL(), title(f))
			served[fix] = lists.AppendNew(served[fix], row.Name)
		}
	}
	if r.fill == nil || len(served) == 0 {
		return nil
	}
	fixes := slices.Sorted(maps.Keys(served))
	slices.SortStableFunc(fixes, func(a, b string) int { return cmp.Compare(len(served[b]), len(served[a])) })
	d := doc.Document{{Heading: "If these tables grow", Lines: []string{"These queries have no suitable index. They are cheap only while the tables are small."}}}
	for _, fix := range fixes[:min(len(fixes), mostDetails)] {
		d = append(d, doc.Block{Lines: []string{"For " + units.List(served[fix], 5) + ":"}, Code: fix})
	}
	if len(fixes) > mostDetails {
		d = append(d, doc.Block{Lines: []string{"For " + units.Plural(len(fixes)-mostDetails, "more fix", "more fixes") + ", use --format json."}})
	}
	return d
}
