package check

import (
	"cmp"
	"maps"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/cause"
	"example.com/hotleaf/queries/samples"
	"example.com/hotleaf/queries/workload"
)

// An entry is what a baseline keeps of one query. Nothing in it depends on the clock.
type entry struct {
	File   string                 `yaml:"file,omitempty"` // set if the query's name is more than its file's
	Digest string                 `yaml:"sql"`
	Params map[string]string      `yaml:"params,omitempty"` // those that are no data, such as a LIMIT or what --param gave
	Pins   map[string]samples.Pin `yaml:"pins,omitempty"`   // for the values that hotleaf chose
	// Values is what format 1 kept, wherever it came from. It stays until the entry is recorded again.
	Values   map[string]string `yaml:"values,omitempty"`
	Rows     *int64            `yaml:"rows,omitempty"`    // nil if it was only planned, and in format 1
	Empty    bool              `yaml:"empty,omitempty"`   // it found no row, though count(*) may have returned one
	Buffers  *int64            `yaml:"buffers,omitempty"` // nil if it was only planned
	Cost     int64             `yaml:"cost,omitempty"`    // the planner's estimate, kept where there are no buffers
	Access   map[string]int64  `yaml:"access,omitempty"`  // the buffers of each way in which a table is read
	Keys     map[string]int    `yaml:"foreign_keys,omitempty"`
	Findings []string          `yaml:"findings,omitempty"`
	Hot      []string          `yaml:"hot,omitempty"`
	Plan     string            `yaml:"plan"`
	// State only explains a change, so an update keeps an entry whose State alone differs. It is nil in an entry that an earlier hotleaf recorded.
	State *cause.State `yaml:"state,omitempty"`
}

// triggerAccess is the name in Access of the buffers that triggers took.
const triggerAccess = "Triggers and foreign keys"

// ranInFormat1 reports whether the entry's buffers are from before rows and triggers were counted.
func (e *entry) ranInFormat1() bool { return e.Buffers != nil && e.Rows == nil }

func entryOf(o *workload.Outcome) *entry {
	e := &entry{Digest: o.Digest(), Empty: o.Measured() && !o.Found(), Access: map[string]int64{}}
	e.State = new(o.Run.State().ForBaseline())
	if o.File != o.Name {
		e.File = o.File
	}
	if o.Measured() {
		e.Rows, e.Buffers = new(int64(o.Rows().Value)), new(int64(o.Blocks().Value))
	} else {
		e.Cost = int64(o.Cost())
	}
	if blocks := o.Written.TriggerBlocks.Value; blocks > 0 {
		e.Access[triggerAccess] = int64(blocks)
	}
	if o.Repeats != nil {
		e.Findings = append(e.Findings, findingName(*o.Repeats))
	}
	for _, run := range o.Runs() {
		for _, f := range run.Findings {
			if !f.DependsOnLoad() {
				e.Findings = append(e.Findings, findingName(f))
			}
		}
		for _, partition := range run.Partitions.Hot {
			e.Hot = append(e.Hot, partition.Relation)
		}
		for _, n := range run.Plan.Nodes {
			if o.Measured() && n.IsScan() && !n.NeverExecuted() {
				e.Access[step(run, n)] += ownBlocks(n)
			}
		}
		e.Plan += outline(run, run.Plan.Root)
	}
	slices.Sort(e.Findings)
	slices.Sort(e.Hot)
	e.Findings, e.Hot = slices.Compact(e.Findings), slices.Compact(e.Hot)
	return e
}

func findingName(f advice.Finding) string {
	if f.Table == "" {
		return f.Rule
	}
	return f.Rule + " on " + f.Table
}

// ownBlocks counts a bitmap's index scans with the scan that they serve.
func ownBlocks(n *plan.Node) int64 {
	blocks := n.Self.Buffers.Shared()
	if n.IsBitmap() {
		for _, child := range n.Inputs() {
			blocks += ownBlocks(child)
		}
	}
	return blocks
}

// jitter is how far the buffers of one plan move from run to run, as parallel workers share the rows out.
const jitter = 0.02

// sameAs reports whether a baseline may as well keep the entry that it has.
func (e *entry) sameAs(other *entry) bool {
	was, is := *cmp.Or(other.Buffers, &other.Cost), *cmp.Or(e.Buffers, &e.Cost)
	sameQuery := e.File == other.File && e.Digest == other.Digest
	sameValues := maps.Equal(e.Values, other.Values) && maps.Equal(e.Params, other.Params) && maps.EqualFunc(e.Pins, other.Pins, samePlace)
	samePlan := e.Plan == other.Plan && maps.Equal(e.Keys, other.Keys)
	sameAdvice := slices.Equal(e.Findings, other.Findings) && slices.Equal(e.Hot, other.Hot)
	sameCost := (e.Buffers == nil) == (other.Buffers == nil) && float64(max(is-was, was-is)) <= jitter*float64(was)
	sameResult := samePlan && sameAdvice && e.sameRows(other)
	sameInput := sameQuery && sameValues
	sameEntry := sameInput && sameResult && sameCost
	return sameEntry && other.State != nil
}

func (e *entry) sameRows(other *entry) bool {
	return e.Empty == other.Empty && *cmp.Or(e.Rows, new(int64(-1))) == *cmp.Or(other.Rows, new(int64(-1)))
}

// samePlace ignores which value a pin keeps, so that a seed with random ids does not change its baseline at each update.
func samePlace(a, b samples.Pin) bool {
	bothOrNeitherKept := (a.Value == "") == (b.Value == "")
	a.Value, b.Value = "", ""
	return a == b && bothOrNeitherKept
}
