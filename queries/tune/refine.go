package tune

import (
	"context"
	"slices"
	"strings"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/lists"
)

const (
	// followUps is how many times a fix is extended by what its own plan shows.
	followUps = 2
	// mostLeanerSteps is how many steps leaner an index may get.
	mostLeanerSteps = 4
)

// followUp joins fixes: those of several findings, and the best with what its plan still needs.
func (s *search) followUp(ctx context.Context) error {
	if !s.asked.triesAll() || s.baseline == nil || s.writesOnSource() {
		return nil
	}
	for round := range followUps {
		var next []*candidate
		if round == 0 {
			next = s.together()
		}
		for _, c := range s.promising() {
			next = append(next, extended(c)...)
		}
		if !s.add(lists.Filter(next, s.canRun)...) {
			return nil
		}
		if err := s.tryWaiting(ctx); err != nil {
			return err
		}
	}
	return nil
}

// together returns the statements of all the findings as one fix, since each may be of no use without another.
func (s *search) together() []*candidate {
	var all *candidate
	for _, f := range s.diagnosed.Findings {
		switch {
		case f.Fix == nil || f.Fix.Query != "":
		case all == nil:
			all = &candidate{fix: f.Fix, title: f.Title, foundIn: s.diagnosed}
		default:
			all.fix = all.fix.And(f.Fix)
		}
	}
	if all == nil {
		return nil
	}
	return []*candidate{all}
}

// promising returns the candidates that are worth extending: the best, and the best rewrite, which may only lack an index.
func (s *search) promising() (found []*candidate) {
	ran := lists.Filter(s.all, func(c *candidate) bool { return c.state == measured && !c.isPlannerSetting && c.rowsAllow() })
	slices.SortStableFunc(ran, byGain)
	if len(ran) > 0 && ran[0].helps() {
		found = append(found, ran[0])
	}
	rewrites := lists.Filter(ran, func(c *candidate) bool { return c.fix.Query != "" })
	if len(rewrites) > 0 {
		found = append(found, rewrites[0])
	}
	return found
}

// extended returns a candidate together with each fix of the first finding that remains after it.
func extended(c *candidate) (all []*candidate) {
	for _, f := range c.after.Findings {
		for _, more := range ofFinding(c.after, f) {
			all = append(all, c.withFix(c.fix.And(more.fix)))
		}
		if len(all) > 0 {
			break
		}
	}
	return all
}

// tryLeanerIndexes makes the chosen fix's indexes leaner, for as long as that keeps most of the gain.
func (s *search) tryLeanerIndexes(ctx context.Context) error {
	if !s.asked.triesAll() || s.database == nil {
		return nil
	}
	for range mostLeanerSteps {
		c := s.chosen()
		if c == nil || c.state != measured {
			return nil
		}
		leaner := lists.Map(c.fix.Slimmer(), c.withFix)
		if !s.add(leaner...) {
			return nil
		}
		if err := s.tryWaiting(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) isUnfaithful() bool { return s.result.likeness != nil && !s.result.likeness.Faithful }

// deadRows returns the tables whose excess on the source a copy lacks.
func (s *search) deadRows() []string {
	if !s.isUnfaithful() {
		return nil
	}
	return s.result.likeness.Vacuum
}

func isVacuum(c *candidate) bool { return c.kind() == kindVacuum }

// suspectDeadRows makes VACUUM the fix where the fault has vanished in the copying. There is nothing left to measure there.
func (s *search) suspectDeadRows() {
	tables := s.deadRows()
	if len(tables) == 0 {
		return
	}
	if !slices.ContainsFunc(s.all, isVacuum) {
		s.add(&candidate{fix: &advice.Fix{Statements: []string{"VACUUM (INDEX_CLEANUP ON) " + strings.Join(tables, ", ")}}})
	}
	for _, c := range lists.Filter(s.all, isVacuum) {
		c.state, c.reason = untried, "the query is cheaper on the copy, which lacks the dead rows and index entries that VACUUM removes"
	}
	s.skipRest("the copy does not have the problem that VACUUM would fix, so a gain there would prove nothing")
}

func (s *search) chosen() *candidate {
	if len(s.deadRows()) > 0 {
		return choose(lists.Filter(s.all, isVacuum))
	}
	return choose(s.all)
}
