package propose

import (
	"cmp"
	"math"
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
)

// A candidate is an index that may be proposed.
type candidate struct {
	catalog.Index
	bytes   int64
	upkeep  float64 // buffers that the workload's writes would spend on it
	writes  float64 // rows that those write
	built   bool    // it has been built, so its bytes are no estimate
	sampled bool    // its bytes have been estimated from a sample of its table
	fault   error   // why it could not be built, or errTooSlow
}

// A demand is one query as the choice sees it. Its costs are buffers, or else the planner's units, which are about a page.
type demand struct {
	calls, base float64
	options     []option
	preferences []preference
	// mustGain marks a query that timed out. Its true cost is unknown, so no size and no upkeep outweighs the index that fixes it.
	mustGain bool
}

// An option is what a query cost when it used some candidates.
type option struct {
	uses []*candidate
	cost float64
}

// A preference is the indexes that the planner used for a query when it had a whole set to choose from.
type preference struct{ uses, among []*candidate }

// offers reports whether the query can have an option under a set. It cannot if the set also has indexes that the planner prefers.
func (d *demand) offers(o option, set []*candidate) bool {
	return containsAll(set, o.uses) && !slices.ContainsFunc(d.preferences, func(p preference) bool {
		return p.rejects(o.uses) && containsAll(set, p.uses)
	})
}

func (p preference) rejects(uses []*candidate) bool {
	return containsAll(p.among, uses) && !slices.Equal(p.uses, uses)
}

// prefer notes the planner's choice, in place of any earlier one that it contradicts.
func (d *demand) prefer(p preference) {
	d.preferences = slices.DeleteFunc(d.preferences, func(old preference) bool { return p.rejects(old.uses) && old.rejects(p.uses) })
	d.preferences = append(d.preferences, p)
}

// bestUnder returns the cheapest option that a set offers. If there is none, that is the query's cost without an index.
func (d *demand) bestUnder(set []*candidate) option {
	best := option{cost: d.base}
	for _, o := range d.options {
		if (best.uses == nil || o.cost < best.cost) && d.offers(o, set) {
			best = o
		}
	}
	return best
}

const (
	// enough is the part of the best gain, on a scale of ratios, beyond which a wider index is not worth its bytes.
	enough = 0.85
	// An index must take some query down to mostLeft of its cost, by leastSaved or more.
	mostLeft, leastSaved = 0.8, 10
	// It must also save pricePerPage buffers for each of its own pages, or else largeShare of the least that the workload can cost.
	// The second rule is for a workload that is small beside its tables, as a folder of queries without counts of calls is.
	pricePerPage, largeShare = 6, 0.1
	// INCLUDE only spares visits to the table, and can make an index many times larger. An index with it has to save this many times more.
	includeMarkup = 4
	// An index that makes a query tenTimes cheaper than the rest of the set does, by its keys alone, is plainly missing.
	// It has to save only one buffer for each page.
	tenTimes = 10
)

// A choice picks a set of candidates for some demands.
type choice struct {
	demands      []*demand
	floors       []float64                // for each demand, the cost below which a gain no longer counts
	highestPrice float64                  // the most that an index has to save for its size
	fixes        map[*candidate][]*demand // the queries that each index makes tenTimes cheaper by its keys alone
	budget       int64                    // 0 for none
}

func newChoice(demands []*demand, budget int64) choice {
	c := choice{demands: demands, budget: budget, fixes: map[*candidate][]*demand{}}
	for _, d := range demands {
		best := d.base
		for _, o := range d.options {
			best = min(best, o.cost)
			if len(o.uses) == 1 && len(o.uses[0].Include) == 0 && o.cost*tenTimes <= d.base {
				c.fixes[o.uses[0]] = append(c.fixes[o.uses[0]], d)
			}
		}
		floor := math.Pow(d.base, 1-enough) * math.Pow(best, enough)
		if d.mustGain {
			floor = min(floor, max(best, mostLeft*d.base))
		}
		c.floors = append(c.floors, floor)
		c.highestPrice += largeShare * d.calls * floor
	}
	return c
}

func (c choice) best() []*candidate {
	// Going by gain for each byte finds the small set, but under a budget it can crowd out one index that is worth more.
	byGainPerByte := c.improve(func(gain, bytes float64) float64 { return gain / max(1, bytes) })
	if c.budget == 0 {
		return byGainPerByte
	}
	byGain := c.improve(func(gain, _ float64) float64 { return gain })
	if c.score(byGain).beats(c.score(byGainPerByte)) {
		return byGain
	}
	return byGainPerByte
}

func (c choice) cost(i int, set []*candidate) float64 {
	return max(c.demands[i].bestUnder(set).cost, c.floors[i])
}

func containsAll(set, some []*candidate) bool {
	return lists.Every(some, func(x *candidate) bool { return slices.Contains(set, x) })
}

