package tune

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
)

const (
	// The costliest scan has its mostTextbook likeliest indexes built one by one. Each other scan with leastScanShare of the work has one.
	mostTextbook, leastScanShare = 3, 0.15
	// The planner is offered at most so many indexes at once. Hypothetical ones cost next to nothing.
	mostBuilt, mostHypothetical = 12, 60
	// offerRounds is how often the planner chooses. Its first choice may only look cheapest, so that is withdrawn and it chooses again.
	offerRounds = 2
)

func hasHypoPG(run *engine.Run) bool {
	_, installed := run.Facts.Server.Extensions["hypopg"]
	return installed
}

// tryIndexes tries the indexes that a base's plan suggests.
func (s *search) tryIndexes(ctx context.Context, base *candidate) error {
	return s.tryIndexesFor(ctx, base, s.runOf(base))
}

// tryIndexesFor adds to a base the textbook index of each costly scan of a run, and then those that the planner takes of many.
func (s *search) tryIndexesFor(ctx context.Context, base *candidate, run *engine.Run) error {
	if s.database == nil && !hasHypoPG(s.diagnosed) || !s.isWorthTrying(true) {
		return nil
	}
	scans := run.IndexCandidates()
	var textbook []*candidate
	for i, scan := range scans {
		fixes := scan.Fixes[:min(len(scan.Fixes), mostTextbook)]
		if i > 0 {
			fixes = fixes[:1]
		}
		for _, fix := range fixes {
			if i == 0 || scan.Share >= leastScanShare {
				textbook = append(textbook, s.guess(base, fix))
			}
		}
	}
	if err := s.tryGuesses(ctx, textbook...); err != nil {
		return err
	}
	return s.offerIndexes(ctx, base, inTurns(scans))
}

// inTurns lists the scans' indexes: the likeliest of each scan, then the second of each, and so on.
func inTurns(scans []advice.ScanCandidates) (all []catalog.Index) {
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, scan := range scans {
			if turn >= len(scan.Fixes) {
				continue
			}
			more = true
			for _, index := range scan.Fixes[turn].Indexes {
				if !slices.ContainsFunc(all, func(other catalog.Index) bool { return other.Name == index.Name }) {
					all = append(all, index)
				}
			}
		}
	}
	return all
}

// offerIndexes lets the planner choose among many indexes, and tries those that it takes. That finds indexes which help only together.
func (s *search) offerIndexes(ctx context.Context, base *candidate, indexes []catalog.Index) error {
	indexes = slices.DeleteFunc(indexes, func(index catalog.Index) bool {
		return slices.ContainsFunc(base.fix.Indexes, func(own catalog.Index) bool { return own.Name == index.Name })
	})
	for range offerRounds {
		if s.hasNothingToOffer(base, indexes) || !s.isWorthTrying(true) {
			return nil
		}
		taken, err := s.takenOf(ctx, base, indexes)
		if errors.Is(err, errOutOfTime) {
			return nil
		}
		if err != nil || taken == nil {
			return s.passOver(ctx, "The planner could not be offered several indexes at once", err)
		}
		if err := s.tryGuesses(ctx, s.guess(base, advice.IndexesFix(taken...))); err != nil {
			return err
		}
		indexes = slices.DeleteFunc(indexes, func(index catalog.Index) bool {
			return slices.ContainsFunc(taken, func(other catalog.Index) bool { return other.Name == index.Name })
		})
	}
	return nil
}

// hasNothingToOffer reports whether there is no index left to offer, or only one that has been tried.
func (s *search) hasNothingToOffer(base *candidate, indexes []catalog.Index) bool {
	return len(indexes) == 0 || len(indexes) == 1 && slices.ContainsFunc(s.all, s.guess(base, advice.IndexesFix(indexes...)).sameAs)
}

// takenOf returns those of the indexes that the planner uses when it has them all.
func (s *search) takenOf(ctx context.Context, base *candidate, indexes []catalog.Index) ([]catalog.Index, error) {
	// HypoPG plans on the source, where it can stand in for a base's indexes but not for its statistics.
	onlyIndexes := !slices.ContainsFunc(base.fix.Statements, func(statement string) bool { return kindOf(statement) != kindIndex })
	if hasHypoPG(s.diagnosed) && onlyIndexes {
		taken, err := s.takenHypothetically(ctx, base, indexes)
		if err == nil || s.database == nil || db.IsFatal(ctx, err) {
			return taken, err
		}
	}
	indexes = indexes[:min(len(indexes), s.affordableBuilds())]
	if s.database == nil || len(indexes) == 0 {
		return nil, nil
	}
	s.progress(engine.Progress{Step: "Building " + units.Count(len(indexes)) + " indexes for the planner to choose from", Fraction: -1})
	all := s.guess(base, advice.IndexesFix(indexes...))
	p, err := s.planWith(ctx, all)
	if err != nil {
		return nil, err
	}
	var taken []catalog.Index
	for _, index := range indexes {
		for _, built := range all.build.Indexes {
			if built.Name == index.Name && usesIndex(p, built.Parts...) {
				taken = append(taken, index)
			}
		}
	}
	return taken, nil
}

// affordableBuilds is how many indexes can be built in a part of the time that is left, going by the slowest so far.
func (s *search) affordableBuilds() int {
	slowest := time.Millisecond
	for _, c := range s.all {
		if count := len(c.build.Indexes); count > 0 {
			slowest = max(slowest, c.build.Took/time.Duration(count))
		}
	}
	return max(0, min(mostBuilt, int(s.timeLeft()/timeLimitParts/slowest)))
}

func (s *search) takenHypothetically(ctx context.Context, base *candidate, indexes []catalog.Index) (taken []catalog.Index, _ error) {
	// HypoPG knows no GIN or GiST. Those are among the textbook indexes, which are really built.
	indexes = slices.DeleteFunc(slices.Clone(indexes), func(index catalog.Index) bool { return !index.IsBTree() })
	indexes = indexes[:min(len(indexes), mostHypothetical)]
	if len(indexes) == 0 {
		return nil, nil
	}
	all := s.guess(base, advice.IndexesFix(indexes...))
	r, err := all.applyTo(s.request)
	if err != nil {
		return nil, err
	}
	r.NoAnalyze = true
	j, err := s.source.Bind(ctx, r)
	if err != nil {
		return nil, err
	}
	offered := all.indexes()
	plans, hypothetical, err := j.ExplainHypothetical(ctx, offered)
	if err != nil {
		return nil, err
	}
	for i, h := range hypothetical {
		at := slices.IndexFunc(indexes, func(index catalog.Index) bool { return index.Name == offered[i].Name })
		if at >= 0 && usesIndex(plans[0], h.Name) {
			taken = append(taken, indexes[at])
		}
	}
	return taken, nil
}
