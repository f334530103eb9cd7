package screen

import (
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/widget"
)

// NewSheet returns a sheet that takes part in the explorer's search.
func NewSheet(host Host, document doc.Document, hints ...key.Hint) *widget.Sheet {
	return &widget.Sheet{Document: document, Keys: hints, Search: &host.Session().Search}
}

// Mark is the key of a RunSheet.
var Mark = key.Space.Does("Mark this row's plan. Mark a second one to see their diff")

// A RunSheet is a sheet whose rows are runs. Enter opens one, and marking two opens their diff.
type RunSheet struct {
	*widget.Sheet
	host   Host
	runAt  func(block, row int) *engine.Run
	marked *engine.Run

	// Order, if not nil, gives a row's place in time. Of two marked runs the earlier is then "before", whichever was marked first.
	Order       func(row int) int
	markedOrder int
}

// NewRunSheet returns a sheet of runs. For a row that has none, runAt says why and returns nil.
func NewRunSheet(host Host, document doc.Document, runAt func(block, row int) *engine.Run, hints ...key.Hint) *RunSheet {
	s := &RunSheet{Sheet: NewSheet(host, document, hints...), host: host, runAt: runAt}
	s.Open = func(block, row int) {
		run := runAt(block, row)
		if run != nil {
			host.Send(ShowPlan{Run: run})
		}
	}
	return s
}

// Act reports whether the sheet took the key.
func (s *RunSheet) Act(k key.Key) bool {
	block, row, ok := s.Selection()
	if k != Mark.Key || !ok {
		return s.Sheet.Act(k)
	}
	run, order := s.runAt(block, row), 0
	if s.Order != nil {
		order = s.Order(row)
	}
	switch {
	case run == nil:
	case s.marked == nil || s.marked == run:
		s.marked, s.markedOrder = run, order
		s.host.Say("Marked " + run.Heading() + ". Press space on another row for their diff.")
	default:
		diff := ShowDiff{Before: s.marked, After: run}
		if order < s.markedOrder {
			diff = ShowDiff{Before: run, After: s.marked}
		}
		s.host.Send(diff)
		s.marked = nil
	}
	return true
}

// Hints returns the sheet's keys.
func (s *RunSheet) Hints() key.Hints {
	meaning := "mark for diff"
	if s.marked != nil {
		meaning = "diff with the marked"
	}
	return append(key.Hints{key.Enter.For("open"), Mark.Key.For(meaning)}, s.Sheet.Hints()...)
}
