package screen

import (
	"cmp"
	"io"
	"maps"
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
	Lab     *lab.Lab         // nil without a database
	Archive *archive.Archive // nil without a history
	Request request.Request  // what the next run will be
	// Detail is how the user wants queries explained. A Request's may be meant for its own query alone.
	Detail   db.Detail
	Own      []queries.Query // the user's, from a file or the editor
	Search   widget.Search
	Terminal io.Writer // for what is not a part of the frame

	Run, Before *engine.Run  // the plan on screen, and the one that it is compared with
	Moved       string       // how the two differ
	Selected    *plan.Node   // of Run: the node under the tree's cursor, which other screens may move
	SelectedFix *advice.Fix  // that of the finding which was read last
	File        archive.Runs // those that the explorer started with, if they came in memory
	Log         *archive.Log // those that it started with, however they came
	Answered    bool         // some screen has had a result
	// Editing is set while the user's editor has the terminal, so that Ctrl-C there is the editor's alone.
	Editing atomic.Bool

	searchesMu sync.Mutex
	searches   []finishedSearch

	recent archive.Runs
	lent   []string // the settings that were taken up for the current query alone
	places *locate.Query
	onShow []func()
}

// recentRuns is how many runs stay in memory, for the sake of those that the history lacks.
const recentRuns = 10

// Workload returns what is known of the request's database.
func (s *Session) Workload() study.Workload {
	if s.Lab == nil {
		return study.Workload{}
	}
	return s.Lab.Study.Workload(s.Request.Data)
}

// Redacts reports whether constants are to be masked.
func (s *Session) Redacts() bool { return s.Files().Redacts() }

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

// Files returns what opens and saves runs, which it can without a history too.
func (s *Session) Files() *archive.Archive { return cmp.Or(s.Archive, archive.New("", false)) }

// Runs returns the runs that are in memory, oldest first.
func (s *Session) Runs() archive.Runs { return slices.Concat(s.File, s.recent) }

// Show makes a run the current one, and compares it with the one before if they have to do with each other.
func (s *Session) Show(run *engine.Run) {
	switch {
	case run == s.Run:
	case run.Since.Worse():
		s.Compare(run.Since.Earlier, run)
	// A log's plans come in no order that means anything, so only a diff that is asked for compares them.
	case s.Run != nil && s.Lab != nil && related(s.Run, run):
		s.Compare(s.Run, run)
	default:
		s.Compare(nil, run)
	}
}

// Compare makes a run the current one, beside another or none.
func (s *Session) Compare(before, run *engine.Run) {
	s.Run, s.Before, s.Moved, s.Answered = run, before, "", true
	s.Selected, s.places = run.Focus(), nil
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
		// Neither a comparison's many runs, nor a yes to copying one query's tables, is meant for every plan after it.
		s.Request.Runs, s.Request.Twin, s.Request.RefreshTwin = was.Runs, was.Twin, was.RefreshTwin
	}
}

// Lend notes that the settings which one request adds to another are not meant for the next query.
func (s *Session) Lend(plain, steered request.Request) {
	for name := range steered.Settings {
		if _, own := plain.Settings[name]; !own {
			s.lent = append(s.lent, name)
		}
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
		r = r.Under(nil)
		maps.DeleteFunc(r.Settings, func(name, _ string) bool { return slices.Contains(s.lent, name) })
	}
	r = workload.WithQuery(r, q)
	r.Detail = s.Detail
	return r
}
