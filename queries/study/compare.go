package study

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/blobs"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/queries/study/verify"
)

// Rounds returns the request at each of the cursors, or once if they make no difference to any side.
func Rounds(r request.Request, sides []engine.Side, cursors []cursor.Distribution) []request.Request {
	paged := slices.ContainsFunc(sides, func(s engine.Side) bool { return s.Query.TakesCursors() })
	if !paged || len(cursors) == 0 {
		return []request.Request{r}
	}
	rounds := make([]request.Request, len(cursors))
	for i := range rounds {
		rounds[i] = r
		rounds[i].Cursor = cursors[i]
	}
	return rounds
}

// Columns are what the study adds to a comparison's table.
var Columns = engine.Columns{
	Round:  "cursor",
	Titles: []string{"?>meta", "?>blobs"},
	Cells: func(cell *engine.Cell) []doc.Cell {
		metaMS, blobMS := phases(cell)
		return []doc.Cell{doc.Duration(metaMS), doc.Duration(blobMS)}
	},
}

func phases(cell *engine.Cell) (metaMS, blobMS plan.Figure) {
	if cell.Run == nil {
		return metaMS, blobMS
	}
	return blobs.Phases(cell.Run.Plan)
}

// Outcome returns the check of a cell's rows, or nil for a query without cursors.
func Outcome(cell *engine.Cell) *verify.Outcome {
	outcome, _ := cell.Rows.(*verify.Outcome)
	return outcome
}

// CellJSON writes the study's members of a comparison's row. Elsewhere they are null.
func CellJSON(o doc.Object, cell *engine.Cell) {
	position := ""
	if cell.Request.Query.TakesCursors() {
		position = cell.Request.Cursor.String()
	}
	outcome := Outcome(cell)
	checked := outcome != nil && outcome.Err == nil
	var lost plan.Figure
	if checked {
		lost = plan.Known(float64(len(outcome.Lost)))
	}
	metaMS, blobMS := phases(cell)
	o.Text("cursor", position)
	o.Figure("meta_ms", metaMS)
	o.Figure("blob_ms", blobMS)
	o.Figure("lost", lost)
	o.Flag("short_page", checked && outcome.ShortPage, checked)
}
