package check

import (
	"fmt"
	"maps"
	"slices"

	"example.com/hotleaf/plan/cause"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/workload"
)

// The verdicts.
const (
	Failed   = "failed"
	TimedOut = "timeout"
	Worse    = "worse"
	Empty    = "empty" // it ran, and met no data
	New      = "new"
	Changed  = "changed" // its plan or its rows have, at no great cost
	Better   = "better"
	Same     = "same"
	Skipped  = "skipped" // it writes, and the role may not

	// Without a baseline.
	Wasteful = "finding"
	Planned  = "planned"
	Healthy  = "ok"
)

var verdicts = []string{Failed, TimedOut, Worse, New, Changed, Better, Wasteful, Empty, Planned, Skipped, Healthy, Same}

// A Row is one query with its verdict.
type Row struct {
	*workload.Outcome
	Verdict string

	was, now *entry
	changes  []string // that make it Worse, Better or Changed
	reasons  []string // for which it fails the check
}

// Fails reports whether the query fails the check.
func (row *Row) Fails() bool { return len(row.reasons) > 0 }

func (r *Report) judge(o *workload.Outcome) *Row {
	row := &Row{Outcome: o, was: r.recordedAs(o.Name)}
	if r.options.Baseline != nil && o.Run != nil {
		row.now = entryOf(o)
	}
	switch {
	case o.TimedOut():
		row.Verdict = TimedOut
	case o.Barred && row.was == nil:
		row.Verdict = Skipped
	case o.Err != nil:
		row.Verdict = Failed
	case row.was != nil:
		row.compare()
	case r.options.Baseline != nil:
		row.Verdict = New
	case len(row.Findings()) > 0:
		row.Verdict = Wasteful
	case o.Empty():
		row.Verdict = Empty
	case !o.Measured():
		row.Verdict = Planned
	default:
		row.Verdict = Healthy
	}
	return row
}

func (row *Row) compare() {
	was, now := row.was, row.now
	if was.ranInFormat1() && now.Buffers != nil {
		alike := *now
		alike.Buffers = new(*now.Buffers - now.Access[triggerAccess])
		now = &alike
	}
	var worse, better []string
	bothEstimated := was.Buffers == nil && now.Buffers == nil
	switch {
	case bothEstimated && was.Plan != now.Plan && workload.Grew(was.Cost, now.Cost):
		worse = append(worse, fmt.Sprintf("Its plan changed, and the estimated cost rose from %s to %s", units.Count(was.Cost), units.Count(now.Cost)))
	case was.Buffers == nil:
	case now.Buffers == nil && row.Unrun != nil:
		worse = append(worse, "It was not run, so its buffers cannot be compared")
	case now.Buffers == nil:
	case workload.Grew(*was.Buffers, *now.Buffers):
		worse = append(worse, fmt.Sprintf("Buffers rose from %s to %s", units.Count(*was.Buffers), units.Count(*now.Buffers)))
	case workload.Grew(*now.Buffers, *was.Buffers):
		better = append(better, fmt.Sprintf("Buffers fell from %s to %s", units.Count(*was.Buffers), units.Count(*now.Buffers)))
	}
	// Findings are compared only between two runs or two estimates, since each kind has findings that the other cannot have.
	if (was.Buffers == nil) == (now.Buffers == nil) {
		worse = slices.Concat(worse, sentencesForNew("It has a new finding: %s", now.Findings, was.Findings), sentencesForNew("%s is now hot", now.Hot, was.Hot))
		better = slices.Concat(better, sentencesForNew("The finding %s is gone", was.Findings, now.Findings), sentencesForNew("%s is no longer hot", was.Hot, now.Hot))
	} else if worse == nil && now.Buffers == nil {
		worse = append(worse, "Its buffers cannot be compared with the baseline, because --no-analyze does not measure them")
	}
	// Format 1 kept no rows, so there a fall in buffers is the only sign that the query used to find some.
	rowsAreKnown := was.Rows != nil || better != nil
	foundRowsBefore := was.Buffers != nil && !was.Empty && rowsAreKnown
	rowsFell := was.Rows != nil && now.Rows != nil && workload.Grew(*now.Rows, *was.Rows)
	switch {
	case worse != nil:
		row.Verdict, row.changes = Worse, worse
	case row.Empty() && foundRowsBefore:
		row.Verdict, row.changes = Worse, []string{"It no longer finds a row, so its buffers cannot be compared"}
	case row.Empty():
		row.Verdict = Empty
	case was.Empty && row.Found():
		row.Verdict, row.changes = Changed, []string{"It finds rows now, but found none when the baseline was recorded"}
	case better != nil && rowsFell:
		row.Verdict, row.changes = Changed, []string{"It reads fewer buffers, but it also finds fewer rows"}
	case better != nil:
		row.Verdict, row.changes = Better, better
	case was.Plan != now.Plan:
		row.Verdict, row.changes = Changed, []string{"Its plan changed"}
	default:
		row.Verdict = Same
	}
}

