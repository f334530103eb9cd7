package rewrite

import (
	"iter"
	"strings"
	"time"
	_ "time/tzdata" // the answer must not depend on this machine's files
)

const day = 24 * time.Hour

// A zone says where local time jumps. A wall-clock time is held as the UTC time that reads the same.
type zone struct {
	name  string
	rules *time.Location // nil if they are not known
}

func zoneNamed(name string) zone {
	z := zone{name: name}
	if strings.EqualFold(name, "UTC") {
		z.rules = time.UTC
	} else if name != "" && name != "Local" {
		z.rules, _ = time.LoadLocation(name) // one that is not found is taken to jump anywhere
	}
	return z
}

// jumps yields what the clocks read just before and just after each change between two instants.
func (z zone) jumps(from, to time.Time) iter.Seq2[time.Time, time.Time] {
	return func(yield func(before, after time.Time) bool) {
		for at := from.In(z.rules); ; {
			_, next := at.ZoneBounds()
			if next.IsZero() || next.After(to) {
				return
			}
			if !next.After(at) {
				next = at.Add(day)
			}
			_, was := at.Zone()
			_, is := next.Zone()
			if was != is && !yield(next.UTC().Add(time.Duration(was)*time.Second), next.UTC().Add(time.Duration(is)*time.Second)) {
				return
			}
			at = next
		}
	}
}

// jumpsNear reports whether the clocks may skip or repeat any time within a margin of this one.
func (z zone) jumpsNear(wall time.Time, margin time.Duration) bool {
	if z.rules == nil {
		return true
	}
	for a, b := range z.jumps(wall.Add(-3*day), wall.Add(3*day)) {
		if a.After(b) {
			a, b = b, a
		}
		if !wall.Before(a.Add(-margin)) && !wall.After(b.Add(margin)) {
			return true
		}
	}
	return false
}

// No zone changed its clocks before the first of these, and after the last each repeats one rule every year.
var (
	firstYear = time.Date(1800, 1, 1, 0, 0, 0, 0, time.UTC)
	lastYear  = time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)
)

// repeatsMidnight reports whether some day may start twice, as in Havana.
func (z zone) repeatsMidnight() bool {
	if z.rules == nil {
		return true
	}
	for before, after := range z.jumps(firstYear, lastYear) {
		if midnight := before.Add(-time.Second).Truncate(day); after.Before(before) && !midnight.Before(after) {
			return true
		}
	}
	return false
}

// isSteady reports whether every day has 24 hours.
func (z zone) isSteady() bool {
	if z.rules == nil {
		return false
	}
	for range z.jumps(firstYear, lastYear) {
		return false
	}
	return true
}
