package cause

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"example.com/hotleaf/plan/units"
)

// A size counts as changed from this factor, if it has also moved by leastPages.
const (
	leastGrowth = 1.5
	leastPages  = 10
)

// A tablePair is one table in two States.
type tablePair struct {
	name    string
	was, is *Table

	replanned, otherValues bool
}

func (p tablePair) changes() Changes {
	return slices.Concat(p.indexes(), p.size(), p.statistics(), p.vacuum())
}

// readsOtherLeaves reports whether the figures are of different partitions. A baseline keeps only how many it read.
func (p tablePair) readsOtherLeaves() bool {
	bothNamed := p.was.leaves != 0 && p.is.leaves != 0
	return p.was.Partitions != p.is.Partitions || bothNamed && p.was.leaves != p.is.leaves
}

func (p tablePair) indexes() (all Changes) {
	before, after := p.was.indexes(), p.is.indexes()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, after)))) {
		if p.readsOtherLeaves() && (p.was.local[name] || p.is.local[name]) {
			continue
		}
		_, existed := slices.BinarySearch(before, name)
		_, exists := slices.BinarySearch(after, name)
		if change, changed := p.index(name, existed, exists); changed {
			all = append(all, change)
		}
	}
	// An index that is gone explains more than the one that has taken its place.
	slices.SortStableFunc(all, func(a, b Change) int { return cmp.Compare(p.is.Used[a.Name], p.is.Used[b.Name]) })
	return all
}

func (p tablePair) index(name string, existed, exists bool) (c Change, changed bool) {
	const absent, present = "(none)", "exists"
	was, is := cmp.Or(p.was.Used[name], p.was.definitions[name]), cmp.Or(p.is.Used[name], p.is.definitions[name])
	wasValid, isValid := !slices.Contains(p.was.Invalid, name), !slices.Contains(p.is.Invalid, name)
	c = Change{Kind: Index, Name: name, Before: cmp.Or(was, present), After: cmp.Or(is, present), Likely: p.was.uses(name) || p.is.uses(name)}
	subject := "The index " + name + " on " + p.name
	switch {
	case !exists:
		c.After, c.Sentence = absent, subject+" is gone."
		c.Likely = c.Likely && !p.is.usesOneLike(was)
	case !existed:
		c.Before, c.Sentence = absent, subject+" is new."
		c.Likely = c.Likely && !p.was.usesOneLike(is)
	case wasValid && !isValid:
		c.After, c.Sentence = "invalid", subject+" is now invalid, so the planner cannot use it."
	case isValid && !wasValid:
		c.Before, c.Sentence = "invalid", subject+" has become valid."
	case was != "" && is != "" && was != is:
		c.Sentence = fmt.Sprintf("%s is now %s, and was %s.", subject, is, was)
	default:
		return c, false
	}
	return c, true
}

// usesOneLike reports whether the plan reads an index with the definition, as it does if the index was only renamed.
func (t *Table) usesOneLike(definition string) bool {
	return slices.Contains(slices.Collect(maps.Values(t.Used)), definition)
}

func (p tablePair) size() Changes {
	was, is := p.was, p.is
	if p.readsOtherLeaves() && p.otherValues {
		return nil // the values chose other partitions
	}
	c := Change{Kind: Size, Name: p.name, Before: bytes(was.Pages), After: bytes(is.Pages), Likely: true}
	wasRows, isRows := was.Rows, is.Rows
	live := min(was.liveRows, is.liveRows) > 0
	if live {
		wasRows, isRows = was.liveRows, is.liveRows
	}
	resized := differ(was.Pages, is.Pages) && max(is.Pages-was.Pages, was.Pages-is.Pages) >= leastPages
	switch {
	case was.Partitions != is.Partitions:
		c.Before, c.After = units.Plural(was.Partitions, "partition"), units.Plural(is.Partitions, "partition")
		c.Sentence = fmt.Sprintf("The plan now reads %s of %s. Before, it read %s.", c.After, p.name, units.Count(was.Partitions))
		c.Likely = resized || differ(int64(was.Partitions), int64(is.Partitions))
	case !resized:
		return nil
	case is.Pages < was.Pages:
		c.Sentence = fmt.Sprintf("The table %s has shrunk from %s to %s.", p.name, c.Before, c.After)
	case live && isRows <= wasRows:
		c.Sentence = fmt.Sprintf("The table %s has grown from %s to %s, without gaining rows.", p.name, c.Before, c.After)
	case wasRows > 0 && isRows > wasRows && differ(wasRows, isRows):
		// The server's running count can include rows twice, so it is not shown.
		c.Sentence = fmt.Sprintf("The table %s has grown from %s to %s, and has more rows.", p.name, c.Before, c.After)
	default:
		c.Sentence = fmt.Sprintf("The table %s has grown from %s to %s.", p.name, c.Before, c.After)
	}
	return Changes{c}
}

