package parse

import (
	"errors"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse/internal/framing"
	"example.com/hotleaf/plan/parse/internal/printed"
)

// maxQuotings bounds a printed value within a printed value.
const maxQuotings = 3

const shortenedByPrinter = "the program that printed the plan shortened it. Print the plan as JSON, with JSON.stringify in JavaScript or json.dumps in Python"

// readPrinted reads what a program printed of a result. It returns errNotAPlan for anything else.
func readPrinted(data []byte, take taker, quotings int) ([]*plan.Plan, error) {
	if quotings == maxQuotings {
		return nil, errNotAPlan
	}
	output, ok := printed.Recover(data)
	if !ok {
		return nil, errNotAPlan
	}
	if output.BrokenAt > 0 {
		return nil, &Error{Line: output.BrokenAt, Problem: "this line opens a quotation mark, but does not close it. It was probably wrapped or cut off; copy the plan again"}
	}
	plans, err := readWhole(framing.Normalize(output.Text), take, quotings+1)
	fault, located := errors.AsType[*Error](err)
	switch {
	case output.Shortened && err != nil:
		return nil, &Error{Problem: shortenedByPrinter}
	case output.Shortened && !plans[len(plans)-1].ExecutionMS().Known:
		markIncomplete(plans[len(plans)-1], "Rows are missing: "+shortenedByPrinter+".")
	case located && fault.Line > 0:
		return nil, &Error{Line: output.Line(fault.Line), Problem: fault.Problem}
	}
	return plans, err
}
