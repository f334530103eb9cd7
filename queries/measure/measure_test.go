package measure

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/plantest"
)

func scaled(t Times, by float64) Times {
	t = slices.Clone(t)
	for i := range t {
		t[i] *= by
	}
	return t
}

func TestADifferenceNeedsSignificanceAndSize(t *testing.T) {
	steady := Times{100, 100.1, 100.2, 100.3, 100.4, 100.5, 100.6, 100.7, 100.8, 100.9}
	for want, d := range map[string]Difference{
		"2.0x slower": scaled(steady, 2).Against(steady), "50x faster": scaled(steady, 0.02).Against(steady),
	} {
		if d.String() != want {
			t.Errorf("%v, want %s", d, want)
		}
	}
	for name, d := range map[string]Difference{
		"certain but small": scaled(steady, 1.04).Against(steady),
		"large but few":     scaled(steady[:LeastRuns-1], 9).Against(steady[:LeastRuns-1]),
		"all equal":         Times{1, 1, 1, 1, 1, 1}.Against(Times{1, 1, 1, 1, 1, 1}),
	} {
		if d.String() != "no detectable difference" {
			t.Errorf("%s: %v", name, d)
		}
	}
	if !scaled(steady[:LeastRuns], 9).Against(steady[:LeastRuns]).Detectable {
		t.Error("LeastRuns is too few to detect anything")
	}
}

func TestNoiseIsRarelyTakenForADifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	noisy := func() Times {
		times := make(Times, 10)
		for i := range times {
			times[i] = math.Exp(random.NormFloat64() / 3)
		}
		return times
	}
	alarms := 0
	for range 500 {
		if noisy().Against(noisy()).Detectable {
			alarms++
		}
	}
	if alarms > 10 {
		t.Errorf("%d false alarms in 500", alarms)
	}
}

func TestEverySideLeadsEquallyOften(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		sides := rapid.IntRange(1, 7).Draw(t, "sides")
		leads := make([]int, sides)
		for round := range 2 * sides {
			turns := Turns(sides, round)
			leads[turns[0]]++
			slices.Sort(turns)
			if len(slices.Compact(turns)) != sides {
				t.Fatalf("round %d is %v", round, turns)
			}
		}
		if slices.Min(leads) != 2 {
			t.Fatalf("leads %v", leads)
		}
	})
}

func TestRowsAreCountedAndCachesAreCompared(t *testing.T) {
	p := plantest.Recorded(t, "pg18-hotspot-v3b.json")
	warm := Counts(p)
	if warm.RowsRead.Value < 5_227_000 || warm.RowsRead.Value > 5_230_000 {
		t.Errorf("%v rows read", warm.RowsRead)
	}
	cold := warm
	cold.ReadBlocks = plan.Known(warm.Blocks.Value / 2)
	if CachesDiffer(warm, warm) || !CachesDiffer(warm, cold) {
		t.Error("only the cold run should differ")
	}
}
