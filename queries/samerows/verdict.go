// Package samerows tells whether two queries give the same rows. The server does the comparing, in one snapshot.
package samerows

import (
	"errors"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// An Outcome is what a check came to.
type Outcome uint8

// The outcomes.
const (
	Unknown Outcome = iota
	Same
	Different
)

// A Verdict is how a query's rows stand to those of the first. The zero value is of rows that were not compared.
type Verdict struct {
	Outcome Outcome
	// Reason says what differs, or why that is unknown. It holds no value from the data.
	Reason string
	// Mismatch is set if the rows that came differed, even where both answers may be right.
	Mismatch bool
	Examples []Example
	// Failure is the error that stopped the check, if one did.
	Failure error
}

// An Example is a row that only one side has, or has at that place.
type Example struct {
	OfFirst bool
	Row     string // as PostgreSQL writes a record
}

func unknown(reason string) Verdict { return Verdict{Reason: reason} }

// Word is the outcome for a table's cell.
func (v Verdict) Word() doc.Cell {
	switch v.Outcome {
	case Same:
		return doc.Text("same")
	case Different:
		return doc.Cell{Text: "✗ other rows", Mood: doc.Bad}
	default:
		return doc.Text("unknown")
	}
}

// Why returns the Reason, with the Failure if there was one.
func (v Verdict) Why() string {
	if v.Failure == nil {
		return v.Reason
	}
	return v.Reason + ": " + v.Failure.Error()
}

// ExampleLines writes the examples, given the names of the sides.
func (v Verdict) ExampleLines(first, other string) (lines []string) {
	for _, e := range v.Examples {
		side := other
		if e.OfFirst {
			side = first
		}
		lines = append(lines, "From "+side+": "+units.Clip(e.Row, longestExample))
	}
	return lines
}

// Redacted returns the verdict without anything from the data.
func (v Verdict) Redacted() Verdict {
	masked := make([]Example, len(v.Examples))
	for i, e := range v.Examples {
		masked[i] = Example{e.OfFirst, "(?)"}
	}
	v.Examples = masked
	if v.Failure != nil { // that the check failed still counts against the query
		v.Failure = errors.New("its error is hidden by --redact")
	}
	return v
}

// JSON writes the verdict's members.
func (v Verdict) JSON(o doc.Object) {
	o.Flag("same_rows", v.Outcome == Same, v.Outcome != Unknown)
	o.Text("rows_reason", v.Why())
	doc.List(o, "example_rows", v.Examples, func(o doc.Object, e Example) {
		o.Bool("of_first", e.OfFirst)
		o.Text("row", e.Row)
	})
}
