package tune

import (
	"cmp"
	"math"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/samerows"
)

const (
	// leastGain is the factor below which a fix is not worth its trouble.
	leastGain = 1.3
	// mostLoss is how many times the blocks a fix may take before it counts as worse, and slack is a few more blocks that are allowed on top.
	mostLoss, slack = 1.5, 10
	// mostDelay is how many times slower a fix may be, however few blocks it takes.
	mostDelay = 2
	// clearGain is the gain in blocks below which the time decides.
	clearGain = 2
	// A fix that no finding asks for must gain clearGain and save leastSavedBlocks. An index, which every write pays for,
	// must gain leastUnaskedIndexGain if the query has no finding at all.
	leastSavedBlocks, leastUnaskedIndexGain = 100, 3
	// similarPart is how much of the best gain, on a log scale, a cheaper fix must keep to win.
	similarPart = 0.9
	// similarSize is the factor within which two indexes count as equally large.
	similarSize = 1.15
	// decisiveSettingGain is the gain at which a planner setting is chosen over a fix that could not be measured.
	decisiveSettingGain = 10
)

func ratio(before, after float64) float64 { return max(1, before) / max(1, after) }
func isWorse(before, after float64) bool  { return after > mostLoss*before+slack }

// A gain is a factor, and what it is a factor of.
type gain struct {
	factor float64 // 0 if nothing is known
	of     string
}

const (
	ofBlocks = "blocks"
	ofTime   = "time"
	ofCost   = "cost"
)

// blocks returns the totals over all the values that the user gave.
func (c *candidate) blocks() (before, after plan.Figure) {
	if c.after == nil {
		return before, after
	}
	before, after = measure.AllBlocks(c.before.Plan), measure.AllBlocks(c.after.Plan)
	for _, o := range c.others {
		if o.given && o.before.Known && o.after.Known {
			before.Value, after.Value = before.Value+o.before.Value, after.Value+o.after.Value
		}
	}
	return before, after
}

func (c *candidate) gain() gain {
	before, after := c.blocks()
	switch {
	case c.after == nil:
		return gain{}
	case !after.Known:
		return c.gainInCost()
	case !before.Known && !c.changesWork():
		return gain{1, ofTime}
	case !before.Known:
		return c.gainOnTimeout()
	case c.hasLargeSpeedup():
		return gain{1 / c.timing.Ratio, ofTime}
	}
	byBlocks := gain{ratio(before.Value, after.Value), ofBlocks}
	if c.timing == nil || !c.timing.Detectable || isWorse(before.Value, after.Value) {
		return byBlocks
	}
	byTime := gain{1 / c.timing.Ratio, ofTime}
	timeDiffers := byTime.factor > byBlocks.factor || c.timing.Ratio >= leastGain
	if c.timing.Ratio >= mostDelay || byBlocks.factor < clearGain && timeDiffers {
		return byTime
	}
	return byBlocks
}

func (c *candidate) gainInCost() gain {
	return gain{c.before.Plan.Root.Estimate.TotalCost / max(0.01, c.after.Plan.Root.Estimate.TotalCost), ofCost}
}

// gainOnTimeout is the gain of a candidate that finishes where the query as it stands was stopped. The timeout over its
// time is only the least that it gains. That says nothing of one that ends just inside the limit, so there the planner's costs decide.
func (c *candidate) gainOnTimeout() gain {
	least := gain{ratio(float64(c.before.Request.Timeout.Milliseconds()), c.after.Plan.ExecutionMS().Value), ofTime}
	priced := c.gainInCost()
	if least.factor < clearGain && priced.factor >= clearGain {
		return priced
	}
	return least
}

// isOutdoneBy reports whether another candidate is the better, whatever the two factors say. Factors of different things cannot be compared.
func (c *candidate) isOutdoneBy(other *candidate) bool {
	if other.isPlannerSetting || c.state != measured || other.state != measured {
		return false
	}
	if c.isPlannerSetting {
		return other.standsInFor(c)
	}
	_, blocks := c.blocks()
	_, othersBlocks := other.blocks()
	ms, othersMS := c.leastMS(), other.leastMS()
	switch {
	case c.isFarSlowerThan(other):
		return true
	case c.gain().of == ofCost:
		return clearGain*othersMS < ms
	case c.hasLargeSpeedup():
		aboutAsQuick := othersMS <= clearGain*ms+largeSavingMS
		return aboutAsQuick && isWorse(othersBlocks.Value, blocks.Value)
	default:
		return false
	}
}

// standsInFor reports whether a fix has half of a planner setting's gain, on a log scale, so that the setting need not be offered.
// The setting's gain may be in time where the fix's is in buffers, so the buffers of both are compared too.
func (c *candidate) standsInFor(setting *candidate) bool {
	before, after := c.blocks()
	_, settingsBlocks := setting.blocks()
	settingGains := ratio(before.Value, settingsBlocks.Value)
	savesAlike := settingGains >= clearGain && ratio(before.Value, after.Value) >= math.Sqrt(settingGains)
	return c.gain().factor >= math.Sqrt(setting.gain().factor) || savesAlike && !c.isFarSlowerThan(setting)
}

