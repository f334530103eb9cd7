package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/cause"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/measure"
)

// A run is much worse than an earlier one if a figure has doubled, and has risen by enough to be noticed.
const (
	worseFactor  = 2
	leastBuffers = 50
	leastMS      = 50
	// A busy server can double any time, so one that nothing explains must have risen much further.
	unexplainedFactor  = 5
	leastUnexplainedMS = 500
)

// Since is how a run compares with an earlier run of the same query on the same database.
type Since struct {
	Earlier *Run
	Changes cause.Changes

	worse       string // the figures that make the run much worse, or ""
	unexplained string // what there is to say if no change is a likely cause
}

// NewSince compares a run with an earlier one.
func NewSince(earlier, run *Run) *Since {
	s := &Since{Earlier: earlier, Changes: changes(earlier, run), unexplained: unexplained(earlier, run)}
	explained := replanned(earlier, run) || s.Changes.Sentences(1) != nil
	s.worse = worse(earlier.Plan, run.Plan, explained)
	if run.timedOut() && report.ElapsedMS(earlier.Plan).Value*worseFactor <= float64(run.Request.Timeout.Milliseconds()) {
		s.worse = "it took " + units.MS(report.ElapsedMS(earlier.Plan).Value) + " before, but this time it did not finish"
	}
	if run.IsBuiltin() {
		s.worse = ""
	}
	// A run that an earlier release or --redact stored may be the only one of the two that is masked.
	masked := strings.Contains(run.SQL+earlier.SQL, sqltext.Mask) || slices.Contains(slices.Collect(maps.Values(earlier.Params)), sqltext.Mask)
	if masked {
		s.unexplained = "No change was found, but values hidden by --redact cannot be compared."
	}
	return s
}

// IsBuiltin reports whether the run is of a query that ships with hotleaf. Those are made slow on purpose, and are never called worse.
func (r *Run) IsBuiltin() bool { return r.Request != nil && r.Request.Query.Builtin() }

// timedOut reports whether the plan is the estimate for a query that was to be run.
func (r *Run) timedOut() bool {
	return !r.Plan.Analyzed && r.Request != nil && !r.Request.NoAnalyze && !r.Request.Generic
}

// State returns what decided the run's plan, beside its SQL.
func (r *Run) State() cause.State {
	s := cause.StateOf(r.Plan, r.Facts)
	s.Version, s.SQL, s.Params = r.Origin.Version, r.SQL, r.params()
	// The plan has a setting in the server's own spelling, so 4096kB and 4MB read the same.
	for name, value := range r.Settings {
		if s.Settings[name] == "" {
			s.Settings[name] = value
		}
	}
	return s
}

func changes(before, after *Run) cause.Changes {
	return cause.Between(before.State(), after.State(), replanned(before, after))
}

func replanned(before, after *Run) bool {
	return !slices.EqualFunc(before.Plan.Nodes, after.Plan.Nodes, func(a, b *plan.Node) bool {
		return a.Title() == b.Title() && a.Relation == b.Relation && a.Index == b.Index
	})
}

// worse returns the figures by which a plan is much worse than another, or "". Buffers come first, as they do not depend on the load.
func worse(before, after *plan.Plan, explained bool) string {
	rose := func(was, is, factor, least float64) bool { return is >= factor*was && is-was >= least }
	if !after.Analyzed {
		was, is := before.Root.Estimate.TotalCost, after.Root.Estimate.TotalCost
		if explained && before.HasCosts && rose(was, is, worseFactor, leastBuffers) {
			return "the estimated cost rose from " + units.Count(was) + " to " + units.Count(is)
		}
		return ""
	}
	wasBlocks, isBlocks := float64(before.Total.Buffers.Shared()), float64(after.Total.Buffers.Shared())
	wasMS, isMS := measure.TotalMS(before), measure.TotalMS(after)
	moreBuffers := before.HasBuffers && rose(wasBlocks, isBlocks, worseFactor, leastBuffers)
	switch {
	case rose(isMS, wasMS, worseFactor, leastMS) && explained && isBlocks < 10*wasBlocks:
		return "" // an index can take more buffers than the scan that it replaces, and yet be faster
	case moreBuffers:
		return "buffers rose from " + units.Count(wasBlocks) + " to " + units.Count(isBlocks)
	case explained && rose(wasMS, isMS, worseFactor, leastMS), rose(wasMS, isMS, unexplainedFactor, leastUnexplainedMS):
		return "the time rose from " + units.MS(wasMS) + " to " + units.MS(isMS)
	default:
		return ""
	}
}

// unexplained says what the plans themselves show, for when nothing that decides a plan has changed.
func unexplained(before, after *Run) string {
	wasRows, isRows := before.Plan.Root.Rows().Value, after.Plan.Root.Rows().Value
	was, is := &before.Plan.Total.Buffers, &after.Plan.Total.Buffers
	switch {
	case isRows >= worseFactor*max(1, wasRows):
		return "The data has changed: the query now returns " + units.Plural(isRows, "row") + ". Before, it returned " + units.Count(wasRows) + "."
	case replanned(before, after):
		return "The plan is different, though no index, size, setting or value has changed."
	case is.Shared() >= worseFactor*max(1, was.Shared()):
		return "The plan is the same. Possible causes are changed data, dead rows, or more work inside a function or a trigger."
	case is[plan.SharedRead] >= was[plan.SharedRead]+leastBuffers:
		return "The plan is the same, but " + units.Plural(is[plan.SharedRead], "buffer") + " had to be read from outside PostgreSQL's cache."
	default:
		return "The plan is the same, so the query may have waited for a lock or for a busy server."
	}
}

// Worse reports whether the run is much worse than the earlier one. Like the methods below, it takes a nil Since.
func (s *Since) Worse() bool { return s != nil && s.worse != "" }

// Headline says how much worse the run is and what has changed, or returns "" if it is not much worse.
func (s *Since) Headline() string {
	if !s.Worse() {
		return ""
	}
	const mostCauses = 2
	causes := s.Changes.Sentences(mostCauses)
	if causes == nil {
		causes = []string{s.unexplained}
	}
	return fmt.Sprintf("Worse than an earlier run (%s): %s. %s", units.Ago(time.Since(s.Earlier.At)), s.worse, strings.Join(causes, " "))
}

// JSON adds the member "since".
func (s *Since) JSON(o doc.Object) {
	if s == nil {
		o.Object("since", nil)
		return
	}
	earlier := s.Earlier.Plan
	o.Object("since", func(o doc.Object) {
		o.Text("id", s.Earlier.Origin.HistoryID)
		o.Time("at", s.Earlier.At)
		o.Figure("before_blocks", earlier.Blocks(&earlier.Total.Buffers))
		o.Figure("before_ms", report.ElapsedMS(earlier))
		o.Bool("worse", s.Worse())
		o.Text("headline", s.Headline())
		s.Changes.JSON(o)
	})
}
