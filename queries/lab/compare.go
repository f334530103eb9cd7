package lab

import (
	"context"
	"errors"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/study/verify"
)

// CompareRuns is how often a comparison measures each side, unless told otherwise.
const CompareRuns = 10

// A Comparison is sides measured against each other, at each of some cursors if they take any.
type Comparison struct {
	Where string
	Cells []*Cell // by cursor, then by side
	// Busier names a dataset that would show more, if the topics of this one are quiet.
	Busier string

	measured engine.Comparison
	columns  engine.Columns
}

// A Cell is one side at one cursor. If it has an Err it has no figures.
type Cell struct {
	Err   error
	Run   *engine.Run     // the one with the median time
	Check *verify.Outcome // nil for a query without cursors
	// OtherRows says how its rows differ from those of the first side. It is "" if they are not known to.
	OtherRows string

	name string
}

func (c *Cell) String() string { return c.name }

// Compare measures every side at every cursor. If it is stopped, it returns the cells that are done with the error.
func (l *Lab) Compare(ctx context.Context, r request.Request, sides []engine.Side, cursors []cursor.Distribution, progress engine.Reporter) (*Comparison, error) {
	if len(sides) == 0 {
		return nil, errors.New("there is nothing to compare. Name the queries")
	}
	survey, err := l.Survey(ctx, engine.ForSide(r, sides[0]), progress)
	if err != nil {
		return nil, err
	}
	quiet, err := engine.OnSite(ctx, l.engine, engine.ForSide(r, sides[0]), progress, func(s *engine.Site) (bool, error) {
		return study.AreQuiet(s, r, sides), nil
	})
	if err != nil {
		return nil, err
	}
	measured, err := l.engine.Compare(ctx, study.Rounds(r, sides, cursors), sides, progress)
	if measured == nil {
		return nil, err
	}
	c := &Comparison{Where: measured.Where, measured: *measured}
	if quiet {
		c.Busier = study.BusyDataset
		c.measured.Note(study.QuietNotice)
	}
	if survey.Gateway {
		c.columns = study.Columns
	}
	for _, cell := range measured.Cells {
		c.Cells = append(c.Cells, &Cell{Err: cell.Err, Run: cell.Run, Check: study.Outcome(cell), OtherRows: cell.OtherRows(), name: cell.String()})
	}
	return c, err
}

// Redact masks the constants in the runs, the errors and the notices.
func (c *Comparison) Redact() {
	c.measured.Redact()
	for i, cell := range c.measured.Cells {
		c.Cells[i].Err, c.Cells[i].Run, c.Cells[i].name = cell.Err, cell.Run, cell.String()
	}
}

// Document shows one row for each cell, and then the warnings.
func (c *Comparison) Document() doc.Document { return c.measured.Document(c.columns) }

// JSON writes the rows and the warnings.
func (c *Comparison) JSON(o doc.Object) { c.measured.JSON(o, study.CellJSON) }
