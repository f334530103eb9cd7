package study

import (
	"context"
	"fmt"
	"time"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
)

// SweepSlices is how many slices a sweep cuts the timeline into, unless told otherwise.
const SweepSlices = 8

// A Sweep is one or two sides explained at cursors along the timeline.
type Sweep struct {
	Where   string
	Times   []time.Time
	Sides   []engine.Side
	Stops   [][]Stop // by side, then by time
	Notices []string
}

// A Stop is one side at one time. It has a Run, or an Err.
type Stop struct {
	Run *engine.Run
	Err error
}

// Sweep explains each side at every boundary, one run at a time. If it is stopped, it returns the times that are done with the error.
func (s *Study) Sweep(ctx context.Context, r request.Request, sides []engine.Side, slices int, progress engine.Reporter) (*Sweep, error) {
	if err := mustPage(engine.Queries(sides)...); err != nil {
		return nil, err
	}
	r.NoAnalyze = false
	return engine.InTurn(ctx, s.engine, func() (*Sweep, error) {
		sweep := &Sweep{Stops: make([][]Stop, len(sides))}
		var jobs []*job
		for _, side := range sides {
			j, err := s.prepare(ctx, engine.ForSide(r, side), progress)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, j)
			sweep.Sides = append(sweep.Sides, engine.Side{Query: j.Query, Indexes: j.Indexes})
		}
		times, clocks, err := jobs[0].boundaries(ctx, slices)
		if err != nil {
			return nil, err
		}
		sweep.Where, sweep.Notices = jobs[0].Site.Origin.String(), jobs[0].Notices
		return sweep, sweep.visit(ctx, jobs, times, clocks, progress)
	})
}

// visit adds a time only once every side has a stop there. A timeout is a result, and any other error ends the sweep.
func (s *Sweep) visit(ctx context.Context, jobs []*job, times []time.Time, clocks []cursor.Clock, progress engine.Reporter) error {
	pace := engine.NewPace(len(times)*len(jobs), progress)
	for i, at := range times {
		stops := make([]Stop, len(jobs))
		for k, j := range jobs {
			pace.Step(fmt.Sprintf("Explaining %s at position %d of %d", s.Sides[k], i+1, len(times)))
			run, err := j.at(at, clocks[i]).Run(ctx, engine.Silent)
			if db.Status(err) == "error" {
				return err
			}
			stops[k] = Stop{run, err}
		}
		s.Times = append(s.Times, at)
		for k := range jobs {
			s.Stops[k] = append(s.Stops[k], stops[k])
		}
	}
	return nil
}

func (j *job) boundaries(ctx context.Context, slices int) (times []time.Time, clocks []cursor.Clock, err error) {
	err = j.Site.Conn.Do(ctx, j.probePolicy(), func(tx *db.Tx) error {
		timeline, err := cursor.ReadTimeline(ctx, tx, j.originators)
		if err != nil {
			return err
		}
		fault, err := disorder(ctx, tx, j.originators)
		if err != nil {
			return err
		}
		if fault != "" {
			j.Notices = append(j.Notices, fault+", so its cursors may not match their times.")
		}
		times = timeline.Boundaries(slices)
		clocks, err = cursor.ClocksAt(ctx, tx, j.originators, times)
		return err
	})
	return times, clocks, err
}

// at returns the job with its cursors at the clock for a point in time.
func (j *job) at(t time.Time, clock cursor.Clock) *job {
	moved, inner := *j, *j.Job
	moved.Job = &inner
	moved.Cursor = cursor.At(t)
	moved.Workload = moved.Options // so that the run can be repeated at this time
	moved.setCursors(cursor.Uniform(j.cursors.Topics, clock))
	return &moved
}
