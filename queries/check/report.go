package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/workload"
)

// mostDetails keeps a report small enough for a comment on a pull request.
const mostDetails = 20

// Listed returns the rows of the Document's first table. It leaves out the queries that are the same as in the baseline.
func (r *Report) Listed() []*Row {
	return slices.DeleteFunc(slices.Clone(r.Rows), func(row *Row) bool { return row.Verdict == Same && !row.Fails() })
}

// Document gives the verdicts, and then the evidence for each query that fails or has changed.
func (r *Report) Document() doc.Document {
	listed := r.Listed()
	head := doc.Block{Heading: "Check of " + units.Plural(len(r.Rows), "query", "queries"), Lines: slices.Concat([]string{r.Where, r.headline()}, r.remarks(), r.caveats())}
	if len(listed) > 0 {
		head.Table = tableOf(listed)
	}
	d := append(doc.Document{head}, r.fixesForGrowth()...)
	detailed := 0
	for _, row := range listed {
		if !row.Fails() && row.Verdict != Worse && row.Verdict != Changed {
			continue
		}
		detailed++
		if detailed <= mostDetails {
			d = append(d, row.evidence()...)
		}
	}
	if detailed > mostDetails {
		d = append(d, doc.Block{Lines: []string{"For the details of " + units.Plural(detailed-mostDetails, "more query", "more queries") + ", use --format json or junit."}})
	}
	return d
}

var tallyWords = map[string]string{
	TimedOut: "timed out", Empty: "that found no row", Same: "as in the baseline", Wasteful: "with findings", Planned: "only planned", Healthy: "without findings",
}

func (r *Report) headline() string {
	counts := map[string]int{}
	for _, row := range r.Rows {
		counts[row.Verdict]++
	}
	var parts []string
	for _, verdict := range verdicts {
		if counts[verdict] > 0 {
			parts = append(parts, units.Count(counts[verdict])+" "+cmp.Or(tallyWords[verdict], verdict))
		}
	}
	tally := cmp.Or(strings.Join(parts, ", "), "no query was run") + ". Measured " + units.Count(r.measured()) + " of " + units.Count(len(r.Rows)) + "."
	switch {
	case r.Unchecked > 0:
		return "Stopped with " + units.Plural(r.Unchecked, "query", "queries") + " to go: " + tally
	case r.recorded:
		return "Recorded in " + r.options.Baseline.path + ": " + tally
	case r.Err() != nil:
		return "The check fails: " + tally
	case r.options.Baseline != nil && !r.options.Update:
		return "The check passes: " + tally
	default:
		return tally
	}
}

func (r *Report) remarks() []string {
	remarks := slices.Clone(r.notices)
	switch {
	case r.options.Update && !r.recorded:
		remarks = append(remarks, "The baseline was not changed.")
	case r.gone != nil && r.recorded:
		remarks = append(remarks, "Removed from the baseline, because they no longer exist: "+units.List(r.gone, 5)+".")
	case r.gone != nil:
		remarks = append(remarks, "The baseline has queries that no longer exist: "+units.List(r.gone, 5)+".")
	}
	if r.sawNothing() != nil && r.Unchecked == 0 && !slices.ContainsFunc(r.Rows, (*Row).Fails) {
		remarks = append(remarks, "Nothing was measured, so the check fails.")
	}
	remarks = append(remarks, r.remarksOnFill()...)
	sampled := 0
	for _, row := range r.Rows {
		if row.Chosen() && row.ValuesFrom != workload.FromBaseline && row.Measured() {
			sampled++
		}
	}
	if sampled > 0 {
		remarks = append(remarks, "Parameter values for "+units.Plural(sampled, "query", "queries")+" were taken from the tables' data. With other values, the plans may differ.")
	}
	return remarks
}

// caveats lists each caveat once, with the queries that it is about.
func (r *Report) caveats() (lines []string) {
	names := map[string][]string{}
	for _, row := range r.Rows {
		for _, caveat := range row.Caveats() {
			names[caveat] = append(names[caveat], row.Name)
		}
	}
	for _, caveat := range slices.Sorted(maps.Keys(names)) {
		lines = append(lines, units.List(names[caveat], 3)+": "+caveat)
	}
	return lines[:min(len(lines), mostDetails)]
}

func (row *Row) recordedBlocks() plan.Figure {
	if row.was == nil || row.was.Buffers == nil {
		return plan.Figure{}
	}
	return plan.Known(float64(*row.was.Buffers))
}

// Table lists every query, for CSV.
func (r *Report) Table() *doc.Table { return tableOf(r.Rows) }

func tableOf(rows []*Row) *doc.Table {
	compared := slices.ContainsFunc(rows, func(row *Row) bool { return row.was != nil })
	weighted := slices.ContainsFunc(rows, func(row *Row) bool { return row.Calls != 1 })
	observed := slices.ContainsFunc(rows, func(row *Row) bool { return row.Observed() })
	shown := []bool{true, true, weighted, true, compared, true, true, true, observed}
	table := &doc.Table{Columns: pick(doc.Columns("verdict", "query", "?>calls", "?>rows", ">was", ">buffers", "?>time", "note", "statement"), shown)}
	for _, row := range rows {
		verdict := doc.Text(row.Verdict)
		if row.Fails() || row.Verdict == Wasteful {
			verdict.Mood = doc.Bad
		} else if row.Verdict == Better {
			verdict.Mood = doc.Good
		}
		table.Add(pick([]doc.Cell{
			verdict, doc.Text(row.Name), doc.Count(plan.Known(row.Calls)), doc.Count(row.Rows()), doc.Count(row.recordedBlocks()), doc.Count(row.Blocks()),
			doc.Duration(row.MS), doc.Text(units.Clip(row.note(), 120)), doc.Text(row.Excerpt()),
		}, shown)...)
	}
	return table
}

func pick[T any](all []T, wanted []bool) (picked []T) {
	for i := range all {
		if wanted[i] {
			picked = append(picked, all[i])
		}
	}
	return picked
}

// note says the one thing about a query that matters most.
func (row *Row) note() string {
	findings := row.Findings()
	note := ""
	switch {
	case row.Verdict == Skipped:
		return "This role may not change the table, so it cannot plan the statement: " + workload.Brief(row.Err)
	case row.Err != nil:
		return row.reasons[0]
	case row.Fails():
		note = row.reasons[0]
	case row.changes != nil:
		note = row.changes[0]
	case len(findings) > 0:
		note = title(findings[0])
	case row.Empty() && row.Chosen():
		return "The parameter values that hotleaf chose match no row. Give your own in a comment, as in -- params: 1 = 42"
	case row.Empty():
		return "It found no row, so its buffers do not show its real cost"
	case row.Unrun != nil:
		return "Not run: " + workload.Brief(row.Unrun)
	}
	if causes := row.causes().Sentences(1); row.Verdict == Worse && causes != nil {
		note += ". " + strings.TrimSuffix(causes[0], ".")
	}
	if row.Unrun != nil && row.Verdict != Worse {
		note += ", according to its estimated plan. Not run: " + workload.Brief(row.Unrun)
	}
	return note
}

func title(f advice.Finding) string {
	if strings.Contains(f.Title, f.Table) {
		return f.Title
	}
	return f.Title + " (" + f.Table + ")"
}
