package samples

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// statistics is a column's row of pg_stats.
type statistics struct {
	Position int
	Table    string
	Common   []string  // the commonest first
	Shares   []float64 // of the Common
	Bounds   []string  // of the other values, in order
	Nulls    float64
	Distinct float64
}

// leastSkew is how much commoner than the rarest a value must be for its plan to be worth a run of its own.
const leastSkew = 3

// leastBounds is the smallest histogram from which a range can be chosen.
const leastBounds = 3

func (s statistics) skewed() bool {
	all := s.equal()
	return len(all) > 1 && all[0].Share >= leastSkew*all[len(all)-1].Share
}

// values suit the way in which the query tests the column.
func (s statistics) values(use Use) []Value {
	all, test := s.equal(), use.ColumnTest
	if len(s.Bounds) >= leastBounds && use.side() != 0 {
		all = s.ranged(use.side() < 0)
	}
	if test.Key != "" {
		all = s.member(test)
	}
	for i := range all {
		all[i].Text, _ = formOf(test).apply(all[i].Held)
	}
	return all
}

// member returns the middle one of a JSON column's values that have the key.
func (s statistics) member(test sqltree.ColumnTest) []Value {
	documents := slices.DeleteFunc(slices.Concat(s.Common, s.Bounds), func(document string) bool {
		_, has := formOf(test).apply(document)
		return !has
	})
	if len(documents) == 0 {
		return nil
	}
	return []Value{{Kind: "typical", Held: documents[len(documents)/2]}}
}

// equal returns the commonest value, one in the middle, and the rarest that is known.
func (s statistics) equal() (all []Value) {
	add := func(kind, text string, share float64) {
		if !slices.ContainsFunc(all, func(v Value) bool { return v.Held == text }) {
			all = append(all, Value{Kind: kind, Held: text, Share: share})
		}
	}
	rest := 1 - s.Nulls
	for _, share := range s.Shares {
		rest -= share
	}
	other := max(0, rest) / max(1, s.Distinct-float64(len(s.Common)))
	if len(s.Common) > 0 {
		add("common", s.Common[0], s.Shares[0])
	}
	switch middle, last := len(s.Common)/2, len(s.Common)-1; {
	case len(s.Bounds) > 0 && (rest >= 0.5 || last < 2):
		add("typical", s.Bounds[len(s.Bounds)/2], other)
	case len(s.Bounds) > 0:
		add("typical", s.Common[middle], s.Shares[middle])
		add("rare", s.Bounds[len(s.Bounds)/2], other)
	case last >= 0:
		if middle < last {
			add("typical", s.Common[middle], s.Shares[middle])
		}
		add("rare", s.Common[last], s.Shares[last])
	}
	return all
}

// ranged returns bounds that most, half and few of the rows pass.
func (s statistics) ranged(above bool) []Value {
	last := len(s.Bounds) - 1
	bound := func(kind string, share float64) Value {
		steps := max(1, int(share*float64(last)))
		at := steps
		if above {
			at = last - steps
		}
		return Value{Kind: kind, Held: s.Bounds[at], Share: float64(steps) / float64(last)}
	}
	return []Value{bound("common", 0.9), bound("typical", 0.5), bound("rare", 0.01)}
}
