package engine

import (
	"context"
	"fmt"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/samerows"
)

// compareRows checks the rows of a round's sides against those of its first, where that ran.
// Built-in queries, and sides that their workload judges, may differ by design.
func compareRows(ctx context.Context, cells []*Cell) error {
	first := cells[0]
	var others []*Cell
	calls := []db.Call{first.job.Call}
	for _, cell := range cells[1:] {
		switch {
		case cell.Err != nil || cell.differsByDesign() && first.differsByDesign():
		case first.Err != nil:
			cell.SameRows.Reason = "the first side failed"
		case !cell.Request.ReadsAlike(first.Request):
			cell.SameRows.Reason = "the queries' files set a different role, search_path, time zone or custom setting"
		default:
			others, calls = append(others, cell), append(calls, cell.job.Call)
		}
	}
	if first.Err == nil && !first.differsByDesign() {
		first.SameRows.Outcome = samerows.Same
	}
	if len(others) == 0 {
		return nil
	}
	site := first.job.Site
	verdicts, err := samerows.Check(ctx, site.Conn, site.Policy(first.Request, calls...), calls[0], calls[1:]...)
	for i, cell := range others {
		cell.SameRows = verdicts[i]
	}
	return err
}

func (c *Cell) differsByDesign() bool { return c.job.CheckRows != nil || c.Request.Query.Builtin() }

// OtherRows says how the cell's rows differ from those of the first side, or returns "" if they are not known to.
func (c *Cell) OtherRows() string {
	if c.SameRows.Outcome != samerows.Different {
		return ""
	}
	return fmt.Sprintf("it returns different rows from %s (%s)", c.baseline.side(), c.SameRows.Why())
}

func (c *Cell) hasUnknownRows() bool {
	return c.SameRows.Outcome == samerows.Unknown && c.SameRows.Reason != ""
}

// rowNotes says which sides were shown to give the same rows, and gives examples of the rows that differ.
func (c *Comparison) rowNotes() (lines []string) {
	compared, same := 0, 0
	for _, cell := range c.Cells {
		if cell != cell.baseline {
			compared++
		}
		if cell != cell.baseline && cell.SameRows.Outcome == samerows.Same {
			same++
		}
		if examples := cell.SameRows.ExampleLines(cell.baseline.side().String(), cell.side().String()); examples != nil {
			lines = append(append(lines, fmt.Sprintf("Rows in which %s differs:", cell)), examples...)
		}
	}
	if same > 0 && same == compared {
		return []string{"Every side returns the same rows as the first, compared in one snapshot."}
	}
	return lines
}
