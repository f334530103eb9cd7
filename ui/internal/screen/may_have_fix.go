package screen

import "example.com/hotleaf/queries/tune"

// MayHaveFix is false only if the session's query has run to its end, nothing of it is hidden, and it did too little work for a search to gain.
func (s *Session) MayHaveFix() bool {
	run := s.Run
	if run == nil || run.Request == nil || run.Request.Query.Source != s.Request.Query.Source {
		return true
	}
	return tune.MayGain(run) || run.Plan.Inside.Functions != nil
}