func (c *candidate) hasLargeSpeedup() bool { return c.timing != nil && c.timing.large }

// rowsAllow reports whether the candidate's rows let it win. A finding's rewrite is safe by its conditions,
// and needs only not to be contradicted. The user's own has to be shown to be the same.
func (c *candidate) rowsAllow() bool {
	contradicted := c.rows.Mismatch || c.rows.Failure != nil
	trusted := !c.own && !contradicted
	return c.fix.Query == "" || c.rows.Outcome == samerows.Same || trusted
}

func (c *candidate) helps() bool {
	return c.gain().factor >= leastGain && c.rowsAllow() && (c.neededGain == 0 || c.gainsClearly())
}

// gainsClearly reports whether a candidate that no finding asks for gains enough to be worth the user's attention.
// If it builds on a fix that helps, what it adds to that must gain clearly too.
func (c *candidate) gainsClearly() bool {
	gained := c.gain()
	before, after := c.blocks()
	onFix := c.base != nil && c.base.helps()
	if !before.Known || !after.Known {
		addsToBase := !onFix || gained.factor >= clearGain*c.base.gain().factor || c.base.gain().of != gained.of
		return gained.factor >= c.neededGain && addsToBase
	}
	savesBuffers := gained.factor >= c.neededGain && ratio(before.Value, after.Value) >= c.neededGain && before.Value-after.Value >= leastSavedBlocks
	if !savesBuffers && !c.hasLargeSpeedup() {
		return false
	}
	if !onFix {
		return true
	}
	_, basesBlocks := c.base.blocks()
	return basesBlocks.Value >= clearGain*after.Value+slack || c.base.isFarSlowerThan(c)
}

// isWorthOffering reports whether a candidate that was not measured may still be the fix.
func (c *candidate) isWorthOffering() bool {
	if c.state == untried {
		return c.rowsAllow() && !c.isGuess
	}
	return c.state == estimated && c.helps()
}

// choose returns the fix, or nil if nothing is worth doing.
func choose(all []*candidate) *candidate {
	proven := cheapest(lists.Filter(all, func(c *candidate) bool { return c.state == measured && c.helps() }))
	offered := lists.Filter(all, (*candidate).isWorthOffering)
	decisive := proven != nil && (!proven.isPlannerSetting || proven.gain().factor >= decisiveSettingGain)
	if len(offered) == 0 || decisive {
		return proven
	}
	return cmp.Or(cheapest(lists.Filter(offered, func(c *candidate) bool { return c.state == estimated })), offered[0])
}

// cheapest returns, of the candidates whose gain is near the best, the one that costs the user least.
func cheapest(all []*candidate) *candidate {
	if len(all) == 0 {
		return nil
	}
	unbeaten := lists.Filter(all, func(c *candidate) bool { return !slices.ContainsFunc(all, c.isOutdoneBy) })
	if len(unbeaten) > 0 { // three can beat each other in a ring
		all = unbeaten
	}
	best := slices.MinFunc(all, byGain).gain().factor
	enough := min(best/leastGain, math.Pow(best, similarPart))
	similar := lists.Filter(all, func(c *candidate) bool { return c.gain().factor >= enough })
	slices.SortStableFunc(similar, byGain)
	return slices.MinFunc(similar, func(a, b *candidate) int {
		return cmp.Or(
			falseFirst(a.isPlannerSetting, b.isPlannerSetting),
			falseFirst(a.hurts(), b.hurts()),
			bySize(a, b),
			cmp.Compare(len(a.kinds()), len(b.kinds())),
			cmp.Compare(len(a.statistics), len(b.statistics)),
		)
	})
}

func byGain(a, b *candidate) int { return cmp.Compare(b.gain().factor, a.gain().factor) }

func bySize(a, b *candidate) int {
	x, y := float64(a.bytes()), float64(b.bytes())
	if max(x, y) <= similarSize*min(x, y) {
		return 0
	}
	return cmp.Compare(x, y)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	default:
		return 1
	}
}

// hasNoRow reports whether a candidate is left out of the ranking's table: a guess that left the plan as it was, or a planner setting that did not help.
func (c *candidate) hasNoRow() bool {
	wasTried := c.state != waiting && c.state != skipped
	return c.state == unchanged || c.isPlannerSetting && wasTried && !c.helps()
}

// ranked returns the candidates, best first: the chosen one, those that help, those that may, and the rest.
func ranked(all []*candidate, chosen *candidate) []*candidate {
	class := func(c *candidate) int {
		// A candidate's class is the place of the first test that it passes.
		tests := []bool{c == chosen, c.state == measured && c.helps(), c.isWorthOffering(), c.after != nil && c.rowsAllow(), c.after != nil, c.state != waiting, true}
		if c.hasNoRow() {
			return len(tests)
		}
		return slices.Index(tests, true)
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(class(a), class(b)), byGain(a, b))
	})
}
