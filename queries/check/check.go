// Package check gives each query of a workload a verdict, by itself or against a baseline.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/hotleaf/fixtures/fill"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/workload"
)

// Options says what the queries are held to.
type Options struct {
	BaselinePath string    // Workload loads the Baseline from it; "" for none
	Baseline     *Baseline // nil for none
	Update       bool
	Redact       bool
	// Seeded is set if the data comes from the repository, so that a baseline may keep values of it.
	Seeded bool
	// FailsOn gives any further reasons for a query to fail. It is asked only of one that has a plan.
	FailsOn func(*Row) []string
}

// A Report is the verdicts on a workload.
type Report struct {
	Where string
	Rows  []*Row // those that need attention first
	// Unchecked counts the queries that an interruption left.
	Unchecked int

	options  Options
	notices  []string
	gone     []string   // in the baseline, but no longer in the workload
	fill     *fill.Spec // nil unless rows were generated
	recorded bool
	planOnly bool // the user asked for nothing to be run
}

// Run checks the queries. If it is interrupted, it returns what is done with the error, and leaves the baseline as it was.
func Run(ctx context.Context, runner workload.Runner, set *workload.Set, o Options) (*Report, error) {
	r := &Report{Where: runner.Site.Origin.String(), options: o, notices: slices.Clone(set.Notices), planOnly: runner.Request.NoAnalyze}
	r.fill, runner.Steady = runner.Request.Fill, o.Baseline != nil
	if o.Update || o.Baseline != nil && runner.Request.AllowWrites {
		// A session's first run of a query also reads the catalog, and sets hint bits.
		// Writes leave dead rows, so a check must run them just as its baseline did.
		runner.Request.Warmups = max(1, runner.Request.Warmups)
	}
	// If the baseline knows no query by its name, the user may have given more folders than were recorded.
	// The queries are then named from the folder that holds them all.
	isKnown := func(it workload.Item) bool { return r.recordedAs(it.Name) != nil }
	if o.Update || o.Baseline != nil && !slices.ContainsFunc(set.Items, isKnown) {
		set.Widen(o.Baseline.commonRoot(set.Root()))
	}
	items := slices.Clone(set.Items)
	for i := range items {
		r.recall(&items[i])
	}
	outcomes, err := runner.Run(ctx, items)
	for _, outcome := range outcomes {
		r.Rows = append(r.Rows, r.judge(outcome))
	}
	if err == nil && o.Baseline != nil {
		err = r.confirm(ctx, runner, set)
	}
	if err == nil && o.Baseline != nil {
		err = r.compareKeys(ctx, runner)
	}
	r.Unchecked = len(items) - len(r.Rows)
	if o.Baseline != nil {
		r.noteDifferences(set, runner.Site.Origin.Version)
		r.noteOtherRows()
	}
	if err == nil && o.Update {
		err = r.record(ctx, runner, set.Root())
	}
	for _, row := range r.Rows {
		row.conclude(o)
	}
	slices.SortStableFunc(r.Rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.weight(), a.weight()))
	})
	return r, err
}

func (r *Report) recordedAs(name string) *entry {
	if r.options.Baseline == nil {
		return nil
	}
	return r.options.Baseline.Queries[name]
}

// recall makes a query run with the values that it was recorded with.
func (r *Report) recall(it *workload.Item) {
	was := r.recordedAs(it.Name)
	if was == nil {
		return
	}
	it.RecallPins(was.Pins, was.Digest)
	it.RecallPlain(was.Params, was.Digest)
	// Format 1 does not say which of its values are real data, so an update starts afresh.
	if !r.options.Update {
		it.Recall(was.Values, was.Digest)
	}
}

// compareKeys finds the foreign keys that have lost an index, which buffers do not show for a DELETE that is only planned.
func (r *Report) compareKeys(ctx context.Context, runner workload.Runner) error {
	for _, row := range r.Rows {
		if row.Err != nil {
			continue
		}
		keys, err := runner.ReferringKeys(ctx, row.Outcome)
		if err != nil {
			return fmt.Errorf("cannot read the foreign keys that %s depends on: %w", row.Name, err)
		}
		row.now.Keys = keys
		row.compareKeys()
	}
	return nil
}

