package tune

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
)

const (
	// The costliest scan has its mostStandard likeliest indexes built one by one. Each other scan with leastScanShare of the work has one.
	mostStandard, leastScanShare = 4, 0.15
	// The planner is offered at most so many indexes at once. Hypothetical ones cost next to nothing.
	mostBuilt, mostHypothetical = 12, 60
	// offerRounds is how often the planner chooses. Its first choice may only look cheapest, so that is withdrawn and it chooses again.
	offerRounds = 2
)

// tryIndexes tries the indexes that a base's plan suggests.
func (s *search) tryIndexes(ctx context.Context, base *candidate) error {
	return s.tryIndexesFor(ctx, base, s.runOf(base))
}

// tryIndexesFor adds to a base the standard index of each costly scan of a run, and then those that the planner takes of many.
func (s *search) tryIndexesFor(ctx context.Context, base *candidate, run *engine.Run) error {
	if s.database == nil && !s.diagnosed.HasHypoPG() || !s.isWorthTrying(true) {
		return nil
	}
	scans := s.indexCandidates(base, run)
	var standard []*candidate
	for i, scan := range scans {
		for turn, fix := range scan.Fixes {
			ofCostliestScan, firstOfCostlyScan := i == 0 && turn < mostStandard, turn == 0 && scan.Share >= leastScanShare
			if ofCostliestScan || firstOfCostlyScan {
				standard = append(standard, s.guessFor(base, scan.Scan, fix))
			}
		}
	}
	if err := s.tryGuesses(ctx, standard...); err != nil {
		return err
	}
	return s.offerIndexes(ctx, base, interleaved(scans))
}

// indexCandidates designs indexes for the costly scans of a run, in the order in which to try them.
// A rewrite may wrap a column in order to keep it from an index, so an expression that the query as it stands lacks gets none.
func (s *search) indexCandidates(base *candidate, run *engine.Run) []advice.ScanCandidates {
	scans := run.IndexCandidates()
	var own []string
	for _, index := range interleaved(s.runOf(s.asItStands()).IndexCandidates()) {
		own = append(own, index.KeyExpressions()...)
	}
	isNewExpression := func(key string) bool { return strings.HasSuffix(key, ")") && !slices.Contains(own, key) }
	for i, scan := range scans {
		scans[i].Fixes = variedFirst(slices.DeleteFunc(scan.Fixes, func(fix *advice.Fix) bool {
			return base.fix.Query != "" && slices.ContainsFunc(fix.Indexes[0].KeyExpressions(), isNewExpression)
		}))
	}
	return scans
}

// guessFor adds an index for one scan to a base. It takes the place of the base's index for that scan, which the planner might go on preferring.
func (s *search) guessFor(base *candidate, scan *plan.Node, fix *advice.Fix) *candidate {
	c := s.guess(base, fix)
	for _, built := range base.build.Indexes {
		isReplaced := slices.ContainsFunc(scan.Indexes(), func(name string) bool { return slices.Contains(built.Parts, name) })
		if isReplaced && base.scansOf(built) <= len(built.Parts) {
			c.fix = c.fix.WithIndexes(slices.DeleteFunc(slices.Clone(c.fix.Indexes), func(index catalog.Index) bool { return index.Name == built.Name }))
		}
	}
	return c
}

// interleaved lists the scans' indexes: the likeliest of each scan, then the second of each, and so on.
func interleaved(scans []advice.ScanCandidates) (all []catalog.Index) {
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, scan := range scans {
			if turn >= len(scan.Fixes) {
				continue
			}
			more = true
			all = append(all, without(scan.Fixes[turn].Indexes, all)...)
		}
	}
	return all
}

// offerIndexes lets the planner choose among many indexes, and tries those that it takes. That finds indexes which help only together.
func (s *search) offerIndexes(ctx context.Context, base *candidate, indexes []catalog.Index) error {
	indexes = without(indexes, base.fix.Indexes)
	for range offerRounds {
		if s.hasNothingToOffer(base, indexes) || !s.isWorthTrying(true) {
			return nil
		}
		taken, err := s.takenOf(ctx, base, indexes)
		if errors.Is(err, errOutOfTime) {
			return nil
		}
		if err != nil || taken == nil {
			return s.warnAndGoOn(ctx, "Several indexes could not be tried together", err)
		}
		if err := s.tryGuesses(ctx, s.guess(base, advice.IndexesFix(taken...))); err != nil {
			return err
		}
		indexes = slices.DeleteFunc(indexes, func(index catalog.Index) bool {
			return slices.ContainsFunc(taken, func(other catalog.Index) bool { return leadsAlike(index, other) })
		})
	}
	return nil
}

