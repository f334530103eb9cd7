package archive

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/redact"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/history"
)

func record(r *engine.Run) *history.Record {
	return &history.Record{
		Summary: summary(r), SQL: r.SQL, Params: r.Params, Settings: r.Settings, Notices: r.Notices,
		Catalog: redact.Storable(r.Facts), Plan: planToStore(r), Kept: r.Kept(),
	}
}

// planToStore marks a plan that leaves further ones behind, so that no gate takes it for the whole statement.
func planToStore(r *engine.Run) *plan.Plan {
	if len(r.Further) == 0 {
		return r.Plan
	}
	first := *r.Plan
	first.Incomplete = true
	first.Warnings = append(slices.Clone(first.Warnings), fmt.Sprintf("The statement has %d plans, and this is only the first.", 1+len(r.Further)))
	return &first
}

func summary(r *engine.Run) history.Summary {
	ifKnown := func(f plan.Figure) *float64 {
		if !f.Known {
			return nil
		}
		return &f.Value
	}
	s := history.Summary{
		At: cmp.Or(r.At, time.Now()).UTC(), Title: r.Title, Conditions: r.Conditions, Where: r.Where, Query: oneLine(sqltext.OneLine(r.SQL)),
		DurationMS: ifKnown(report.ElapsedMS(r.Plan)), Buffers: ifKnown(r.Plan.Blocks(&r.Plan.Total.Buffers)),
	}
	// A caller may have given the run a Where of its own.
	if r.Origin.String() == r.Where {
		s.Origin = r.Origin
	}
	if hot := r.Partitions.Hot; len(hot) > 0 {
		s.Hot = hot[0].Label
	}
	return s
}

// restore makes a run of a record that was read from a file, or else from the history.
func restore(r *history.Record, file, historyID string) *engine.Run {
	from := r.Summary.Origin
	from.File, from.HistoryID = file, historyID
	return &engine.Run{
		Analysis: analysis.OfKept(r.Plan, r.Catalog, r.SQL, r.Kept), Facts: r.Catalog,
		At: r.Summary.At, Origin: from, Where: from.String(), Title: r.Summary.Title, Conditions: r.Summary.Conditions,
		SQL: r.SQL, Params: r.Params, Settings: r.Settings, Notices: r.Notices,
	}
}
