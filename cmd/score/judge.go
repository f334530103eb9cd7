package main

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// An outcome is the result of one case. docs/reference/fix-rate.md describes each.
type outcome string

const (
	fixed      outcome = "cured"
	steered    outcome = "steered"
	weak       outcome = "weak"
	wordsOnly  outcome = "words only"
	silent     outcome = "silent"
	quiet      outcome = "quiet"
	safe       outcome = "safe"
	falseAlarm outcome = "false alarm"
	harmful    outcome = "harmful"
	failed     outcome = "error"
)

const (
	// A fix must reach this share of the reference's gain, on a log scale: 32x where the reference gains 100x.
	neededGain = 0.75
	// A fix does harm when the buffers rise by half. The margin keeps a tiny query's few buffers from counting.
	harmFactor, harmMargin = 1.5, 10
)

var (
	endsInOrderBy = regexp.MustCompile(`(?i)order by[^()]*$`)
	// Forcing a plan shows the cause, but few people would deploy it.
	plannerSetting = regexp.MustCompile(`(?i)\bSET\s+(LOCAL\s+)?(enable_\w+|\w+_cost)\b`)
)

type verdict struct {
	outcome  outcome
	evidence string
}

func judge(db *database, c testCase, a advice) (verdict, error) {
	findings := strings.Join(a.findings, ", ")
	a.Query = withoutSemicolon(a.Query)
	said := cmp.Or(findings, a.SQL, a.Query)
	switch {
	case c.kind == healthy && said == "":
		return verdict{outcome: quiet}, nil
	case c.kind == healthy:
		return verdict{falseAlarm, oneLine(said)}, nil
	case a.fix != fix{}:
		return measure(db, c, a.fix)
	case c.kind == trap:
		return verdict{outcome: safe}, nil
	case findings != "":
		return verdict{wordsOnly, findings}, nil
	}
	return verdict{outcome: silent}, nil
}

// measure applies a fix to a copy of the database, and compares the query's buffers and rows.
func measure(db *database, c testCase, f fix) (verdict, error) {
	target := sourceDatabase
	if f.SQL != "" {
		target = copyDatabase
		if err := db.resetCopy(); err != nil {
			return verdict{}, err
		}
	}
	before, err := db.buffers(sourceDatabase, "", c.query)
	if err != nil {
		return verdict{}, err
	}
	after, err := db.buffers(target, f.SQL, cmp.Or(f.Query, c.query))
	if err != nil {
		return verdict{}, err
	}
	evidence := fmt.Sprintf("%d -> %d, reference %d: %.110s", before, after, c.referenceAfter, oneLine(f.SQL+" "+f.Query))
	if f.Query != "" {
		same, err := sameRows(db, target, c.query, f.Query)
		if err != nil {
			return verdict{}, err
		}
		if !same {
			return verdict{harmful, "other rows; " + evidence}, nil
		}
	}
	switch {
	case float64(after) > harmFactor*float64(before)+harmMargin:
		return verdict{harmful, evidence}, nil
	case c.kind == trap:
		return verdict{safe, evidence}, nil
	case gain(before, after) < neededGain*gain(c.referenceBefore, c.referenceAfter):
		return verdict{weak, evidence}, nil
	case plannerSetting.MatchString(f.SQL):
		return verdict{steered, evidence}, nil
	}
	return verdict{fixed, evidence}, nil
}

func gain(before, after int) float64 { return math.Log(float64(before) / float64(after)) }

// sameRows compares the rows of a query and its rewrite. Their order counts if the query asks for one.
func sameRows(db *database, name, query, rewrite string) (bool, error) {
	var rows [2][]string
	for i, sql := range []string{query, rewrite} {
		out, err := db.psql(name, sql)
		if err != nil {
			return false, err
		}
		rows[i] = slices.Collect(strings.Lines(out))
		// Rows that come in the right order without ORDER BY do so by luck.
		if !endsInOrderBy.MatchString(query) || !endsInOrderBy.MatchString(sql) {
			slices.Sort(rows[i])
		}
	}
	return slices.Equal(rows[0], rows[1]), nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
