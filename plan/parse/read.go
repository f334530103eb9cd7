// Package parse turns the bytes that people have into plans.
package parse

import (
	"bytes"
	"io"

	"example.com/hotleaf/plan"
)

// Read returns the plans in the input. A fault in the input is an *Error.
func Read(in io.Reader) ([]*plan.Plan, error) {
	data, err := io.ReadAll(io.LimitReader(in, maxPlanBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxPlanBytes {
		return nil, errTooLarge
	}
	return JSON(bytes.TrimPrefix(data, []byte("\ufeff")))
}
