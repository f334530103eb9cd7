package lab

import (
	"context"
	"fmt"
	"time"

	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/db"
)

// SweepSlices is how many slices a sweep cuts the timeline into, unless told otherwise.
const SweepSlices = 8

// A Sweep is one or two sides explained at cursors along the timeline.
type Sweep struct {
	Where   string
	Times   []time.Time
	Sides   []Side
	Stops   [][]Stop // by side, then by time
	Notices []string
}

// A Stop is one side at one time. It has a Run, or an Err.
type Stop struct {
	Run *Run
	Err error
}

// Sweep explains each side at every boundary, one run at a time. If it is stopped, it returns the times that are done with the error.
func (l *Lab) Sweep(ctx context.Context, r Request, sides []Side, slices int, progress Reporter) (*Sweep, error) {
	for _, side := range sides {
		if err := mustPage(side.Query); err != nil {
			return nil, err
		}
	}
	r.NoAnalyze = false
	return onSite(ctx, l, sides[0].of(r), progress, func(s *site) (*Sweep, error) {
		sweep := &Sweep{Where: s.where, Stops: make([][]Stop, len(sides))}
		var jobs []*job
		for _, side := range sides {
			j, err := l.prepare(ctx, side.of(r), progress)
			if err != nil {
				return nil, err
			}
			jobs, sweep.Sides = append(jobs, j), append(sweep.Sides, Side{j.Query, j.Indexes})
		}
		times, clocks, err := jobs[0].boundaries(ctx, slices)
		if err != nil {
			return nil, err
		}
		sweep.Notices = jobs[0].notices
		pace := newPace(len(times)*len(jobs), progress)
		for i, at := range times {
			stops := make([]Stop, len(jobs))
			for k, j := range jobs {
				pace.step(fmt.Sprintf("Explaining %s at position %d of %d", sweep.Sides[k], i+1, len(times)))
				if stops[k].Run, stops[k].Err = j.at(at, clocks[i]).run(ctx, func(Progress) {}); db.Status(stops[k].Err) == "error" {
					return sweep, stops[k].Err
				}
			}
			sweep.Times = append(sweep.Times, at)
			for k := range jobs {
				sweep.Stops[k] = append(sweep.Stops[k], stops[k])
			}
		}
		return sweep, nil
	})
}

func (j *job) boundaries(ctx context.Context, slices int) (times []time.Time, clocks []cursor.Clock, err error) {
	err = j.site.probe(ctx, j.Request, func(tx *db.Tx) error {
		timeline, err := cursor.ReadTimeline(ctx, tx, j.originators)
		if err != nil {
			return err
		}
		fault, err := disorder(ctx, tx, j.originators)
		if err != nil {
			return err
		}
		if fault != "" {
			j.notices = append(j.notices, fault+", so its cursors do not stand where their times say.")
		}
		times = timeline.Boundaries(slices)
		clocks, err = cursor.Forge(ctx, tx, j.originators, times)
		return err
	})
	return times, clocks, err
}

// at returns the job with its cursors at a forged clock.
func (j *job) at(t time.Time, clock cursor.Clock) *job {
	moved := *j
	moved.Cursor = cursor.At(t)
	moved.setCursors(cursor.Uniform(j.cursors.Topics, clock))
	moved.call = moved.callWith(moved.cursors)
	return &moved
}
