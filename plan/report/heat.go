package report

import "math"

// A Heat is how dark a cell of a heat map is.
type Heat uint8

// The levels. Between Cool and HotLeaf lie three darker ones.
const (
	Idle    Heat = 0
	Cool    Heat = 1
	HotLeaf Heat = 5
)

// HeatOf grades an amount of work against the most that the map shows.
func HeatOf(amount, most float64, ran, hot bool) Heat {
	switch {
	case hot:
		return HotLeaf
	case !ran:
		return Idle
	case most == 0:
		return Cool
	default:
		return Cool + Heat(min(3, math.Sqrt(amount/most)*4))
	}
}

// Symbol returns the cell's character, which is enough to read it by without colour.
func (h Heat) Symbol() string { return [...]string{"·", "░", "▒", "▓", "█", "▲"}[h] }
