package parse

import (
	"bytes"

	"example.com/hotleaf/plan"
)

var errNotAPlan = &Error{Problem: "this does not look like a plan. Give the output of EXPLAIN, as text, JSON, YAML or XML"}

// bare reads plans that have no framing left, in whichever format they are.
func bare(data []byte) ([]*plan.Plan, error) {
	if start := bytes.TrimSpace(data); len(start) == 0 || start[0] != '[' && start[0] != '{' {
		return nil, errNotAPlan
	}
	return JSON(data)
}
