package screen

// MayHaveFix is false only if the session's query has run to its end, nothing of it is hidden, and no rule found waste.
func (s *Session) MayHaveFix() bool {
	run := s.Run
	if run == nil || run.Request == nil || run.Request.Query.Source != s.Request.Query.Source {
		return true
	}
	return len(run.Findings) > 0 || !run.Plan.Analyzed || run.Plan.Inside.Functions != nil
}