func without(set []*candidate, some ...*candidate) []*candidate {
	return lists.Filter(set, func(x *candidate) bool { return !slices.Contains(some, x) })
}

func size(set []*candidate) (bytes int64) {
	for _, x := range set {
		bytes += x.bytes
	}
	return bytes
}

// A score says how good a set is. Less is better, and each field counts only where those before it are equal.
type score struct {
	timeouts int     // queries that timed out, and that the set does not fix although an index could
	total    float64 // the cost of all calls, with the upkeep and the price of the indexes
	bytes    int64
}

func (s score) beats(other score) bool {
	return cmp.Or(cmp.Compare(s.timeouts, other.timeouts), cmp.Compare(s.total, other.total), cmp.Compare(s.bytes, other.bytes)) < 0
}

func (c choice) score(set []*candidate) score {
	s := score{bytes: size(set)}
	for i, d := range c.demands {
		cost := c.cost(i, set)
		s.total += d.calls * cost
		if d.mustGain && cost > mostLeft*d.base {
			s.timeouts++
		}
	}
	for _, x := range set {
		s.total += x.upkeep + c.price(x, set)
	}
	s.total = math.Round(s.total) // so that the order of the sum does not break a tie
	return s
}

// price is the buffers that an index has to save for its size.
func (c choice) price(x *candidate, set []*candidate) float64 {
	pages := float64(x.bytes) / pageBytes
	plainlyMissing := slices.ContainsFunc(c.fixes[x], func(d *demand) bool {
		return d.bestUnder(set).cost*tenTimes <= d.bestUnder(without(set, x)).cost
	})
	if plainlyMissing {
		return min(c.highestPrice, pages)
	}
	price := min(c.highestPrice, pricePerPage*pages)
	if len(x.Include) > 0 {
		return includeMarkup * price
	}
	return price
}

// gainsEnough reports whether a set is enough of a gain on a smaller one.
func (c choice) gainsEnough(larger, smaller []*candidate) bool {
	for i, d := range c.demands {
		with, without := c.cost(i, larger), c.cost(i, smaller)
		savesEnough := with <= mostLeft*without && (without-with >= leastSaved || d.mustGain)
		if savesEnough {
			return c.score(larger).beats(c.score(smaller))
		}
	}
	return false
}

// improve takes the best step until none lowers the score. A step adds what one query used, and drops what the set then hardly
// misses. So it can also put a lean index in the place of a wide one, or one index in the place of two.
func (c choice) improve(worth func(gain, bytes float64) float64) (set []*candidate) {
	steps, now := c.steps(), c.score(nil)
	for {
		var best []*candidate
		reached, most := now, math.Inf(-1)
		for _, step := range steps {
			next := c.trim(slices.Concat(set, without(step, set...)), step)
			s := c.score(next)
			if !s.beats(now) || c.budget > 0 && s.bytes > c.budget {
				continue
			}
			value := worth(now.total-s.total, float64(s.bytes-now.bytes))
			if s.timeouts < reached.timeouts || s.timeouts == reached.timeouts && value > most {
				best, reached, most = next, s, value
			}
		}
		if reached == now {
			return set
		}
		set, now = best, reached
	}
}

func (c choice) steps() (steps [][]*candidate) {
	for _, d := range c.demands {
		for _, o := range d.options {
			ruledOut := slices.ContainsFunc(o.uses, func(x *candidate) bool { return x.fault != nil })
			if o.cost < d.base && !ruledOut && !containsBundle(steps, o.uses) {
				steps = append(steps, o.uses)
			}
		}
	}
	return steps
}

// trim drops the indexes that do not earn their place on the tables of a step: the largest first, and the step's own last.
func (c choice) trim(set, step []*candidate) []*candidate {
	largestFirst := func(some []*candidate) []*candidate {
		return slices.SortedStableFunc(slices.Values(some), func(a, b *candidate) int { return cmp.Compare(b.bytes, a.bytes) })
	}
	for _, x := range slices.Concat(largestFirst(without(set, step...)), largestFirst(step)) {
		onTable := slices.ContainsFunc(step, func(other *candidate) bool { return other.Table == x.Table })
		if onTable && !c.gainsEnough(set, without(set, x)) {
			set = without(set, x)
		}
	}
	return set
}

// mostLost is the part of two indexes' gain that the one which replaces them may lose. Its entries are wider, so it loses some.
const mostLost = 0.2

// canReplace reports whether one index does nearly as well as two of a set.
func (c choice) canReplace(set []*candidate, a, b, both *candidate) bool {
	rest := without(set, a, b, both)
	neither, apart, merged := c.score(rest), c.score(set), c.score(append(rest, both))
	fits := both.fault == nil && (c.budget == 0 || merged.bytes <= c.budget)
	return fits && merged.timeouts <= apart.timeouts && merged.total-apart.total <= mostLost*max(0, neither.total-apart.total)
}
