package indexing

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A Clause is a group of terms, such as a Filter, with the part of the rows that the plan shows to meet them all.
type Clause struct {
	Terms       []*Term
	Selectivity float64
}

// clauseSelectivity returns the part of the rows that meet the served terms of a clause. Where the statistics say nothing
// of a term, the plan's own figure tells, but only if no other such term is left to have done the discarding.
func (t *Table) clauseSelectivity(c Clause, served map[*Term]bool) float64 {
	var in, out []*Term
	for _, term := range c.Terms {
		if served[term] {
			in = append(in, term)
		} else {
			out = append(out, term)
		}
	}
	if len(in) == 0 {
		return 1
	}
	inShare, inKnown := t.ExpectedSelectivity(in)
	outShare, outKnown := t.ExpectedSelectivity(out)
	if !outKnown && slices.ContainsFunc(in, seeksValue) {
		// Beside a search for a value, a bound that is open at one end is taken to keep a third, as the planner takes it.
		open := lists.Filter(out, isRange)
		if len(open) == 1 {
			outShare, outKnown = t.ExpectedSelectivity(slices.DeleteFunc(slices.Clone(out), isRange))
			outShare /= openRangeDivisor
		}
	}
	switch {
	case len(out) == 0:
		return c.Selectivity
	case !inKnown && outKnown:
		return min(inShare, c.Selectivity/outShare)
	default:
		return max(inShare, c.Selectivity)
	}
}

func seeksValue(term *Term) bool {
	return term.isEquality() || term.Test >= Prefix
}

func isRange(term *Term) bool { return term.Test == Range }

// ExpectedSelectivity returns the part of the rows that the statistics expect to meet the terms, leaving out those that they do not describe.
func (t *Table) ExpectedSelectivity(terms []*Term) (share float64, known bool) {
	type span struct{ from, to float64 }
	spans := map[string]span{}
	share, known = 1, true
	for _, term := range terms {
		part, ok := t.termSelectivity(term)
		known = known && ok
		if !ok {
			continue
		}
		if term.Test != Range {
			share *= part
			continue
		}
		s, seen := spans[term.Key.SQL]
		if !seen {
			s.to = 1
		}
		if term.Operator[0] == '<' {
			s.to = min(s.to, part)
		} else {
			s.from = max(s.from, part)
		}
		spans[term.Key.SQL] = s
	}
	for _, s := range spans {
		share *= max(0, s.to-s.from)
	}
	return max(leastSelectivity, share), known
}

// termSelectivity is ExpectedSelectivity for one term. For a range it gives the place of the bound among the values.
func (t *Table) termSelectivity(term *Term) (float64, bool) {
	var column catalog.Column
	if term.IsOnColumn() {
		column = t.Column(term.Key.Name)
	}
	if !column.Analyzed() {
		return 1, t.keepsMostRows(term)
	}
	switch values := term.constants(); {
	case term.Test == IsNull:
		return column.NullShare, true
	case term.Test == IsNotNull:
		return 1 - column.NullShare, true
	case term.Test == Range:
		return placeOf(column, term.Value)
	case values != nil:
		var share float64
		for _, value := range values {
			share += shareEqual(column, value)
		}
		return min(1, share), true
	case term.Test == Equal:
		return 1 / max(1, column.Distinct), true
	case term.Operator == "<>" && term.Value.Kind == sqltree.Constant:
		return 1 - column.NullShare - shareEqual(column, term.Value.Name), true
	default:
		return 1, false
	}
}

// keepsMostRows reports whether a term is of a kind that seldom discards much, such as a test for a soft delete.
func (t *Table) keepsMostRows(term *Term) bool {
	excludesValues := term.Test == IsNotNull || term.Operator == "<>" || term.Kind == sqltree.All
	return excludesValues || t.Root == nil && term.Test == IsNull
}

func shareEqual(column catalog.Column, wanted string) float64 {
	rest := 1 - column.NullShare
	common := column.Common[:min(len(column.Common), len(column.CommonShares))]
	for i, value := range common {
		if strings.TrimRight(value, " ") == wanted || column.Type == "boolean" && strings.HasPrefix(wanted, value) {
			return column.CommonShares[i]
		}
		rest -= column.CommonShares[i]
	}
	return max(0, rest) / max(1, column.Distinct-float64(len(common)))
}

// placeOf returns the part of a column's values that lie below a bound.
func placeOf(column catalog.Column, bound *sqltree.Expr) (float64, bool) {
	limit, ok := magnitude(bound)
	if !ok || len(column.Histogram)+len(column.Common) == 0 {
		return 1, false
	}
	below, rest := 0.0, 1-column.NullShare
	for i, text := range column.Common[:min(len(column.Common), len(column.CommonShares))] {
		value, ok := parseMagnitude(text)
		if !ok {
			return 1, false
		}
		if value < limit {
			below += column.CommonShares[i]
		}
		rest -= column.CommonShares[i]
	}
	bounds := make([]float64, len(column.Histogram))
	for i, text := range column.Histogram {
		bounds[i], ok = parseMagnitude(text)
		if !ok {
			return 1, false
		}
	}
	return (below + max(0, rest)*placeIn(bounds, limit)) / max(0.01, 1-column.NullShare), true
}

// placeIn interpolates within a histogram, whose buckets hold equally many rows.
func placeIn(bounds []float64, value float64) float64 {
	after, _ := slices.BinarySearch(bounds, value)
	switch after {
	case 0:
		return 0
	case len(bounds):
		return 1
	}
	within := (value - bounds[after-1]) / (bounds[after] - bounds[after-1])
	return (float64(after-1) + within) / float64(len(bounds)-1)
}

func magnitude(e *sqltree.Expr) (float64, bool) {
	if e.Kind != sqltree.Constant || e.Type == "text" {
		return 0, false
	}
	return parseMagnitude(e.Name)
}

var timeLayouts = []string{time.DateOnly, time.DateTime, time.DateTime + "Z07", time.DateTime + "Z07:00"}

// parseMagnitude reads a number, or a date or time in the ISO style.
func parseMagnitude(text string) (float64, bool) {
	if strings.Trim(text, "0123456789.-+e: ") != "" {
		return 0, false
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number, true
	}
	for _, layout := range timeLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return float64(at.Unix()), true
		}
	}
	return 0, false
}
