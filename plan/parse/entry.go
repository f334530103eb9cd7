package parse

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse/internal/framing"
)

// An Entry is one message of a log, from which its plans can be read again.
type Entry struct {
	Text               []byte
	Duration, LoggedAt string
}

// Plans reads the entry.
func (e Entry) Plans() ([]*plan.Plan, error) {
	plans, err := bare(framing.Normalize(e.Text))
	for _, p := range plans {
		addField(p, "Duration", e.Duration)
		addField(p, "Logged At", e.LoggedAt)
	}
	return plans, err
}

// A taker is handed an entry with its plans. The entry's Text is valid only during the call.
type taker = func(Entry, []*plan.Plan)
