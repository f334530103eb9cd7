package tune

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/measure"
	"example.com/hotleaf/queries/samerows"
	"example.com/hotleaf/queries/trial"
)

const baselineBlocks = 10_000

func runOf(blocks int64) *engine.Run {
	p := &plan.Plan{Analyzed: true, HasBuffers: true}
	p.Total.Buffers[plan.SharedHit] = blocks
	return &engine.Run{Analysis: &analysis.Analysis{Plan: p}}
}

func ran(fix advice.Fix, blocks int64, change func(*candidate)) *candidate {
	c := &candidate{fix: &fix, state: measured, before: runOf(baselineBlocks), after: runOf(blocks), rows: samerows.Verdict{Outcome: samerows.Same}}
	change(c)
	return c
}

func index(blocks, bytes int64) *candidate {
	return ran(advice.Fix{Statements: []string{"CREATE INDEX i ON t (a)"}}, blocks, func(c *candidate) { c.build.Indexes = []trial.NewIndex{{Bytes: bytes}} })
}

func rewrite(blocks int64, rows samerows.Verdict) *candidate {
	return ran(advice.Fix{Query: "SELECT"}, blocks, func(c *candidate) { c.rows = rows })
}

func steered(blocks int64) *candidate {
	return ran(advice.Fix{}, blocks, func(c *candidate) { c.isPlannerSetting = true })
}

func slow(c *candidate, ms float64) *candidate {
	c.quickestMS = ms
	return c
}

func muchQuicker(c *candidate) *candidate {
	c.timing = &timing{Difference: measure.Difference{Ratio: 0.01, Detectable: true}, large: true}
	return c
}

func guessed(c *candidate, before int64) *candidate {
	c.isGuess, c.neededGain, c.before = true, clearGain, runOf(before)
	return c
}

func timed(blocks int64, ratio float64) *candidate {
	return ran(advice.Fix{}, blocks, func(c *candidate) { c.timing = &timing{Difference: measure.Difference{Ratio: ratio, Detectable: true}} })
}

func TestALargeGainInTimeWinsAlthoughBuffersRise(t *testing.T) {
	steady := func(ms float64) measure.Times { return measure.Times{ms, ms * 1.01, ms * 1.02, ms * 1.03, ms * 1.04} }
	for why, c := range map[string]struct {
		firstMS         int
		baseline, times measure.Times
		blocks          int64
		wins            bool
	}{
		"twice the buffers, 200x quicker":          {2323, steady(2300), steady(11), 200, true},
		"one stalled run does not undo that":       {2323, steady(2300), measure.Times{11, 12, 900, 11, 13}, 200, true},
		"one run of a slow baseline is enough":     {2323, measure.Times{2300}, steady(11), 200, true},
		"the baseline was slow only under load":    {12, steady(300), steady(11), 200, false},
		"nor does load win with the same buffers":  {12, steady(300), steady(11), 100, false},
		"a few milliseconds are not a large gain":  {20, steady(20), steady(1), 200, false},
		"3x does not excuse twice the buffers":     {900, steady(900), steady(300), 200, false},
		"so many buffers would be slow from disks": {2323, steady(2300), steady(110), 200_000, false},
	} {
		s := &search{times: map[bool]measure.Times{false: c.baseline}}
		tried := ran(advice.Fix{}, c.blocks, func(tried *candidate) { tried.before = parsedRun(t, scanTaking(c.firstMS, "", "")) })
		err := s.compareTimes(t.Context(), tried, c.times)
		if err != nil || tried.helps() != c.wins {
			t.Errorf("%s: it gains %v, %v", why, tried.gain(), err)
		}
	}
}

func TestTheCheapestOfTheBestWins(t *testing.T) {
	same, tied := samerows.Verdict{Outcome: samerows.Same}, samerows.Verdict{Mismatch: true}
	unmeasured := &candidate{fix: &advice.Fix{}, state: untried}
	for why, c := range map[string]struct{ loser, winner *candidate }{
		"a rewrite before an index":                 {index(10, 1000), rewrite(14, same)},
		"a small index before a large one":          {index(10, 9000), index(14, 1000)},
		"but not at the price of the gain":          {index(300, 1000), index(10, 9000)},
		"of two as large, the better":               {index(12, 1000), index(10, 1100)},
		"steering is the last resort":               {steered(10), index(14, 9000)},
		"unless it does far better":                 {index(3000, 1000), steered(10)},
		"a fix with half of the gain before it":     {steered(100), index(900, 9000)},
		"a fix that stays slow loses":               {slow(index(10, 1000), 900), index(40, 9000)},
		"but not to one with far more buffers":      {index(7000, 1), slow(index(10, 1000), 900)},
		"nor does a setting win by its time alone":  {muchQuicker(steered(2000)), index(2200, 1)},
		"a guess must gain 2x":                      {guessed(index(6000, 1), baselineBlocks), nil},
		"and then counts like any other":            {index(7000, 1), guessed(index(4000, 1), baselineBlocks)},
		"a guess must save 100 buffers":             {guessed(index(5, 1), 90), nil},
		"a likely cure before slight steering":      {steered(4000), unmeasured},
		"but decisive steering before it":           {unmeasured, steered(100)},
		"other rows never win, ties or not":         {rewrite(1, tied), index(5000, 9000)},
		"time counts where the blocks stay":         {index(9000, 1), timed(baselineBlocks, 0.2)},
		"time does not excuse many more blocks":     {timed(3*baselineBlocks, 0.1), nil},
		"few blocks do not excuse twice the time":   {timed(100, 3), nil},
		"a few blocks less do not excuse more time": {timed(baselineBlocks*2/3, 1.4), nil},
		"time counts where few blocks are saved":    {index(baselineBlocks/3, 1), timed(baselineBlocks*2/3, 0.05)},
		"a gain under 1.3x is not worth its price":  {index(8000, 1), nil},
	} {
		all := []*candidate{c.loser}
		if c.winner != nil {
			all = append(all, c.winner)
		}
		if got := choose(all); got != c.winner {
			t.Errorf("%s: got %+v", why, got)
		}
	}
}

func TestTheChoiceKeepsMostOfTheGainInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 6))
	for range 500 {
		var all []*candidate
		fewest := int64(baselineBlocks)
		for range 1 + random.IntN(6) {
			blocks := int64(1) << random.IntN(15)
			all, fewest = append(all, index(blocks, 1<<random.IntN(8))), min(fewest, blocks)
		}
		chosen := choose(all)
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		again := choose(all)
		if chosen == nil {
			if ratio(baselineBlocks, float64(fewest)) >= leastGain {
				t.Fatalf("nothing is chosen, though one takes %d blocks", fewest)
			}
			continue
		}
		_, after := chosen.blocks()
		if after.Value > 2.6*float64(fewest) || again.gain() != chosen.gain() || again.bytes() != chosen.bytes() || ranked(all, again)[0] != again {
			t.Fatalf("chose %+v and then %+v, where the best takes %d blocks", chosen, again, fewest)
		}
	}
}

func TestRedactingDoesNotClearARewriteWhoseCheckFailed(t *testing.T) {
	c := rewrite(10, samerows.Verdict{Reason: "the check failed", Failure: errors.New("secret")})
	c.rows = c.rows.Redacted()
	if c.helps() || strings.Contains(c.why(), "secret") {
		t.Errorf("it helps: %t, and the reason is %q", c.helps(), c.why())
	}
}
