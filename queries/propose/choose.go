package propose

import (
	"cmp"
	"math"
	"slices"

	"example.com/hotleaf/plan/catalog"
)

// A candidate is an index that may be proposed.
type candidate struct {
	catalog.Index
	bytes  int64
	upkeep float64 // buffers that the workload's writes would spend on it
	writes float64 // rows that those write
	idle   bool    // no query used it when it stood beside the others
	fault  error   // why it could not be built
}

// A demand is one query as the choice sees it. Its costs are buffers, or else the planner's units, which are about a page.
type demand struct {
	calls, base float64
	options     []option
}

// An option is what a query cost when it used some candidates.
type option struct {
	uses []*candidate
	cost float64
}

const (
	// enough is the part of the best gain, on a scale of ratios, beyond which a wider index is not worth its bytes.
	enough = 0.85
	// An index must take some query down to mostLeft of its cost, by leastSaved or more, and save leastShare of the whole workload.
	mostLeft, leastSaved, leastShare = 0.8, 10, 0.0002
)

// A choice picks a set of candidates for some demands.
type choice struct {
	demands []*demand
	floors  []float64
	budget  int64 // 0 for none
}

func choose(demands []*demand, budget int64) []*candidate {
	c := choice{demands: demands, budget: budget}
	for _, d := range demands {
		best := d.base
		for _, o := range d.options {
			best = min(best, o.cost)
		}
		c.floors = append(c.floors, math.Pow(d.base, 1-enough)*math.Pow(best, enough))
	}
	// Going by gain for each byte finds the small set, but under a budget it can crowd out one index that is worth more.
	thrifty := c.grow(func(gain, bytes float64) float64 { return gain / max(1, bytes) })
	if budget == 0 {
		return thrifty
	}
	greedy := c.grow(func(gain, _ float64) float64 { return gain })
	if c.total(greedy) < c.total(thrifty)*(1-leastShare) {
		return greedy
	}
	return thrifty
}

func (c choice) cost(i int, set []*candidate) float64 {
	cost := math.Inf(1)
	for _, o := range c.demands[i].options {
		if o.cost < cost && containsAll(set, o.uses) {
			cost = o.cost
		}
	}
	if math.IsInf(cost, 1) {
		return c.demands[i].base
	}
	return max(cost, c.floors[i])
}

func containsAll(set, some []*candidate) bool {
	return !slices.ContainsFunc(some, func(x *candidate) bool { return !slices.Contains(set, x) })
}

func (c choice) total(set []*candidate) (sum float64) {
	for i, d := range c.demands {
		sum += d.calls * c.cost(i, set)
	}
	for _, x := range set {
		sum += x.upkeep
	}
	return sum
}

func size(set []*candidate) (bytes int64) {
	for _, x := range set {
		bytes += x.bytes
	}
	return bytes
}

// earns reports whether a set is enough of a gain on a smaller one.
func (c choice) earns(larger, smaller []*candidate) bool {
	felt := false
	for i := range c.demands {
		with, without := c.cost(i, larger), c.cost(i, smaller)
		felt = felt || with <= mostLeft*without && without-with >= leastSaved
	}
	return felt && c.total(larger)*(1+leastShare) < c.total(smaller)
}

// grow takes the best step until there is none. A step adds what one query used, and drops what that makes needless.
func (c choice) grow(worth func(gain, bytes float64) float64) (set []*candidate) {
	steps := c.steps()
	for {
		var best []*candidate
		most, now := 0.0, c.total(set)
		for _, step := range steps {
			added := slices.DeleteFunc(slices.Clone(step), func(x *candidate) bool { return slices.Contains(set, x) })
			next := slices.Concat(set, added)
			if len(added) == 0 || !c.earns(next, set) {
				continue
			}
			next = c.trim(next, added)
			value := worth(now-c.total(next), float64(size(next)-size(set)))
			if value > most && (c.budget == 0 || size(next) <= c.budget) {
				best, most = next, value
			}
		}
		if best == nil {
			return set
		}
		set = best
	}
}

func (c choice) steps() (steps [][]*candidate) {
	for _, d := range c.demands {
		for _, o := range d.options {
			known := slices.ContainsFunc(steps, func(step []*candidate) bool { return slices.Equal(step, o.uses) })
			if !known && o.cost < d.base && !slices.ContainsFunc(o.uses, func(x *candidate) bool { return x.idle }) {
				steps = append(steps, o.uses)
			}
		}
	}
	return steps
}

// trim drops, the largest first, the indexes that no longer earn their place on the tables that have gained one.
func (c choice) trim(set, added []*candidate) []*candidate {
	for _, x := range slices.SortedStableFunc(slices.Values(set), func(a, b *candidate) int { return cmp.Compare(b.bytes, a.bytes) }) {
		if !slices.ContainsFunc(added, func(other *candidate) bool { return other.Table == x.Table }) {
			continue
		}
		without := slices.DeleteFunc(slices.Clone(set), func(other *candidate) bool { return other == x })
		if !c.earns(set, without) {
			set = without
		}
	}
	return set
}
