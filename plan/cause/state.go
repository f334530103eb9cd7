// Package cause says what changed between two runs of a query: an index, the statistics, a table's size,
// a setting, a value or the version. The history, diffs and baselines all ask it.
package cause

import (
	"cmp"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/redact"
	"example.com/hotleaf/plan/sqltext"
)

// A State is what decided a plan, beside its SQL. The members with a YAML name are part of the format of baselines.
// They hold no value from a row, and nothing that depends on the clock.
type State struct {
	Version  int               `yaml:"postgresql,omitempty"` // the major version, or 0 if it is not known
	Settings map[string]string `yaml:"settings,omitempty"`   // those that are not at their default
	Tables   map[string]*Table `yaml:"tables,omitempty"`     // a partition counts with its table

	SQL    string            `yaml:"-"`
	Params map[string]string `yaml:"-"`
}

// A Table is the part of a table that a plan reads.
type Table struct {
	Pages      int64 `yaml:"pages"`
	Rows       int64 `yaml:"rows,omitempty"` // as of the last VACUUM or ANALYZE
	Partitions int   `yaml:"partitions,omitempty"`
	// Used has the definitions of the valid indexes that the plan reads, with their constants masked.
	Used    map[string]string `yaml:"used,omitempty"`
	Unused  []string          `yaml:"unused,omitempty,flow"`
	Invalid []string          `yaml:"invalid,omitempty,flow"`
	// Misjudged is the largest factor by which the planner's rows were off for a scan. It is 0 below leastMisjudged.
	Misjudged   int64 `yaml:"misjudged,omitempty"`
	Unanalyzed  bool  `yaml:"unanalyzed,omitempty"`
	HeapFetches int64 `yaml:"heap_fetches,omitempty"`

	analyzed    time.Time
	changedRows int64
	liveRows    int64             // counted as they are written, but not on a standby
	leaves      uint32            // a checksum of the partitions' names
	definitions map[string]string // of all the indexes
	local       map[string]bool   // the indexes that belong to one partition alone
}

// leastMisjudged is the factor from which the explorer too marks an estimate.
const leastMisjudged = 10

const pageBytes = 8192

// StateOf describes a run's tables, and the settings that its plan names. The catalog may be empty.
func StateOf(p *plan.Plan, known catalog.Catalog) State {
	s := State{Settings: map[string]string{}, Tables: map[string]*Table{}}
	for _, setting := range p.Fields.Items("Settings") {
		s.Settings[setting.Key] = setting.Value
	}
	for i := range known.Tables {
		t := &known.Tables[i]
		if s.Tables[t.Root.Short()] == nil {
			s.Tables[t.Root.Short()] = &Table{Used: map[string]string{}, definitions: map[string]string{}, local: map[string]bool{}}
		}
		s.Tables[t.Root.Short()].add(t)
	}
	lookup := known.Lookup()
	for _, n := range p.Nodes {
		if t := lookup[catalog.NameOf(n)]; t != nil && n.IsScan() {
			s.Tables[t.Root.Short()].addScan(n, t)
		}
	}
	for _, t := range s.Tables {
		t.Unused = slices.DeleteFunc(slices.Sorted(maps.Keys(t.definitions)), func(name string) bool {
			return t.uses(name) || slices.Contains(t.Invalid, name)
		})
	}
	return s
}

// add counts a table, or one of its partitions.
func (t *Table) add(part *catalog.Table) {
	t.Pages += part.Bytes / pageBytes
	t.changedRows += part.ChangedRows
	t.Unanalyzed = t.Unanalyzed || part.Unanalyzed
	if !part.Partitioned {
		t.Rows += max(0, int64(part.EstimatedRows))
		t.liveRows += part.LiveRows
	}
	if part.IsPartition() {
		t.Partitions++
		t.leaves += crc32.ChecksumIEEE([]byte(part.Name.Name))
	}
	if part.LastAnalyze.After(t.analyzed) {
		t.analyzed = part.LastAnalyze
	}
	for _, index := range part.Indexes {
		name := cmp.Or(index.Root, index.Name)
		if _, seen := t.definitions[name]; !seen {
			t.definitions[name], t.local[name] = definition(index), part.IsPartition() && name == index.Name
		}
		if !index.Valid && !part.Partitioned && !slices.Contains(t.Invalid, name) {
			t.Invalid = append(t.Invalid, name)
		}
	}
}

// definition leaves out what a redacted run lacks, so that the same index reads the same in every run.
func definition(index catalog.Index) string {
	index.Keys = slices.Clone(index.Keys)
	for i := range index.Keys {
		index.Keys[i].Class, index.Keys[i].Collation = "", ""
	}
	return sqltext.Redact(index.Definition())
}

func (t *Table) addScan(n *plan.Node, part *catalog.Table) {
	for _, name := range n.Indexes() {
		if index := part.Index(name); index != nil {
			name = cmp.Or(index.Root, name)
			t.Used[name] = t.definitions[name]
		}
	}
	t.HeapFetches += int64(n.HeapFetches().Value)
	if factor := misjudged(n); factor >= leastMisjudged {
		t.Misjudged = max(t.Misjudged, int64(math.Round(factor)))
	}
}

// misjudged returns how far the planner's rows were off for a scan. Fewer rows than expected are no error where the scan may be stopped early.
func misjudged(n *plan.Node) float64 {
	if !n.Actual.Known || !n.Estimate.Known || n.NeverExecuted() {
		return 0
	}
	factor := max(1, n.Actual.Rows) / max(1, n.Estimate.Rows)
	if flow.MayStopEarly(n) {
		return factor
	}
	return max(factor, 1/factor)
}

// hadStatistics reports whether the table is known to have had some. A run of an earlier release says only when it was analyzed.
func (t *Table) hadStatistics() bool {
	fromBaseline := t.definitions == nil
	return !t.Unanalyzed && (fromBaseline || !t.analyzed.IsZero())
}

func (t *Table) uses(index string) bool {
	_, used := t.Used[index]
	return used
}

// indexes returns the names of all the table's indexes, sorted.
func (t *Table) indexes() []string {
	return slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Keys(t.Used)), t.Unused, t.Invalid)))
}

// ForBaseline returns the state as a file in a repository may hold it: without values, and with only the settings that are switches or amounts.
// It leaves out a table with very many indexes, as one with an index of its own on each partition has.
func (s State) ForBaseline() State {
	const mostIndexes = 50
	kept := State{Version: s.Version, Settings: redact.Settings(s.Settings), Tables: map[string]*Table{}}
	maps.DeleteFunc(kept.Settings, func(_, value string) bool { return strings.Contains(value, sqltext.Mask) })
	for name, t := range s.Tables {
		if len(t.definitions) <= mostIndexes {
			kept.Tables[name] = t
		}
	}
	return kept
}
