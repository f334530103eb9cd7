package cursor

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"example.com/hotleaf/plan/lazyregexp"
)

// Forms lists the ways to write a distribution, for help and errors.
const Forms = "a percentage such as 20, mixed, uniform:20-80, laggard, at:TIME, token:TOKEN or @FILE"

// A Distribution says where each topic's cursors stand. Its zero value is not usable.
type Distribution struct {
	text string
	// percent places the topic with this index.
	percent func(topic int, random *rand.Rand) float64
	file    *cursorFile
	at      time.Time // for cursors at a point in time
	notice  string
}

// ParseDistribution reads a --cursor value, and the file that it names, if any.
func ParseDistribution(text string) (Distribution, error) {
	text = strings.TrimSpace(text)
	d := Distribution{text: strings.ToLower(text)}
	if path, ok := strings.CutPrefix(text, "@"); ok {
		file, err := readCursorFile(path)
		return Distribution{text: text, file: file}, err
	}
	if kind, value, _ := strings.Cut(text, ":"); strings.EqualFold(kind, "at") || strings.EqualFold(kind, "token") {
		return parsePointInTime(strings.ToLower(kind), value)
	} else if relativeTime().MatchString(d.text) {
		return parsePointInTime("at", text)
	}
	if bounds, ok := strings.CutPrefix(d.text, "uniform:"); ok {
		low, high, _ := strings.Cut(bounds, "-")
		from, fromOK := parsePercent(low)
		to, toOK := parsePercent(high)
		if !fromOK || !toOK || from > to {
			return d, fmt.Errorf("%q is not a range of cursors: write two percentages, the lower first. A cursor is %s", text, Forms)
		}
		d.percent = func(_ int, random *rand.Rand) float64 { return from + (to-from)*random.Float64() }
		return d, nil
	}
	percent, isPercent := parsePercent(d.text)
	switch {
	case isPercent:
		d.text = strconv.FormatFloat(percent, 'f', -1, 64)
		d.percent = func(int, *rand.Rand) float64 { return percent }
	case d.text == "mixed":
		d.percent = func(topic int, _ *rand.Rand) float64 { return [...]float64{20, 80}[topic%2] }
	case d.text == "laggard":
		d.percent = func(topic int, _ *rand.Rand) float64 { return 95 * float64(min(topic, 1)) }
	default:
		return d, fmt.Errorf("%q is not a cursor. A cursor is %s", text, Forms)
	}
	return d, nil
}

func parsePointInTime(kind, value string) (d Distribution, err error) {
	d.text = kind + ":" + value
	if kind == "at" {
		d.at, err = parseTime(value, time.Now())
	} else {
		d.at, d.notice, err = parseToken(value, time.Now())
	}
	return d, err
}

// At returns the distribution that has every cursor at a point in time.
func At(t time.Time) Distribution { return Distribution{text: "at:" + FormatTime(t), at: t} }

// Time reports whether the cursors stand at a point in time. If so, it returns that time and any notice about it.
func (d Distribution) Time() (at time.Time, notice string, byTime bool) {
	return d.at, d.notice, d.percent == nil && d.file == nil
}

// FileContent returns a text that differs when the cursors in the distribution's file do.
func (d Distribution) FileContent() string {
	if d.file == nil {
		return ""
	}
	return fmt.Sprint(d.file.topics, d.file.clocks)
}

var commaBeforeYear = lazyregexp.New(`,\s*(\d{4}\b|\d{1,2}:\d\d)`)

// ParseDistributions reads a list of --cursor values with commas between them.
func ParseDistributions(list string) ([]Distribution, error) {
	var all []Distribution
	// A date such as "Jan 15, 2026" has a comma of its own.
	for text := range strings.SplitSeq(commaBeforeYear().ReplaceAllString(list, " $1"), ",") {
		d, err := ParseDistribution(text)
		if err != nil {
			return nil, err
		}
		all = append(all, d)
	}
	return all, nil
}

func parsePercent(text string) (float64, bool) {
	percent, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	return percent, err == nil && percent >= 0 && percent <= 100
}

// String returns the distribution as --cursor takes it.
func (d Distribution) String() string { return d.text }

// Label returns the distribution as a heading shows it.
func (d Distribution) Label() string {
	if _, isPercent := parsePercent(d.text); isPercent {
		return d.text + "%"
	}
	if !d.at.IsZero() {
		return "at " + d.at.UTC().Format("2006-01-02 15:04")
	}
	return d.text
}

// Topics returns the topics that a cursor file names, if it names any.
func (d Distribution) Topics() []string {
	if d.file == nil {
		return nil
	}
	return d.file.topics
}

// Place gives each topic its clock, for a distribution that is not at a point in time. The same seed gives the same clocks.
func (d Distribution) Place(topics []string, originators []Originator, seed uint64) Set {
	set := Set{Topics: topics, Clocks: make([]Clock, len(topics))}
	random := rand.New(rand.NewPCG(seed, 0))
	for i, topic := range topics {
		clock := Clock{}
		set.Clocks[i] = clock
		if d.file != nil {
			maps.Copy(clock, d.file.clocks[""])
			maps.Copy(clock, d.file.clocks[topic])
			continue
		}
		percent := d.percent(i, random)
		for _, o := range originators {
			clock[o.ID] = o.at(percent)
		}
	}
	return set
}
