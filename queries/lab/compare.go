package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/verify"
)

// CompareRuns is how often a comparison measures each side, unless told otherwise.
const CompareRuns = 10

// A Comparison is sides measured against each other, at each of some cursors.
type Comparison struct {
	Where   string
	warmups int
	Cells   []*Cell // by cursor, then by side
	notices []string
	// unfinished is set if it was stopped before every cell was measured.
	unfinished bool
}

// A Cell is one side at one cursor. If it has an Err it has no figures.
type Cell struct {
	side   Side
	cursor cursor.Distribution
	Err    error

	times, planning measure.Times
	Run             *Run // the one with the median time
	work            measure.Work
	Check           *verify.Outcome // nil for a query without cursors
	baseline        *Cell           // the first side at this cursor

	job   *job
	plans []*plan.Plan
}

// Compare measures every side at every cursor. If it is stopped, it returns the cells that are done with the error.
func (l *Lab) Compare(ctx context.Context, r Request, sides []Side, cursors []cursor.Distribution, progress Reporter) (*Comparison, error) {
	return inTurn(ctx, l, func() (*Comparison, error) { return l.compare(ctx, r, sides, cursors, progress) })
}

func (l *Lab) compare(ctx context.Context, r Request, sides []Side, cursors []cursor.Distribution, progress Reporter) (*Comparison, error) {
	r.NoAnalyze = false
	if !slices.ContainsFunc(sides, func(s Side) bool { return s.Query.TakesCursors() }) {
		cursors = cursors[:1]
	}
	// Everything is built before anything is timed.
	groups := make([][]*Cell, len(cursors))
	var notices []string
	for g := range cursors {
		for _, side := range sides {
			r.Cursor = cursors[g]
			j, err := l.prepare(ctx, side.of(r), progress)
			if err != nil {
				return nil, err
			}
			if err := j.mustRun(); err != nil {
				return nil, err
			}
			for _, notice := range j.notices {
				if !slices.Contains(notices, notice) {
					notices = append(notices, notice)
				}
			}
			groups[g] = append(groups[g], &Cell{side: Side{j.Query, j.Indexes}, cursor: r.Cursor, job: j})
		}
	}
	c := &Comparison{Where: groups[0][0].job.site.where, warmups: r.Warmups, notices: notices}
	pace := newPace(len(cursors)*len(sides)*(1+r.Warmups+r.Runs), progress)
	for _, cells := range groups {
		if err := measureCells(ctx, cells, r, pace); err != nil {
			c.unfinished = true
			return c, err
		}
		c.Cells = append(c.Cells, cells...)
	}
	return c, nil
}

// measureCells gives each side the same warm-ups, and then has them take turns.
func measureCells(ctx context.Context, cells []*Cell, r Request, pace *pace) error {
	for round := range r.Warmups + r.Runs {
		for _, i := range measure.Turns(len(cells), round) {
			cell := cells[i]
			if round < r.Warmups {
				pace.step(fmt.Sprintf("Warming up %s", cell))
			} else {
				pace.step(fmt.Sprintf("Measuring %s, run %d of %d", cell, round-r.Warmups+1, r.Runs))
			}
			if cell.Err == nil {
				cell.Err = cell.runOnce(ctx, round < r.Warmups)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	for _, cell := range cells {
		pace.step(fmt.Sprintf("Checking the rows of %s", cell))
		if cell.baseline = cells[0]; cell.Err == nil {
			if err := cell.finish(ctx); err != nil {
				return err
			}
		}
		cell.plans = nil
	}
	return nil
}

func (c *Cell) String() string {
	if !c.side.Query.TakesCursors() {
		return c.side.String()
	}
	return c.side.String() + " at " + c.cursor.Label()
}

func (c *Cell) runOnce(ctx context.Context, warmUp bool) error {
	if warmUp {
		return c.job.warmUp(ctx)
	}
	p, err := c.job.explain(ctx)
	if err != nil {
		c.times, c.planning = nil, nil
		return err
	}
	c.plans = append(c.plans, p)
	c.times, c.planning = append(c.times, p.ExecutionMS().Value), append(c.planning, p.PlanningMS().Value)
	return nil
}

func (c *Cell) finish(ctx context.Context) (err error) {
	if c.Run, err = c.job.finish(ctx, medianPlan(c.plans)); err != nil {
		return err
	}
	if c.work = measure.Of(c.Run.Plan); !c.side.Query.TakesCursors() {
		return nil
	}
	result, err := verifyJobs(ctx, []*job{c.job}, func(Progress) {})
	if c.Check = &result.Outcomes[0]; err != nil {
		c.Check.Err = err
	}
	if errors.Is(err, db.ErrLost) {
		return err
	}
	return ctx.Err()
}
