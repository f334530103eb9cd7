package parse

import (
	"bytes"
	"fmt"
)

// Limits on a single plan. Beyond them input is refused rather than left to exhaust memory or stack.
const (
	maxPlanBytes = 256 << 20
	maxDepth     = 2000
	maxNesting   = 2*maxDepth + 16 // of lists and groups: two for each level, and some for the last node's fields
)

// An Error says where and why input could not be read as a plan.
type Error struct {
	Line    int // from 1; 0 when the fault is with the input as a whole
	Problem string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Problem
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Problem)
}

var errTooDeep = &Error{Problem: "the plan is more than 2,000 levels deep, which is more than hotleaf opens"}

var errTooLarge = &Error{Problem: "the plan is larger than 256 MiB, which is more than hotleaf opens. " +
	"Explain it again without VERBOSE, or with shorter lists of constants"}

const cutOff = "The text was probably cut off; copy it again"

func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:max(0, min(offset, len(data)))], []byte{'\n'})
}