// noteDifferences notes how the baseline as a whole differs from this run.
func (r *Report) noteDifferences(set *workload.Set, version int) {
	b := r.options.Baseline
	present := map[string]bool{}
	unread := map[string]bool{}
	for _, it := range set.Items {
		present[it.Name] = true
		unread[it.File] = unread[it.File] || it.Fault != nil
	}
	var holding []string
	for _, name := range slices.Sorted(maps.Keys(b.Queries)) {
		file := b.fileOf(name)
		gone := !present[name] && !unread[file] && set.Covers(file)
		if gone {
			r.gone = append(r.gone, name)
		}
		renewed := r.options.Update && (present[name] || gone)
		if len(b.Queries[name].Values) > 0 && !renewed {
			holding = append(holding, name)
		}
	}
	if holding != nil {
		r.notices = append(r.notices, "An older version of hotleaf saved parameter values, which may be real data, for "+units.List(holding, 3)+". Record them again with --update.")
	}
	uncounted := func(row *Row) bool {
		return row.was != nil && row.was.ranInFormat1() && row.Written.TriggerBlocks.Value > 0
	}
	if !r.options.Update && slices.ContainsFunc(r.Rows, uncounted) {
		r.notices = append(r.notices, "An older version of hotleaf did not record the buffers of triggers, so they are not compared. Record them with --update.")
	}
	if b.PostgreSQL != 0 && b.PostgreSQL != version && !r.options.Update {
		r.notices = append(r.notices, fmt.Sprintf("The baseline was recorded on PostgreSQL %d, but this server runs %d and may choose different plans.", b.PostgreSQL, version))
	}
}

// record keeps the entries of the queries that have failed, and of those that were not asked for.
func (r *Report) record(ctx context.Context, runner workload.Runner, root string) error {
	entries := map[string]*entry{}
	for _, row := range r.Rows {
		if row.Err != nil {
			continue
		}
		now := *row.now
		now.Pins = runner.Pin(ctx, row.Outcome)
		if !r.options.Redact {
			now.Params = row.Plain
		}
		for name, pin := range now.Pins {
			if r.options.Redact || !r.options.Seeded || row.Observed() {
				pin.Value = ""
				now.Pins[name] = pin
			}
		}
		entries[row.Name] = &now
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := r.options.Baseline.update(ctx, func(b *Baseline) {
		b.PostgreSQL, b.Fill = runner.Site.Origin.Version, r.fill
		common := b.commonRoot(root)
		// If another update has renamed the entries meanwhile, those that are gone wait for the next.
		if common == root {
			maps.DeleteFunc(b.Queries, func(name string, _ *entry) bool { return slices.Contains(r.gone, name) })
		}
		for name, now := range renamed(entries, root, common) {
			if was := b.Queries[name]; was == nil || !now.sameAs(was) {
				b.Queries[name] = now
			}
		}
	})
	r.recorded = err == nil
	return err
}

// measured counts the queries that ran and met data.
func (r *Report) measured() (count int) {
	for _, row := range r.Rows {
		if row.Exercised() {
			count++
		}
	}
	return count
}

// sawNothing says why the check has measured nothing, or returns nil. If the tables are empty, a query such as SELECT 1 does not count as a measurement.
func (r *Report) sawNothing() error {
	read := slices.ContainsFunc(r.Rows, func(row *Row) bool { return row.Exercised() && row.ReadsTables() })
	switch {
	case r.planOnly || read:
		return nil
	case r.mayFill():
		return errors.New("no query found a row in a table, so nothing was measured. " + fillAdvice)
	case slices.ContainsFunc(r.Rows, (*Row).Empty):
		return errors.New("no query found a row in a table, so nothing was measured. Load rows, or give values that match, as in -- params: 1 = 42")
	case r.measured() == 0:
		return errors.New("no query was run, so nothing was measured. Give the missing parameter values. To run statements that change data, add --allow-writes. To only plan the queries, add --no-analyze")
	default:
		return nil
	}
}

// Err says which queries fail the check, or returns nil.
func (r *Report) Err() error {
	var failing []string
	for _, row := range r.Rows {
		if row.Fails() {
			failing = append(failing, row.Name)
		}
	}
	switch {
	case failing != nil:
		return fmt.Errorf("the check fails for %s: %s", units.Plural(len(failing), "query", "queries"), units.List(failing, 10))
	case r.options.Baseline != nil && !r.options.Update && lists.Every(r.Rows, func(row *Row) bool { return row.was == nil }):
		return fmt.Errorf("the baseline %s has none of these queries, so nothing was compared. Record them with --update", r.options.Baseline.path)
	default:
		return r.sawNothing()
	}
}
