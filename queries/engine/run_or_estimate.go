package engine

import (
	"context"
	"errors"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/request"
)

// An UnfinishedError is a query that timed out, with the plan that the planner expected of it.
type UnfinishedError struct {
	Estimate *Run
	timeout  *db.TimeoutError
}

func (e *UnfinishedError) Error() string { return e.timeout.Error() }
func (e *UnfinishedError) Unwrap() error { return e.timeout }

// Run runs a request and advises on its plan. A timeout is an UnfinishedError.
func (e *Engine) Run(ctx context.Context, r request.Request, progress Reporter) (*Run, error) {
	return OnSite(ctx, e, r, progress, func(s *Site) (*Run, error) {
		j, err := s.Bind(ctx, r)
		if missing, ok := errors.AsType[*MissingParamsError](err); ok && missing.Refusal != nil {
			return nil, missing.Refusal
		}
		if err != nil {
			return nil, err
		}
		return j.RunOrEstimate(ctx, progress)
	})
}

// RunOrEstimate is Run, but gives a timeout its estimated plan.
func (j *Job) RunOrEstimate(ctx context.Context, progress Reporter) (*Run, error) {
	run, failure := j.Run(ctx, progress)
	if failure == nil {
		return run, j.advise(ctx, run)
	}
	timeout, timedOut := errors.AsType[*db.TimeoutError](failure)
	if !timedOut || j.NoAnalyze {
		return nil, failure
	}
	planned := j.PlanOnly()
	j.seen.TimedOutAfter = timeout.After
	plans, err := planned.Measure(ctx, progress)
	if err == nil {
		plans, err = j.lookInside(ctx, plans, progress)
	}
	var estimate *Run
	if err == nil {
		estimate, err = planned.Finish(ctx, plans)
	}
	if err == nil {
		err = planned.advise(ctx, estimate)
	}
	if err != nil {
		return nil, errors.Join(failure, ctx.Err())
	}
	estimate.Request = &j.Request
	estimate.Notices = append(estimate.Notices, "The query did not finish in "+timeout.After.String()+", so this is only its estimated plan.")
	return nil, &UnfinishedError{Estimate: estimate, timeout: timeout}
}