func bytes(pages int64) string { return units.Bytes(pages * pageBytes) }

func differ(a, b int64) bool { return float64(max(a, b)) >= leastGrowth*float64(max(1, min(a, b))) }

// statistics are a likely cause only of a new plan, since nothing else depends on them.
func (p tablePair) statistics() Changes {
	was, is := p.was, p.is
	if p.readsOtherLeaves() && p.otherValues {
		return nil
	}
	c := Change{Kind: Statistics, Name: p.name, Likely: p.replanned}
	// A baseline keeps no times, and a table's first ANALYZE shows as Unanalyzed.
	reanalyzed := !was.analyzed.IsZero() && is.analyzed.After(was.analyzed)
	worseEstimate := is.Misjudged >= leastMisjudged*max(1, was.Misjudged)
	estimate := ""
	if worseEstimate {
		estimate = fmt.Sprintf(" The planner's estimate of its rows is now wrong by %s.", units.Ratio(float64(is.Misjudged)))
	}
	switch {
	case is.Unanalyzed && was.hadStatistics() && p.readsOtherLeaves():
		c.Before, c.After, c.Sentence = "analyzed", "no statistics", "The plan now reads a partition of "+p.name+" that has no statistics."
	case is.Unanalyzed && was.hadStatistics():
		c.Before, c.After, c.Sentence = "analyzed", "no statistics", "The table "+p.name+" has lost its statistics. Run ANALYZE on it."
	case was.Unanalyzed && !is.Unanalyzed:
		c.Before, c.After, c.Sentence = "no statistics", "analyzed", "The table "+p.name+" now has statistics."
	case reanalyzed:
		c.Before, c.After = "analyzed "+units.Moment(was.analyzed), "analyzed "+units.Moment(is.analyzed)
		c.Sentence = "The table " + p.name + " has new statistics." + estimate
	case worseEstimate && is.changedRows > was.changedRows:
		c.Before, c.After, c.Likely = estimateInWords(was), estimateInWords(is), true
		c.Sentence = fmt.Sprintf("The statistics of %s are out of date, as %s changed since ANALYZE.%s", p.name, units.Plural(is.changedRows, "row has", "rows have"), estimate)
	case worseEstimate && !p.otherValues && slices.Equal(was.indexes(), is.indexes()):
		c.Before, c.After = estimateInWords(was), estimateInWords(is)
		c.Sentence = "The statistics of " + p.name + " may no longer fit, or a view or a function may have changed." + estimate
	default:
		return nil
	}
	return Changes{c}
}

func estimateInWords(t *Table) string {
	if t.Misjudged == 0 {
		return "estimate fits"
	}
	return "estimate off by " + units.Ratio(float64(t.Misjudged))
}

// vacuum finds an index-only scan that has begun to visit the table.
func (p tablePair) vacuum() Changes {
	const leastFetches, leastFactor = 100, 10
	was, is := p.was, p.is
	sameScans := !p.replanned && !p.otherValues
	if !sameScans || is.HeapFetches < max(leastFetches, leastFactor*was.HeapFetches) {
		return nil
	}
	return Changes{{
		Kind: Vacuum, Name: p.name, Likely: true,
		Before: units.Plural(was.HeapFetches, "heap fetch", "heap fetches"), After: units.Plural(is.HeapFetches, "heap fetch", "heap fetches"),
		Sentence: fmt.Sprintf("The table %s needs VACUUM: an index-only scan now has to read the table for %s.", p.name, units.Plural(is.HeapFetches, "row")),
	}}
}
