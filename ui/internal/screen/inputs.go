package screen

import (
	"maps"
	"strings"

	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
)

// Inputs is a set of the parts of a request. After a change, only the screen in front runs again.
// Another screen's result is then stale if it depends on a part that has changed.
type Inputs uint8

// The inputs.
const (
	Dataset Inputs = 1 << iota
	Query
	IndexSet
	Cursors
	Subscription
	Params
	Options
	Generic   // whether the plan is the generic one
	AllInputs = ^Inputs(0)
)

var inputNames = []string{"dataset", "query", "index set", "cursors", "subscription", "parameters", "options", "generic option"}

// Changed returns the inputs in which two requests differ.
func Changed(was, now request.Request) Inputs {
	before, after := study.OptionsOf(was), study.OptionsOf(now)
	return Dataset.when(was.Dataset != now.Dataset || was.Rows != now.Rows || was.Mix != now.Mix) |
		Query.when(was.Query.Source != now.Query.Source) |
		IndexSet.when(was.Indexes != now.Indexes) |
		Cursors.when(before.Cursor.String() != after.Cursor.String()) |
		Subscription.when(before.Topics.String() != after.Topics.String()) |
		Params.when(!maps.Equal(was.Params, now.Params)) |
		Options.when(before.Page != after.Page || !maps.Equal(was.Settings, now.Settings)) |
		Generic.when(was.Generic != now.Generic)
}

func (in Inputs) when(differs bool) Inputs {
	if differs {
		return in
	}
	return 0
}

// Has reports whether any of the others is in the set.
func (in Inputs) Has(others Inputs) bool { return in&others != 0 }

func (in Inputs) String() string {
	if in.Has(Dataset) {
		in = Dataset // the rest follows from it
	}
	var names []string
	for i, name := range inputNames {
		if in.Has(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
