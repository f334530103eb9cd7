package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/redact"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samerows"
)

// A Comparison is sides measured against each other, in each of some rounds.
type Comparison struct {
	Where string
	Cells []*Cell // by round, then by side

	warmups int
	notices []string
	// unfinished is set if it was stopped before every cell was measured.
	unfinished bool
}

// A Cell is one side in one round. If it has an Err it has no figures.
type Cell struct {
	Request request.Request
	Err     error
	Run     *Run     // the one with the median time
	Rows    RowCheck // nil unless a workload checks them

	SameRows samerows.Verdict // against the first side

	round           string
	names, values   string // of the parameters that have several values
	times, planning measure.Times
	countsPlanning  bool
	work            measure.Work
	unchecked       error // why the check of the rows failed
	baseline        *Cell // the first side of this round

	job   *Job
	plans []Explained
}

// Compare measures every side under each round's request. It needs at least one side and one round, and takes the numbers of warm-ups and runs from the first round.
// If it is stopped, it returns the cells that are done with the error.
func (e *Engine) Compare(ctx context.Context, rounds []request.Request, sides []Side, progress Reporter) (*Comparison, error) {
	return InTurn(ctx, e, func() (*Comparison, error) {
		warmups, runs := rounds[0].Warmups, max(1, rounds[0].Runs)
		c := &Comparison{warmups: warmups}
		// Everything is built before anything is timed.
		var all []*Cell
		for _, r := range forEachValue(rounds) {
			for _, side := range sides {
				cell, err := e.newCell(ctx, ForSide(r, side), progress)
				if err != nil {
					return nil, err
				}
				all = append(all, cell)
				c.notices = lists.AppendNew(c.notices, cell.job.Notices...)
			}
		}
		c.Where = all[0].job.Site.Origin.String()
		pace := NewPace(len(all)*(1+warmups+runs), progress)
		for cells := range slices.Chunk(all, len(sides)) {
			if err := measureCells(ctx, cells, warmups, runs, pace); err != nil {
				c.unfinished = true
				return c, err
			}
			c.Cells = append(c.Cells, cells...)
			c.weighPlanning()
		}
		return c, nil
	})
}

func (e *Engine) newCell(ctx context.Context, r request.Request, progress Reporter) (*Cell, error) {
	r.NoAnalyze = false
	s, err := e.Open(ctx, r.Data, progress)
	if err != nil {
		return nil, err
	}
	j, err := s.Bind(ctx, r)
	if err != nil {
		return nil, err
	}
	cell := &Cell{Request: j.Request, round: j.Round, job: j}
	if len(r.Rounds) > 0 {
		cell.names, cell.values = NameRound(r.Rounds[0])
	}
	return cell, MustRun(&j.Request)
}

// measureCells gives each side the same warm-ups, and then has them take turns.
func measureCells(ctx context.Context, cells []*Cell, warmups, runs int, pace *Pace) error {
	for pass := range warmups + runs {
		for _, i := range measure.Turns(len(cells), pass) {
			cell := cells[i]
			if pass < warmups {
				pace.Step(fmt.Sprintf("Warming up %s", cell))
			} else {
				pace.Step(fmt.Sprintf("Measuring %s, run %d of %d", cell, pass-warmups+1, runs))
			}
			if cell.Err == nil {
				cell.Err = cell.runOnce(ctx, pass < warmups)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
		}
	}
	for _, cell := range cells {
		pace.Step(fmt.Sprintf("Checking the rows of %s", cell))
		cell.baseline = cells[0]
		if cell.Err == nil {
			if err := cell.finish(ctx); err != nil {
				return err
			}
		}
		cell.plans = nil
	}
	return compareRows(ctx, cells)
}

// Note adds a notice.
func (c *Comparison) Note(notice string) { c.notices = lists.AppendNew(c.notices, notice) }

// Redact masks the constants in the runs, the errors and the notices.
func (c *Comparison) Redact() {
	c.notices = redact.Notices(c.notices)
	for _, cell := range c.Cells {
		cell.Err, cell.unchecked = queries.Redact(cell.Err), queries.Redact(cell.unchecked)
		cell.SameRows = cell.SameRows.Redacted()
		if cell.values != "" {
			cell.values = sqltext.Mask
		}
		if cell.Run != nil {
			cell.Run = cell.Run.Redacted()
		}
	}
}

func (c *Cell) side() Side { return Side{c.Request.Query, c.Request.Indexes} }

func (c *Cell) String() string {
	name := c.side().String()
	if c.round != "" {
		name += " at " + c.round
	}
	if c.names != "" {
		name += " with " + c.names + " = " + c.values
	}
	return name
}

func (c *Cell) runOnce(ctx context.Context, warmUp bool) error {
	if warmUp {
		return c.job.warmUp(ctx)
	}
	p, err := c.job.Explain(ctx)
	if err != nil {
		c.times, c.planning = nil, nil
		return err
	}
	c.plans = append(c.plans, p)
	c.times, c.planning = append(c.times, p.executionMS()), append(c.planning, p.planningMS())
	return nil
}

func (c *Cell) finish(ctx context.Context) (err error) {
	if c.Run, err = c.job.Finish(ctx, median(c.plans)); err != nil {
		return err
	}
	c.work = measure.Counts(c.Run.Plan)
	if c.job.CheckRows != nil {
		c.Rows, c.unchecked = c.job.CheckRows(ctx)
	}
	if errors.Is(c.unchecked, db.ErrLost) {
		return c.unchecked
	}
	return ctx.Err()
}
