package trial

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samerows"
)

// fewRows is a difference in rows that changes no gain by much.
const fewRows = 10

// isCurrent reports whether the twin's kept tables still answer every query as the source does.
func (d *Database) isCurrent(ctx context.Context, sources []*engine.Run) (bool, error) {
	for _, source := range sources {
		differs, whole, err := d.probe(ctx, source)
		// What cannot be compared is trusted only if the source has counted no write.
		inDoubt := !whole && d.twin.MayHaveChanged()
		if err != nil || differs || inDoubt {
			return false, err
		}
	}
	return true, nil
}

// probe runs one query on the twin. It reports whether anything differs from the source, and whether all that will be run was compared.
func (d *Database) probe(ctx context.Context, source *engine.Run) (differs, whole bool, err error) {
	if source.Request == nil {
		return false, false, nil // the user's rewrite may read rows that the query does not
	}
	r := *source.Request
	r.Warmups, r.NoAnalyze = 1, !source.Plan.Analyzed
	here, err := rerun(ctx, d.site, r)
	if here == nil {
		return true, false, err
	}
	if source.Plan.Analyzed && rowsApart(source.Plan, here.Plan, isUnequal) != "" {
		return true, false, nil
	}
	likeness, err := d.compare(ctx, source, here)
	if err != nil || !likeness.Faithful {
		return true, false, err
	}
	if !source.Plan.Analyzed {
		return false, false, nil
	}
	differs, whole, err = d.resultsDiffer(ctx, r)
	// Other estimates may come from old statistics, which can decide a candidate's plan though they do not decide this one.
	return differs, whole && len(r.Rounds) < 2 && rowsApart(source.Plan, here.Plan, isEstimatedOtherwise) == "", err
}

// rerun runs a request once more. It returns nil for a query that fails, and an error only if nothing more can be run.
func rerun(ctx context.Context, site *engine.Site, r request.Request) (*engine.Run, error) {
	r.Runs = 1
	j, err := site.Bind(ctx, r)
	if err != nil {
		return nil, onlyFatal(ctx, err)
	}
	run, err := j.Run(ctx, engine.Silent)
	return run, onlyFatal(ctx, err)
}

// onlyFatal drops the error of one query, and keeps a lost connection or an interruption.
func onlyFatal(ctx context.Context, err error) error {
	if errors.Is(err, db.ErrLost) {
		return err
	}
	return ctx.Err()
}

// resultsDiffer compares a query's result on the source and on the copy, if that can be done.
func (d *Database) resultsDiffer(ctx context.Context, r request.Request) (differ, compared bool, err error) {
	var fingerprints []string
	for _, site := range []*engine.Site{d.site, d.source} {
		j, err := site.Bind(ctx, r)
		if err != nil {
			return false, false, onlyFatal(ctx, err)
		}
		fingerprint, err := samerows.Fingerprint(ctx, site.Conn, site.Policy(j.Request, j.Call), j.Call)
		if fingerprint == "" {
			return false, false, err
		}
		fingerprints = append(fingerprints, fingerprint)
	}
	return fingerprints[0] != fingerprints[1], true, nil
}

// rowsApart names the last step at which two runs of one plan give numbers of rows that are apart, or returns "".
// A result can hide such a change, as max() does, and yet it decides what an index gains.
func rowsApart(source, here *plan.Plan, apart func(there, here *plan.Node) bool) string {
	if firstDifference(source.Root, here.Root) != "" {
		return ""
	}
	for i, n := range slices.Backward(source.Nodes) {
		if hasSteadyRows(n) && apart(n, here.Nodes[i]) {
			return fmt.Sprintf("its %s returns %s, but on your database that node returns %s", stepOf(n), units.Plural(here.Nodes[i].Rows().Value, "row"), units.Count(n.Rows().Value))
		}
	}
	return ""
}

// rowGap is the difference in rows that EXPLAIN's rounding does not account for.
func rowGap(a, b *plan.Node) float64 {
	return math.Abs(a.Rows().Value-b.Rows().Value) - a.RowsMargin() - b.RowsMargin()
}

func isUnequal(a, b *plan.Node) bool { return rowGap(a, b) > 0 }

func isEstimatedOtherwise(there, here *plan.Node) bool {
	return !near(there.Estimate.Rows, here.Estimate.Rows, 1)
}

func isFar(there, here *plan.Node) bool {
	return rowGap(there, here) > max(fewRows, tolerance*there.Rows().Value)
}

// hasSteadyRows reports whether the data alone decides a node's rows. In a parallel plan, so can the number of workers and their pace.
func hasSteadyRows(n *plan.Node) bool {
	var gathered, mayStop bool
	for below := n; below.Parent != nil; below = below.Parent {
		above := below.Parent
		gathered = gathered || above.IsGather()
		stopsEarly := above.Type == "Limit" || above.IsJoin() || below.IsSubplan()
		mayStop = mayStop || gathered && stopsEarly
	}
	if gathered {
		return n.IsScan() && n.Parallel && !mayStop
	}
	return n.IsScan() || n.IsJoin() || n.Parent == nil
}
