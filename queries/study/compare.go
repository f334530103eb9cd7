package study

import (
	"context"
	"errors"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/study/verify"
)

// CompareRuns is how often a comparison measures each side, unless told otherwise.
const CompareRuns = 10

// A Comparison is the engine's comparison, with the study's columns where the gateway's tables are there.
type Comparison struct {
	*engine.Comparison
	// Quiet is set if variants were compared on quiet topics alone. BusyDataset would show more.
	Quiet bool
	// Small is set if the study's own queries were compared on too few of its rows. FullDataset would show more.
	Small bool

	columns engine.Columns
}

// Compare measures every side at every cursor. If it is stopped, it returns the cells that are done with the error.
func (s *Study) Compare(ctx context.Context, r request.Request, sides []engine.Side, cursors []cursor.Distribution, progress engine.Reporter) (*Comparison, error) {
	if len(sides) == 0 {
		return nil, errors.New("there is nothing to compare. Name the queries")
	}
	c, first := &Comparison{}, engine.ForSide(r, sides[0])
	found, err := engine.OnSite(ctx, s.engine, first, progress, func(site *engine.Site) (bool, error) {
		c.Quiet = areQuiet(site, OptionsOf(r).Topics, sides)
		return s.hasGateway(ctx, site, first)
	})
	if err != nil {
		return nil, err
	}
	if found {
		c.columns = columns
	}
	c.Comparison, err = s.engine.Compare(ctx, atEachCursor(r, sides, cursors), sides, progress)
	if c.Comparison == nil {
		return nil, err
	}
	if c.Quiet {
		c.Note(quietNotice)
	}
	c.Small = !c.Quiet && IsSmall(r.Data) && areTheStudys(sides)
	if c.Small {
		c.Note(smallNotice)
	}
	return c, err
}

// Document shows one row for each cell, and then the warnings.
func (c *Comparison) Document() doc.Document { return c.Comparison.Document(c.columns) }

// JSON writes the rows and the warnings.
func (c *Comparison) JSON(o doc.Object) { c.Comparison.JSON(o, cellJSON) }

// atEachCursor returns the request at each of the cursors, or once if they make no difference to any side.
func atEachCursor(r request.Request, sides []engine.Side, cursors []cursor.Distribution) []request.Request {
	paged := slices.ContainsFunc(sides, func(s engine.Side) bool { return TakesCursors(s.Query) })
	if !paged || len(cursors) == 0 {
		return []request.Request{r}
	}
	rounds := make([]request.Request, len(cursors))
	options := OptionsOf(r)
	for i := range rounds {
		options.Cursor = cursors[i]
		rounds[i] = r
		rounds[i].Workload = options
	}
	return rounds
}

// columns are what the study adds to a comparison's table.
var columns = engine.Columns{
	Round:  "cursor",
	Titles: []string{"?>meta", "?>blobs"},
	Cells: func(cell *engine.Cell) []doc.Cell {
		metaMS, blobMS := cellPhases(cell)
		return []doc.Cell{doc.Duration(metaMS), doc.Duration(blobMS)}
	},
}

func cellPhases(cell *engine.Cell) (metaMS, blobMS plan.Figure) {
	if cell.Run == nil {
		return metaMS, blobMS
	}
	return phases(cell.Run.Plan)
}

// Outcome returns the check of a cell's rows, or nil for a query without cursors.
func Outcome(cell *engine.Cell) *verify.Outcome {
	outcome, _ := cell.Rows.(*verify.Outcome)
	return outcome
}

// cellJSON writes the study's members of a comparison's row. Elsewhere they are null.
func cellJSON(o doc.Object, cell *engine.Cell) {
	position := ""
	if TakesCursors(cell.Request.Query) {
		position = OptionsOf(cell.Request).Cursor.String()
	}
	outcome := Outcome(cell)
	checked := outcome != nil && outcome.Err == nil
	var lost plan.Figure
	if checked {
		lost = plan.Known(float64(len(outcome.Lost)))
	}
	metaMS, blobMS := cellPhases(cell)
	o.Text("cursor", position)
	o.Figure("meta_ms", metaMS)
	o.Figure("blob_ms", blobMS)
	o.Figure("lost", lost)
	o.Flag("short_page", checked && outcome.ShortPage, checked)
}