func (row *Row) compareKeys() {
	if row.was == nil {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(row.was.Keys)) {
		if indexed, exists := row.now.Keys[key]; exists && indexed < row.was.Keys[key] {
			if row.Verdict != Worse {
				row.Verdict, row.changes = Worse, nil
			}
			row.changes = append(row.changes, "The foreign key on "+key+" has lost its index. Deleting a referenced row needs that index")
		}
	}
}

// sentencesForNew makes a sentence for each of the names that is not among the others.
func sentencesForNew(format string, names, others []string) (sentences []string) {
	for _, name := range names {
		if !slices.Contains(others, name) {
			sentences = append(sentences, fmt.Sprintf(format, name))
		}
	}
	return sentences
}

// causes lists what has changed since the baseline was recorded.
func (row *Row) causes() cause.Changes {
	if row.was == nil || row.now == nil || row.was.State == nil {
		return nil
	}
	before, after := *row.was.State, *row.now.State
	before.Params, after.Params = row.was.Params, row.Run.Params
	return cause.Between(before, after, row.was.Plan != row.now.Plan)
}

// otherChanges names what, apart from the database, has changed since the baseline was recorded.
func (row *Row) otherChanges() (lines []string) {
	if row.was == nil || row.now == nil {
		return nil
	}
	if row.was.Digest != row.now.Digest {
		lines = append(lines, "Its SQL has changed since the baseline.")
	}
	if valuesDiffer(row.was.Values, row.Values) || valuesDiffer(row.was.Params, row.Values) {
		lines = append(lines, "Its parameters have other values than in the baseline.")
	}
	if was, now := row.was.Rows, row.now.Rows; was != nil && now != nil && *was != *now {
		lines = append(lines, "It now returns "+units.Plural(*now, "row")+". In the baseline, it returned "+units.Count(*was)+".")
	}
	return lines
}

func valuesDiffer(recorded, used map[string]string) bool {
	for name, value := range recorded {
		if used[name] != value {
			return true
		}
	}
	return false
}

// conclude masks the row if it must, and then says why it fails, if it does.
func (row *Row) conclude(o Options) {
	if o.Redact {
		row.Redact()
	}
	switch {
	case row.Verdict == Skipped:
		return
	case row.Err != nil:
		row.reasons = []string{workload.Brief(row.Err)}
		return
	case row.Verdict == Worse && !o.Update:
		row.reasons = slices.Clone(row.changes)
	}
	if o.FailsOn != nil {
		row.reasons = append(row.reasons, o.FailsOn(row)...)
	}
}

func (row *Row) rank() int {
	at := slices.Index(verdicts, row.Verdict)
	if !row.Fails() {
		at += len(verdicts)
	}
	return at
}

// weight is the buffers that all of a query's calls take. For a query that got worse, it is the buffers that they have gained.
func (row *Row) weight() float64 {
	blocks := row.Blocks().Value
	if !row.Measured() {
		blocks = row.Cost() // a unit of cost is about one page read
	} else if row.Verdict == Worse && row.was.Buffers != nil {
		blocks -= float64(*row.was.Buffers)
	}
	return blocks * row.Calls
}
