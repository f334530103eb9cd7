package plan

import (
	"math"
	"strconv"
)

// A Figure is a number that a plan may not have measured. Unknown is never zero.
type Figure struct {
	Value float64
	Known bool
}

// Known returns a measured figure.
func Known(value float64) Figure { return Figure{Value: value, Known: true} }

// Plus adds two figures. The sum is known when either is.
func (f Figure) Plus(other Figure) Figure {
	return Figure{Value: f.Value + other.Value, Known: f.Known || other.Known}
}

// MarshalJSON writes null for an unknown figure, and drops the noise of floating-point sums.
func (f Figure) MarshalJSON() ([]byte, error) {
	if !f.Known {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, math.Round(f.Value*1e6)/1e6, 'f', -1, 64), nil
}
