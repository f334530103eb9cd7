package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/study/verify"
)

// Verify runs each query once, all in one snapshot, and checks its page against the reference.
func (s *Study) Verify(ctx context.Context, r request.Request, all []queries.Query, progress engine.Reporter) (*verify.Result, error) {
	if err := mustPage(all...); err != nil {
		return nil, err
	}
	return engine.InTurn(ctx, s.engine, func() (*verify.Result, error) {
		var jobs []*job
		for _, q := range all {
			r.Query = q
			j, err := s.prepare(ctx, r, progress)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, j)
		}
		return verifyJobs(ctx, jobs, progress)
	})
}

// checkRows is Verify for one side of a comparison.
func (j *job) checkRows(ctx context.Context) (engine.RowCheck, error) {
	result, err := verifyJobs(ctx, []*job{j}, engine.Silent)
	outcome := &result.Outcomes[0]
	outcome.Err = cmp.Or(err, outcome.Err)
	return outcome, outcome.Err
}

// verifyJobs checks jobs that differ only in their query.
func verifyJobs(ctx context.Context, jobs []*job, progress engine.Reporter) (*verify.Result, error) {
	first := jobs[0]
	result := &verify.Result{
		Where: first.Site.Origin.String(), Conditions: first.AllConditions(), Notices: first.Notices, Outcomes: make([]verify.Outcome, len(jobs)),
	}
	policy := first.Site.Policy(first.Request)
	policy.Snapshot = true
	for i, j := range jobs {
		result.Outcomes[i].Name = j.Query.Name
		// Set-up that fails would end the snapshot, so it is tried by itself first.
		if len(j.Query.Setup()) > 0 && !slices.ContainsFunc(policy.Prepare, func(c db.Call) bool { return c.Query.Name == j.Query.Name }) {
			result.Outcomes[i].Err = j.Site.Conn.Do(ctx, j.Site.Policy(j.Request, j.Call), func(*db.Tx) error { return nil })
			if result.Outcomes[i].Err == nil {
				policy.Prepare = append(policy.Prepare, j.Call)
			}
		}
	}
	err := first.Site.Conn.Do(ctx, policy, func(tx *db.Tx) error {
		progress(engine.Progress{Step: "Running the reference query"})
		unasked, err := first.readReference(ctx, tx, result)
		if err != nil {
			return fmt.Errorf("the reference query failed: %w", err)
		}
		for i, j := range jobs {
			progress(engine.Progress{Step: "Checking " + j.Query.Name, Fraction: float64(i+1) / float64(len(jobs)+1)})
			if outcome := &result.Outcomes[i]; outcome.Err == nil {
				outcome.Err = tx.Attempt(ctx, func() error { return j.judge(ctx, tx, outcome, result.Wanted, unasked) })
				if ctx.Err() != nil || errors.Is(outcome.Err, db.ErrLost) {
					return cmp.Or(outcome.Err, ctx.Err()) // or the variants not yet checked would pass as right
				}
			}
		}
		return nil
	})
	return result, err
}

// readReference fills in the wanted rows. It also returns the first rows of the originators that the cursors omit.
func (j *job) readReference(ctx context.Context, tx *db.Tx, result *verify.Result) (unasked []verify.Row, err error) {
	err = tx.Patiently(ctx, func() error {
		result.Wanted, err = verify.Wanted(ctx, tx, j.filled(j.cursors), j.Limit)
		if err != nil || !j.NoFill {
			return err
		}
		unasked, err = verify.Wanted(ctx, tx, j.filled(j.cursors.CaughtUp()), j.Limit)
		return err
	})
	return unasked, err
}

func (j *job) filled(cursors cursor.Set) cursor.Set {
	cursors = cursors.Clone()
	cursors.Fill(j.originators)
	return cursors
}

func (j *job) judge(ctx context.Context, tx *db.Tx, outcome *verify.Outcome, wanted, unasked []verify.Row) (err error) {
	outcome.Page, err = verify.Fetch(ctx, tx, j.Call)
	if err != nil {
		return j.Locate(err)
	}
	outcome.Verdict = verify.Judge(outcome.Page, wanted, j.cursors, perTopic(j.Query), j.Limit)
	if len(unasked) == 0 {
		return nil
	}
	// The first page may not reach the omitted originator, so ask again as a client that has all the rest.
	last, err := verify.Fetch(ctx, tx, j.callAt(j.cursors.CaughtUp()))
	if err == nil && !slices.ContainsFunc(last, func(row verify.Row) bool { return row.Node == unasked[0].Node }) {
		outcome.NeverAsked(unasked)
	}
	return err
}
