package screen

import (
	"slices"

	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/tune"
)

// keptSearches is how many searches for a fix stay in memory for the report.
const keptSearches = 5

// A finishedSearch has the request that it answered, and those of its fixes.
type finishedSearch struct {
	result *tune.Result
	covers []request.Request
}

// KeepTrial notes the result of a search for a fix. Background work may call it.
func (s *Session) KeepTrial(result *tune.Result, covers []request.Request) {
	s.searchesMu.Lock()
	defer s.searchesMu.Unlock()
	s.searches = append([]finishedSearch{{result, covers}}, s.searches[:min(len(s.searches), keptSearches-1)]...)
}

// Trials returns the searches that were for the query on screen, with the same values and settings. The newest is first.
func (s *Session) Trials() (results []*tune.Result) {
	shown := &s.Request
	if s.Run != nil {
		shown = s.Run.Request
	}
	if shown == nil {
		return nil
	}
	s.searchesMu.Lock()
	defer s.searchesMu.Unlock()
	for _, search := range s.searches {
		if slices.ContainsFunc(search.covers, func(r request.Request) bool { return Changed(r, *shown) == 0 }) {
			results = append(results, search.result)
		}
	}
	return results
}

// MayHaveFix reports whether a search for a fix could gain anything. It is false only if the session's query
// has run, did too little work to improve, and calls no function that could hide more work.
func (s *Session) MayHaveFix() bool {
	run := s.Run
	if run == nil || run.Request == nil || run.Request.Query.Source != s.Request.Query.Source {
		return true
	}
	return tune.MayGain(run) || run.Plan.Inside.Functions != nil
}
