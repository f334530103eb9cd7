package engine

import (
	"context"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/request"
)

// A Job is a request that is ready to run: its data is built and its parameters have values.
type Job struct {
	request.Request
	Binding
	Site    *Site
	Call    db.Call
	Notices []string

	cautions []string    // from the guard, on the last run
	watching bool        // set during the first run of a measurement, which also notes the functions and the tables that it reaches
	seen     plan.Inside // in that run
}

// Bind makes a job of the request, with the values that the Binder and the user give.
func (s *Site) Bind(ctx context.Context, r request.Request) (*Job, error) {
	j := s.Unbound(r)
	if s.binder != nil {
		if err := s.binder(ctx, j); err != nil {
			return nil, err
		}
	}
	return j, j.CheckParams(ctx)
}

// Unbound returns a job with only the user's values, for a workload that binds the rest itself.
func (s *Site) Unbound(r request.Request) *Job {
	j := &Job{Request: r, Site: s}
	j.Call = j.CallWith(nil)
	return j
}

// PlanOnly returns a copy of the job that plans the query without running it.
func (j *Job) PlanOnly() *Job {
	planned := *j
	// Planning alone may take longer than a short timeout.
	planned.NoAnalyze, planned.Timeout = true, max(j.Timeout, db.DefaultTimeout)
	return &planned
}

// Run warms the query up, explains it, and reads the catalog behind its plan.
func (j *Job) Run(ctx context.Context, progress Reporter) (*Run, error) {
	plans, err := j.Measure(ctx, progress)
	if err != nil {
		return nil, err
	}
	return j.Finish(ctx, plans)
}

// Measure warms the query up, and returns the plans of the run with the median time.
func (j *Job) Measure(ctx context.Context, progress Reporter) (Explained, error) {
	warmups, runs := j.Warmups, max(1, j.Runs)
	if j.NoAnalyze {
		warmups, runs = 0, 1
	}
	var plans []Explained
	j.seen = plan.Inside{}
	defer func() { j.watching = false }()
	for i := range warmups + runs {
		j.watching = i == 0 && !j.NoAnalyze
		step := Progress{Step: "Running " + j.Query.Name, Fraction: float64(i) / float64(warmups+runs)}
		if i < warmups {
			step.Step = fmt.Sprintf("Warming up %s (%d of %d)", j.Query.Name, i+1, warmups)
			progress(step)
			if err := j.warmUp(ctx); err != nil {
				return nil, err
			}
			continue
		}
		progress(step)
		p, err := j.Explain(ctx)
		if err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	if j.NoAnalyze {
		return plans[0], nil
	}
	return j.lookInside(ctx, median(plans), progress)
}

// warmUp touches the same blocks as a measured run, without the cost of timing each node.
func (j *Job) warmUp(ctx context.Context) error {
	detail := j.Detail
	detail.NoTiming = true
	_, err := j.explainJSON(ctx, detail)
	return j.Locate(err)
}

func (j *Job) explainJSON(ctx context.Context, detail db.Detail) (raw []byte, err error) {
	err = j.transact(ctx, func(tx *db.Tx) (err error) {
		raw, err = tx.Explain(ctx, j.Call, detail)
		return err
	})
	return raw, err
}

// Explain runs the query once. The buffers of a write include those of its triggers.
func (j *Job) Explain(ctx context.Context) (Explained, error) {
	if j.NoAnalyze || !j.writes() {
		return j.ReadAnswer(j.explainJSON(ctx, j.Detail))
	}
	// The user's own server runs no more than the statement itself.
	plans, _, err := j.explainWrite(ctx, j.Site.Private != nil)
	return plans, err
}

// ReadAnswer parses the EXPLAIN output that was fetched for the job. If the fetch failed, it adds the place in the file to the error.
func (j *Job) ReadAnswer(raw []byte, fault error) (Explained, error) {
	if fault != nil {
		return nil, j.Locate(fault)
	}
	return readPlans(raw)
}

// Finish reads the catalog for the plans of one execution, and makes a Run of them.
func (j *Job) Finish(ctx context.Context, plans Explained) (*Run, error) {
	known, err := j.Site.Catalog(ctx, j.Request, plans...)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		// The plan may have taken minutes, and is worth having without the catalog.
		return j.FinishWith(plans, known, "The catalog could not be read, so partitions are guessed from their names: "+err.Error()), nil
	}
	return j.FinishWith(plans, known), nil
}

// FinishWith is Finish for a catalog that has been read already.
func (j *Job) FinishWith(plans Explained, known catalog.Catalog, notices ...string) *Run {
	notices = slices.Concat(j.cautions, j.Notices, j.FileNotices(), queries.SquashNotices(j.Query.Source), notices)
	if untested := j.Site.Origin.UntestedNotice(); untested != "" {
		notices = append(notices, untested)
	}
	runs := make([]*Run, len(plans))
	for i, p := range plans {
		runs[i] = &Run{
			Origin: j.Site.Origin, Where: j.Site.Origin.String(), Title: j.Title(), Conditions: j.AllConditions(), Tip: j.Tip,
			SQL: j.Query.Source, Params: j.params(), Settings: j.Site.Policy(j.Request).Settings,
			Notices: slices.Clone(notices), Cautions: j.cautions, Request: &j.Request, place: j.Site.Place,
			Facts: known, Analysis: j.Analyse(p, known),
		}
	}
	return join(runs)
}

// Title names the query and its conditions.
func (j *Job) Title() string { return joinHeading(j.Query.Name, j.AllConditions()) }

// AllConditions names what, beside the query, decides the plan.
func (j *Job) AllConditions() string {
	parts := append([]string{j.Indexes}, j.Conditions...)
	if role := j.WithFileSettings().Role; role != "" {
		parts = append(parts, "as "+role)
	}
	if j.Generic {
		parts = append(parts, "generic")
	}
	return joinHeading(parts...)
}