// without returns the indexes that are not among some others. A proposed index is named after its table and its definition.
func without(indexes, others []catalog.Index) []catalog.Index {
	return slices.DeleteFunc(slices.Clone(indexes), func(index catalog.Index) bool {
		return slices.ContainsFunc(others, func(other catalog.Index) bool { return other.Name == index.Name && other.Table == index.Table })
	})
}

// leadsAlike reports whether two indexes would be searched in the same way, and differ only in what they hold beside.
func leadsAlike(a, b catalog.Index) bool {
	return a.Table == b.Table && a.Method == b.Method && a.Predicate == b.Predicate && a.Keys[0].Expression == b.Keys[0].Expression
}

// variedFirst moves each fix whose index leads like an earlier one's behind the others, since estimates often favour the wrong kind of index.
// The best index that covers the scan is a kind of its own.
func variedFirst(fixes []*advice.Fix) []*advice.Fix {
	var first, rest []*advice.Fix
	for _, fix := range fixes {
		index := fix.Indexes[0]
		isLike := func(other *advice.Fix) bool {
			return leadsAlike(index, other.Indexes[0]) && (len(index.Include) == 0 || len(other.Indexes[0].Include) > 0)
		}
		if slices.ContainsFunc(first, isLike) {
			rest = append(rest, fix)
		} else {
			first = append(first, fix)
		}
	}
	return append(first, rest...)
}

// hasNothingToOffer reports whether there is no index left to offer, or only one that has been tried.
func (s *search) hasNothingToOffer(base *candidate, indexes []catalog.Index) bool {
	return len(indexes) == 0 || len(indexes) == 1 && slices.ContainsFunc(s.all, s.guess(base, advice.IndexesFix(indexes...)).sameAs)
}

// takenOf returns those of the indexes that the planner uses when it has them all.
func (s *search) takenOf(ctx context.Context, base *candidate, indexes []catalog.Index) ([]catalog.Index, error) {
	// HypoPG plans on the source, where it can stand in for a base's indexes but not for its statistics.
	onlyIndexes := lists.Every(base.fix.Statements, func(statement string) bool { return kindOf(statement) == kindIndex })
	if s.diagnosed.HasHypoPG() && onlyIndexes {
		taken, err := s.takenHypothetically(ctx, base, indexes)
		if err == nil || s.database == nil || db.IsFatal(ctx, err) {
			return taken, err
		}
	}
	indexes = indexes[:min(len(indexes), s.affordableBuilds())]
	if s.database == nil || len(indexes) == 0 {
		return nil, nil
	}
	s.progress(engine.Progress{Step: "Building " + units.Plural(len(indexes), "index", "indexes") + " for the planner to choose from", Fraction: -1})
	all := s.guess(base, advice.IndexesFix(indexes...))
	p, err := s.planWith(ctx, all)
	if err != nil {
		return nil, err
	}
	var taken []catalog.Index
	for _, index := range indexes {
		for _, built := range all.build.Indexes {
			if built.Name == index.Name && built.Scans(p) > 0 {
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
	// HypoPG knows no GIN or GiST. Those are among the standard indexes, which are really built.
	indexes = lists.Filter(indexes, catalog.Index.IsBTree)
	indexes = indexes[:min(len(indexes), mostHypothetical)]
	if len(indexes) == 0 {
		return nil, nil
	}
	all := s.guess(base, advice.IndexesFix(indexes...))
	offered := all.indexes()
	_, _, hypothetical, err := s.planHypothetical(ctx, all)
	for i, h := range hypothetical {
		at := slices.IndexFunc(indexes, func(index catalog.Index) bool { return index.Name == offered[i].Name })
		if at >= 0 && h.Used {
			taken = append(taken, indexes[at])
		}
	}
	return taken, err
}
