package parse

import (
	"errors"
	"fmt"
	"io"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse/internal/serverlog"
)

var errNoPlanInLog = &Error{Problem: "this is a PostgreSQL log, but it contains no plans. To log them, add auto_explain to " +
	"session_preload_libraries, set auto_explain.log_min_duration (such as '250ms') and auto_explain.log_analyze = on, and reload"}

var errEmptyEntry = errors.New("no plan follows this log entry's first line. Its other lines were " +
	"probably filtered out, or the log is sorted newest first. Export all its lines, oldest first")

func readLog(in io.Reader, take taker) ([]*plan.Plan, error) {
	var found planList
	for entry, err := range serverlog.Entries(in, maxPlanBytes) {
		if err != nil {
			if len(found.plans) == 0 {
				return nil, err
			}
			found.plans[0].Incomplete = true
			found.plans[0].Warnings = append(found.plans[0].Warnings,
				fmt.Sprintf("The log could not be read beyond line %d: %v.", entry.Line, err))
			break
		}
		message := Entry{Text: entry.Plan, Duration: entry.Duration, LoggedAt: entry.LoggedAt}
		plans, err := readEntry(message, entry.Damage)
		if err != nil {
			found.skip(err, entry.LineOf)
			continue
		}
		if take != nil {
			take(message, plans)
		}
		if take == nil || len(found.plans) == 0 {
			found.plans = append(found.plans, plans...)
		}
	}
	return found.result(errNoPlanInLog)
}

func readEntry(entry Entry, damage error) ([]*plan.Plan, error) {
	switch {
	case errors.Is(damage, serverlog.ErrTooLarge):
		return nil, errTooLarge
	case damage != nil:
		return nil, damage
	}
	plans, err := entry.Plans()
	if errors.Is(err, errNotAPlan) {
		return nil, errEmptyEntry
	}
	return plans, err
}

// addField leaves alone what the plan says itself.
func addField(p *plan.Plan, key, value string) {
	if _, has := p.Fields.Get(key); !has && value != "" {
		p.Fields = append(p.Fields, plan.Field{Key: key, Value: value})
	}
}

// planList gathers the plans of an input with many, so that a damaged one does not lose the others.
type planList struct {
	plans   []*plan.Plan
	faults  []*Error
	skipped int
}

const maxFaultsShown = 5

// skip notes a plan that could not be read. Locate turns a line of the plan into one of the input.
func (f *planList) skip(err error, locate func(line int) int) {
	if f.skipped++; f.skipped > maxFaultsShown {
		return
	}
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		fault = &Error{Problem: err.Error()}
	}
	if line := locate(fault.Line); line != fault.Line {
		fault = &Error{Line: line, Problem: fault.Problem}
	}
	f.faults = append(f.faults, fault)
}

func (f *planList) result(ifNone error) ([]*plan.Plan, error) {
	if len(f.plans) == 0 {
		if len(f.faults) > 0 {
			return nil, f.faults[0]
		}
		return nil, ifNone
	}
	first := f.plans[0]
	first.Incomplete = first.Incomplete || f.skipped > 0
	for _, fault := range f.faults {
		first.Warnings = append(first.Warnings, fmt.Sprintf("Another plan in this input was skipped: %v.", fault))
	}
	if more := f.skipped - len(f.faults); more > 0 {
		first.Warnings = append(first.Warnings, fmt.Sprintf("Further damaged plans were skipped: %d.", more))
	}
	return f.plans, nil
}
