package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/check"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/study/verify"
)

// The conditions of --fail-on, as help shows them.
const (
	failOnHot       = "hot"
	failOnFindings  = "findings"
	failOnNew       = "new"
	failOnLost      = "lost-rows"
	failOnOtherRows = "other-rows"
	failOnBuffers   = "buffers>N"
	failOnGrowth    = "buffers>+N%"
)

// A gate is the --fail-on flag, and the reasons that it has gathered to fail.
type gate struct {
	limits  map[string]float64 // by condition; 0 for one without a number
	reasons []string
}

type gateFlag struct {
	*gate
	accepted []string
}

func (g *gate) addFlag(cmd *cobra.Command, accepted ...string) {
	cmd.Flags().Var(gateFlag{g, accepted}, "fail-on", "exit with code 3 on any of: "+strings.Join(accepted, ", "))
	complete(cmd, "fail-on", accepted...)
}

func (gateFlag) String() string { return "" }
func (gateFlag) Type() string   { return "condition" }

// listComma finds a comma between conditions. One between digits belongs to a number.
var listComma = lazyregexp.New(`,\s*\pL`)

func (f gateFlag) Set(text string) error {
	if at := listComma().FindStringIndex(text); at != nil {
		return cmp.Or(f.Set(text[:at[0]]), f.Set(text[at[0]+1:]))
	}
	condition, limit := strings.ToLower(strings.ReplaceAll(text, " ", "")), 0.0
	if number, ok := strings.CutPrefix(condition, "buffers>"); ok {
		condition = failOnBuffers
		if strings.HasPrefix(number, "+") && strings.HasSuffix(number, "%") {
			condition, number = failOnGrowth, number[1:len(number)-1]
		}
		var err error
		limit, err = strconv.ParseFloat(strings.NewReplacer(",", "", "_", "", "k", "e3", "m", "e6").Replace(number), 64)
		inRange := limit >= 0 && !math.IsInf(limit, 0)
		if err != nil || !inRange || number[0] == '+' {
			condition = ""
		}
	}
	if !slices.Contains(f.accepted, condition) {
		return fmt.Errorf("this command takes %s. Quote a condition that has >, because the shell reads > as a redirection", strings.Join(f.accepted, ", "))
	}
	if f.limits == nil {
		f.limits = map[string]float64{}
	}
	if f.asked(condition) && f.limits[condition] != limit {
		warnOfRepeat("--fail-on " + condition)
	}
	f.limits[condition] = limit
	return nil
}

func (g *gate) asked(condition string) bool {
	_, ok := g.limits[condition]
	return ok
}

// fail adds a reason, after the name of what it is about if there is one.
func (g *gate) fail(name, reason string) {
	g.reasons = append(g.reasons, strings.TrimPrefix(name+": "+reason, ": "))
}

// checkWhole fails any condition on a plan of which a part is missing.
func (g *gate) checkWhole(name string, run *engine.Run) {
	if g.limits != nil && run.Plan.Incomplete {
		g.fail(name, "the plan is incomplete, so --fail-on cannot check it. "+strings.Join(run.Plan.Warnings, " "))
	}
}

// checkRun applies the conditions to one plan. If the plan lacks the figures for a condition, that is a failure too.
func (g *gate) checkRun(name string, run *engine.Run) {
	g.checkWhole(name, run)
	p := run.Plan
	switch {
	case !g.asked(failOnHot):
	case !p.Timed && !p.HasBuffers:
		g.fail(name, "hot partitions cannot be found in a plan without times or buffers")
	default:
		for _, leaf := range run.Partitions.Hot {
			g.fail(name, fmt.Sprintf("%s is hot: it does %s the work of a typical partition", leaf.Name(), units.Ratio(leaf.Factor)))
		}
	}
	if g.asked(failOnFindings) {
		for _, f := range run.Findings {
			g.fail(name, fmt.Sprintf("%s (%s)", f.Title, f.Rule))
		}
	}
	blocks, limit := p.Total.Buffers.Shared(), g.limits[failOnBuffers]
	switch {
	case !g.asked(failOnBuffers):
	case !p.HasBuffers:
		g.fail(name, "the plan has no buffer counts. Explain it with ANALYZE and BUFFERS")
	case float64(blocks) > limit:
		g.fail(name, fmt.Sprintf("%s, over the limit of %s", units.Plural(blocks, "buffer"), units.Count(limit)))
	}
}

// checkFurther is checkRun for the other plans of a statement that rules turn into several.
func (g *gate) checkFurther(name string, run *engine.Run) {
	for i, further := range run.Further {
		g.checkRun(fmt.Sprintf("%s, plan %d", name, i+2), further)
	}
}

// reasonsAgainst applies the conditions to one query of a workload.
func (g *gate) reasonsAgainst(q *check.Row) []string {
	own := gate{limits: maps.Clone(g.limits)}
	if g.asked(failOnNew) && q.Verdict == check.New {
		own.fail("", "This query is not in the baseline")
	}
	if g.asked(failOnFindings) && q.Repeats != nil {
		own.fail("", q.Repeats.Title)
	}
	// A write that is only planned has no buffers or hot partitions, so those conditions would fail every time.
	if !q.Measured() {
		delete(own.limits, failOnHot)
		delete(own.limits, failOnBuffers)
	}
	for _, run := range q.Runs() {
		own.checkRun("", run)
	}
	return own.reasons
}

// checkOutcome is checkRun for a run that may have failed, and so cannot show that a condition holds.
func (g *gate) checkOutcome(name string, run *engine.Run, err error) {
	if err == nil {
		g.checkRun(name, run)
	} else if g.limits != nil {
		g.fail(name, err.Error())
	}
}

func (g *gate) checkGrowth(before, after *engine.Run) {
	g.checkWhole(before.Where, before)
	was, is, limit := before.Plan.Total.Buffers.Shared(), after.Plan.Total.Buffers.Shared(), g.limits[failOnGrowth]
	switch {
	case !g.asked(failOnGrowth):
	case !before.Plan.HasBuffers || !after.Plan.HasBuffers:
		g.fail(after.Where, "both plans need buffer counts. Explain them with ANALYZE and BUFFERS")
	case float64(is-was)*100 > float64(was)*limit:
		g.fail(after.Where, fmt.Sprintf("buffers rose from %s to %s, which is more than %g%%", units.Count(was), units.Count(is), limit))
	}
}

func (g *gate) checkRows(name string, outcome *verify.Outcome) {
	switch {
	case !g.asked(failOnLost):
	case outcome == nil:
		g.fail(name, "it has no cursor parameters, so its rows cannot be checked")
	case outcome.Err != nil:
		g.fail(name, "its rows could not be checked: "+outcome.Err.Error())
	case len(outcome.Lost) > 0:
		g.fail(name, outcome.Fault())
	}
}

// close returns the error of printing if there is one, or else the reasons to fail.
func (g *gate) close(printing error) error {
	if printing != nil || len(g.reasons) == 0 {
		return printing
	}
	return exitError{errors.New("--fail-on: " + strings.Join(g.reasons, "\n  ")), exitCheck}
}
