package samples

import "slices"

// Offer returns the values from which a person may choose for one of a query's uses, the likeliest first.
// Applications mostly ask for a range that few rows pass, so a range starts with the narrowest.
func Offer(uses []Use, i int) []Value {
	use := uses[i]
	switch {
	case use.side() == 0 || len(use.Bounds) < leastBounds:
		return use.Values
	case isTwoSided(uses, use) && use.Function == "":
		return use.rangeEnds()
	default:
		values := slices.Clone(use.Values)
		slices.Reverse(values)
		return values
	}
}

// isTwoSided reports whether a use is one end of a range whose other end is also tested, as in BETWEEN.
func isTwoSided(uses []Use, use Use) bool {
	return use.side() != 0 && slices.ContainsFunc(uses, func(other Use) bool {
		sameColumn := other.Alias == use.Alias && other.Column == use.Column
		return sameColumn && other.Param > 0 && other.side() == -use.side()
	})
}

// rangeEnds returns this end of three ranges around the middle of the column's histogram. They lie one inside
// another, so that any lower end goes with any upper end.
func (use Use) rangeEnds() (ends []Value) {
	buckets, last := len(use.Bounds)-1, 0
	for _, r := range []struct {
		name  string
		share float64
	}{{"narrow", 0}, {"medium", 0.1}, {"wide", 0.8}} {
		width := max(1, int(r.share*float64(buckets)))
		if width == last {
			continue
		}
		last = width
		at, kind := (buckets-width)/2, "start of a "+r.name+" range"
		if use.side() > 0 {
			at, kind = at+width, "end of a "+r.name+" range"
		}
		ends = append(ends, Value{Kind: kind, Text: use.Bounds[at], Held: use.Bounds[at], Share: float64(width) / float64(buckets)})
	}
	return ends
}
