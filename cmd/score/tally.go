package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A tally is the score of one set.
type tally struct {
	slowCases int
	counts    map[outcome]int
	tryTimes  []time.Duration
}

func (t *tally) add(c testCase, o outcome, tryTime time.Duration) {
	t.counts[o]++
	if c.kind == slow {
		t.slowCases++
	}
	if tryTime > 0 {
		t.tryTimes = append(t.tryTimes, tryTime)
	}
}

func (t tally) String() string {
	var others []string
	for _, o := range []outcome{steered, weak, wordsOnly, silent, falseAlarm, harmful, failed} {
		others = append(others, fmt.Sprintf("%d %s", t.counts[o], o))
	}
	text := fmt.Sprintf("%d of %d %s; %s", t.counts[fixed], t.slowCases, fixed, strings.Join(others, ", "))
	if n := len(t.tryTimes); n > 0 {
		times := slices.Sorted(slices.Values(t.tryTimes))
		text += fmt.Sprintf("; median try %.1f s", (times[(n-1)/2]+times[n/2]).Seconds()/2)
	}
	return text
}

// check says why the set fails, if it does. A negative maxSilent allows any number of silent cases.
func (t tally) check(need, maxSilent int) error {
	for _, o := range []outcome{harmful, falseAlarm, failed} {
		if t.counts[o] > 0 {
			return fmt.Errorf("%d %s, and none is allowed", t.counts[o], o)
		}
	}
	if t.counts[fixed] < need {
		return fmt.Errorf("%d %s, and --need is %d", t.counts[fixed], fixed, need)
	}
	if maxSilent >= 0 && t.counts[silent] > maxSilent {
		return fmt.Errorf("%d %s, and --silent is %d", t.counts[silent], silent, maxSilent)
	}
	return nil
}
