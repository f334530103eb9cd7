package tune

import "context"

// openAlone makes the twin stand in for the source, if the statement must not run there.
func (s *search) openAlone(ctx context.Context) (err error) {
	s.database, err = s.databases.OpenAlone(ctx, s.request, s.asked.Rewrites, s.progress)
	if s.database != nil {
		s.source, err = s.database.Site(ctx)
	}
	return err
}

// gatherNested adds the fixes for statements inside functions and triggers, which only a run on the private server shows.
func (s *search) gatherNested() {
	if !s.asked.triesAll() {
		return
	}
	for _, f := range s.baseline.Findings {
		if f.Statement > 0 {
			s.add(ofFinding(s.baseline, f)...)
		}
	}
}
