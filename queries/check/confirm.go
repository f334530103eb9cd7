package check

import (
	"context"

	"example.com/hotleaf/queries/workload"
)

// confirm gives a query a second run before it is called worse. It then tries new values where the recorded ones may be at fault.
func (r *Report) confirm(ctx context.Context, runner workload.Runner, set *workload.Set) error {
	// rerun runs the wanted rows' items again, and keeps the second result where it is the better one to judge.
	rerun := func(wanted func(*Row) bool, item func(int) workload.Item, better func(first, second *Row) bool) error {
		var places []int
		var again []workload.Item
		for i, row := range r.Rows {
			if row.was != nil && wanted(row) {
				places, again = append(places, i), append(again, item(i))
			}
		}
		outcomes, err := runner.Run(ctx, again)
		if err != nil {
			return err
		}
		for k, outcome := range outcomes {
			if second := r.judge(outcome); better(r.Rows[places[k]], second) {
				r.Rows[places[k]] = second
			}
		}
		return nil
	}
	err := rerun(
		func(row *Row) bool { return row.Verdict == Worse && row.Measured() && runner.Request.Warmups == 0 },
		func(i int) workload.Item { return r.Rows[i].Item },
		func(_, _ *Row) bool { return true })
	if err != nil {
		return err
	}
	return rerun((*Row).suspectsValues, func(i int) workload.Item {
		it := set.Items[i]
		if r.Rows[i].Err == nil {
			it.RecallPlain(r.Rows[i].was.Params, r.Rows[i].was.Digest)
		}
		return it
	}, (*Row).isSupersededBy)
}

// suspectsValues reports whether the row may differ from the baseline because of the recorded parameter values, and not because of the query.
func (row *Row) suspectsValues() bool {
	switch {
	case row.Verdict == Same || row.TimedOut():
		return false
	case row.Err != nil:
		return row.ValuesFrom == workload.FromBaseline && row.Digest() != row.was.Digest
	default:
		return row.Drifted() || row.Empty() && row.ValuesFrom == workload.FromBaseline
	}
}

// isSupersededBy reports whether a run with new values is the one to judge. Where both found rows, it must repeat the baseline,
// since values that match fewer rows would hide a regression.
func (row *Row) isSupersededBy(second *Row) bool {
	if row.Err != nil || row.Empty() && second.Exercised() {
		return true
	}
	return second.Verdict == Same && second.now.sameRows(row.was)
}
