package screen

import (
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/locate"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/workload"
	"example.com/hotleaf/ui/internal/widget"
)

// A Session is what the screens share: the database, the request and the run.
type Session struct {
	Lab        *lab.Lab         // nil without a database
	Archive    *archive.Archive // opens and saves runs, and says whether constants are masked
	HasHistory bool             // the Archive also keeps every run
	Request    request.Request  // what the next run will be
	// Detail is how the user wants every query explained. The Request's own Detail can differ for one query, such as one from the Top screen.
	Detail db.Detail
	// Settings are those that the user gave. The Request can have more, such as those of a fix, which another query must not inherit.
	Settings map[string]string
	Own      []queries.Query // the user's, from a file or the editor
	Search   widget.Search
	Terminal io.Writer // for escape codes that are not a part of the frame, such as a copy

	Run, Before *engine.Run  // the plan on screen, and the one that it is compared with
	Moved       string       // how the two differ
	Selected    *plan.Node   // of Run: the node under the tree's cursor, which other screens may move
	SelectedFix *advice.Fix  // the fix of the finding that the user read last
	File        archive.Runs // the runs that the explorer was given at its start, for the history screen
	Log         *archive.Log // the plans of the file or the paste that is open
	HasResult   bool         // some screen has had a result
	// Editing is set while the user's editor has the terminal, so that Ctrl-C there is the editor's alone.
	Editing atomic.Bool

	searchesMu sync.Mutex
	searches   []finishedSearch

	recent archive.Runs
	places *locate.Query
	onShow []func() // each drops what a screen has built from the last run
}

// recentRuns is how many runs stay in memory. Some runs, such as those of a search for a fix, are not in the history.
const recentRuns = 10

// Workload returns what is known of the request's database.
func (s *Session) Workload() study.Workload {
	if s.Lab == nil {
		return study.Workload{}
	}
	return s.Lab.Study.Workload(s.Request.Data)
}

// Redacts reports whether constants are to be masked.
func (s *Session) Redacts() bool { return s.Archive.Redacts() }

// Masked returns a run as the session may show it. Background work may call it.
func (s *Session) Masked(run *engine.Run) *engine.Run {
	if run == nil || !s.Redacts() {
		return run
	}
	return run.Redacted()
}

// Mask masks a result's constants in place, if the session redacts. Background work may call it.
func (s *Session) Mask(result interface{ Redact() }) {
	if s.Redacts() {
		result.Redact()
	}
}

// Runs returns the runs that are in memory, oldest first.
func (s *Session) Runs() archive.Runs { return slices.Concat(s.File, s.recent) }

// Show makes a run the current one, and compares it with the one before if they are of the same query.
func (s *Session) Show(run *engine.Run) {
	switch {
	case run == s.Run:
	case run.Since.Worse():
		s.Compare(run.Since.Earlier, run)
	// Without a database the plans are from a log, where the order means nothing. They are compared only on request.
	case s.Run != nil && s.Lab != nil && related(s.Run, run):
		s.Compare(s.Run, run)
	default:
		s.Compare(nil, run)
	}
}

// Compare makes a run the current one, and compares it with before, which may be nil.
func (s *Session) Compare(before, run *engine.Run) {
	s.Run, s.Before, s.HasResult = run, before, true
	s.Selected, s.Moved, s.places = run.Focus(), "", nil
	if before != nil {
		s.Moved = report.Moved(before.Analysis, run.Analysis)
	}
	if !slices.Contains(s.Runs(), run) {
		s.recent = slices.Concat(s.recent[max(0, len(s.recent)+1-recentRuns):], archive.Runs{run})
	}
	s.Adopt()
	s.announceChange()
}

func (s *Session) announceChange() {
	for _, forget := range s.onShow {
		forget()
	}
}

// Clear takes the plan off the screen, and starts afresh on some data.
func (s *Session) Clear(data request.Data) {
	s.Run, s.Before, s.Selected, s.Moved = nil, nil, nil, ""
	s.Request = request.Usual()
	s.Request.Data = data
	s.announceChange()
}

// Adopt makes the current run's request the one that the next change starts from.
func (s *Session) Adopt() {
	if s.Run != nil && s.Run.Request != nil {
		was := s.Request
		s.Request = *s.Run.Request
		// The run may be from a comparison or a search. Its number of runs and its consent to a twin must not pass to later queries.
		s.Request.Runs, s.Request.Twin, s.Request.RefreshTwin = was.Runs, was.Twin, was.RefreshTwin
	}
}

// RequestFor returns the request with another query, and without what was meant for the last one.
func (s *Session) RequestFor(q queries.Query) request.Request {
	r := s.Request
	isOther := r.Query.Name != "" && !isEdit(r.Query, q)
	if isOther && r.Query.Name != q.Name {
		r.Params, r.Rounds = nil, nil // $1 of one query is not $1 of the next
	}
	if isOther {
		r.Settings = s.Settings
	}
	r = workload.WithQuery(r, q)
	r.Detail = s.Detail
	return r
}
