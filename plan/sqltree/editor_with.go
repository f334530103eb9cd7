package sqltree

import "slices"

// PlaceInWith returns the text that has to go for a CTE to be taken out: with its comma, or with the word WITH if it is the only one.
// Its WITH must not be RECURSIVE.
func (d *editor) PlaceInWith(cte *CTE) Span {
	with := cte.Owner.With
	switch at := slices.Index(with, cte); {
	case at > 0:
		return Span{Start: with[at-1].Span.End, End: cte.Span.End}
	case len(with) > 1:
		return Span{Start: cte.Span.Start, End: with[1].Span.Start}
	default:
		keyword, next := d.tokenAt(int32(cte.Span.Start))-1, d.tokenAt(int32(cte.Span.End))
		return Span{Start: d.tokens[keyword].Start, End: d.tokens[next].Start}
	}
}
