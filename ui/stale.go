package ui

import (
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/queries/lab"
)

// staleness says what has been changed since the figures on screen were measured, or returns "".
// A change reruns only the screen on which it is made, so the others fall behind.
func (m *model) staleness() string {
	was, kept := m.measuredWith[m.current]
	switch {
	case kindOf(m.current).ofRun != nil && m.run != nil && m.run.Request != nil:
		was = *m.run.Request
	case !kept || m.screens[m.current] == nil:
		return ""
	}
	if changed := differences(was, m.request, m.current); len(changed) > 0 {
		return "Changed since this was run: " + strings.Join(changed, ", ") + ". Press r to run it again."
	}
	return ""
}

// differences names the parts of a request that differ, among those that a screen depends on.
func differences(was, now lab.Request, on screenID) []string {
	ofRun := kindOf(on).ofRun != nil
	var names []string
	for _, part := range []struct {
		name             string
		differs, matters bool
	}{
		{"dataset", was.Dataset != now.Dataset || was.Rows != now.Rows || was.Mix != now.Mix, true},
		{"query", was.Query.Source != now.Query.Source, ofRun},
		{"index set", was.Indexes != now.Indexes, on != compareScreenID},
		{"cursors", was.Cursor.String() != now.Cursor.String(), ofRun},
		{"subscription", was.Topics.String() != now.Topics.String(), on != indexesScreenID},
		{"parameters", !maps.Equal(was.Params, now.Params), on != indexesScreenID},
		{"options", was.Page != now.Page || !maps.Equal(was.Settings, now.Settings), true},
	} {
		if part.differs && part.matters {
			names = append(names, part.name)
		}
	}
	if slices.Contains(names, "dataset") {
		return names[:1] // the rest follows from it
	}
	return names
}
