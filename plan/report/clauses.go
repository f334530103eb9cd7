package report

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/internal/flow"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/units"
)

// A Clause is one thing that a node does, or that is wrong with it.
type Clause struct {
	Word    string // such as "using" or "filter"
	Text    string // the index, the condition or the keys
	Outcome string // such as "removes 1,200"; it may be ""
	Alert   bool   // it is something wrong
}

func (c Clause) String() string {
	return strings.TrimSuffix(strings.TrimSpace(c.Word+" "+c.Text)+", "+c.Outcome, ", ")
}

// conditions has the fields that say what a node looks for, in the order in which it applies them.
var conditions = []struct{ key, word, removed string }{
	{key: "Index Cond", word: "search", removed: "Rows Removed by Index Recheck"},
	{key: "Recheck Cond", word: "search", removed: "Rows Removed by Index Recheck"},
	{key: "TID Cond", word: "search"},
	{key: "Order By", word: "by"},
	{key: "Hash Cond", word: "on"},
	{key: "Merge Cond", word: "on"},
	{key: "Join Filter", word: "join filter", removed: "Rows Removed by Join Filter"},
	{key: "Sort Key", word: "by"},
	{key: "Group Key", word: "by"},
	{key: "Cache Key", word: "cache key"},
	{key: "One-Time Filter", word: "only if"},
	{key: "Run Condition", word: "while"},
	{key: "Filter", word: "filter", removed: "Rows Removed by Filter"},
	{key: "Conflict Filter", word: "conflict filter", removed: "Rows Removed by Conflict Filter"},
	{key: "Remote SQL", word: "sends"},
}

// longestClause spares the work on a list of constants that no screen could show.
const longestClause = 600

// Clauses says what is wrong with a node, and then what it does. A bitmap scan that is folded speaks for its indexes too.
func Clauses(a *analysis.Analysis, n *plan.Node, folded bool) []Clause {
	if n.Type == plan.StatementType {
		return insideClauses(a.Plan, n)
	}
	// An estimate that is too high seldom does harm, so it must not push the conditions out of sight.
	if outline.MissOf(n).Low {
		return slices.Concat(startOfMiss(n), alerts(n), actions(a, n, folded), insideClauses(a.Plan, n))
	}
	return slices.Concat(alerts(n), actions(a, n, folded), insideClauses(a.Plan, n), startOfMiss(n))
}

func actions(a *analysis.Analysis, n *plan.Node, folded bool) (clauses []Clause) {
	isIndexScan := n.Index != "" && n.Relation != ""
	if isIndexScan || folded && n.Type == "Bitmap Heap Scan" {
		var names []string
		for _, index := range n.Indexes() {
			names = append(names, indexName(a, n, index))
		}
		clauses = append(clauses, Clause{Word: "using", Text: units.List(slices.Compact(names), 3)})
	}
	for _, c := range conditions {
		field, ok := n.Fields.Get(c.key)
		if !ok {
			continue
		}
		clause := Clause{Word: c.word, Text: briefly(a, field.String(), n)}
		if removed := n.Fields.Number(c.removed).Value * n.Actual.Loops; removed > 0 {
			clause.Outcome = "removes " + doc.Rows(plan.Known(removed), (n.Actual.Loops-1)/2, units.Count[float64]).Text
		}
		if c.key == "Recheck Cond" && !folded {
			if clause.Outcome == "" {
				continue // the index scan below has it
			}
			clause.Word = "recheck"
		}
		if hits, misses := n.Fields.Number("Cache Hits").Value, n.Fields.Number("Cache Misses").Value; c.key == "Cache Key" && hits+misses > 0 {
			clause.Outcome = "hits " + units.Percent(hits/(hits+misses))
		}
		clauses = append(clauses, clause)
	}
	if pruned := n.Fields.Number("Subplans Removed").Value; pruned > 0 {
		clauses = append(clauses, Clause{Word: "pruned", Text: units.Plural(pruned, "partition") + " at start-up"})
	}
	if launched := n.Fields.Text("Workers Launched"); launched != "" {
		clauses = append(clauses, Clause{Word: "workers", Text: launched + " of " + n.Fields.Text("Workers Planned")})
	}
	return clauses
}

func startOfMiss(n *plan.Node) []Clause {
	if !outline.MissOf(n).Starts {
		return nil
	}
	text := "starts here: expected " + units.Plural(n.Estimate.Rows, "row") + ", got " + units.Decimal(n.Actual.Rows)
	if n.Actual.Loops > 1 {
		text += " in each loop"
	}
	return []Clause{{Word: "misestimate", Text: text, Alert: true}}
}

func alerts(n *plan.Node) (clauses []Clause) {
	if spill := spillOf(n); spill != "" {
		clauses = append(clauses, Clause{Word: "spills", Text: spill, Alert: true})
	}
	if isDisabled(n) {
		clauses = append(clauses, Clause{Word: "disabled", Text: disabledNote, Alert: true})
	}
	return clauses
}

// spillOf says how a node outgrew its memory, or returns "".
func spillOf(n *plan.Node) string {
	onDisk := func(fields plan.Fields) (kB float64) {
		if fields.Text("Sort Space Type") == "Disk" {
			kB = fields.Number("Sort Space Used").Value
		}
		if fields.Text("Storage") == "Disk" {
			kB = fields.Number("Maximum Storage").Value
		}
		for _, groups := range [...]string{"Full-sort Groups", "Pre-sorted Groups"} {
			kB += fields.Items(groups).Items("Sort Space Disk").Number("Peak Sort Space Used").Value
		}
		return kB + fields.Number("Disk Usage").Value
	}
	kB := onDisk(n.Fields)
	for _, worker := range n.Fields.Items("Workers") {
		kB += onDisk(worker.Items)
	}
	batches, written := n.Fields.Number("Hash Batches").Value, n.Self.Buffers[plan.TempWritten]
	switch {
	case kB > 0:
		return units.Bytes(int64(min(kB, 1<<50))<<10) + " to disk"
	case batches > 1:
		return "to disk, in " + units.Count(batches) + " batches"
	case written > 0:
		return units.Plural(written, "block") + " to disk"
	default:
		return ""
	}
}

const disabledNote = "by a setting, but the planner had no other way to run the query"

// isDisabled knows PostgreSQL 18's mark, and the cost that earlier versions add in its place.
func isDisabled(n *plan.Node) bool { return n.Fields.Text("Disabled") == "true" || flow.IsPenalized(n) }

// indexName returns, for a partition's index, the name that its table's has, or else its own without the partition's.
func indexName(a *analysis.Analysis, n *plan.Node, index string) string {
	scan := n.TableScan()
	if a.Partitions.LeafOf(scan) == nil {
		return index
	}
	if known := a.Catalog[catalog.NameOf(scan)].Index(index); known != nil {
		return cmp.Or(known.Root, index)
	}
	if rest, ok := strings.CutPrefix(index, scan.Relation+"_"); ok {
		return "…" + rest
	}
	return index
}

// qualifier matches an alias with its dot, and quoted text so as to pass over it.
var qualifier = lazyregexp.New(`'(?:[^']|'')*'|"[^"]*"|[\pL\d_]+\.`)

// briefly shortens a condition. It drops the outer brackets, and the node's own alias if that is long or was made up for a partition.
func briefly(a *analysis.Analysis, condition string, n *plan.Node) string {
	const shortAlias = 6
	condition = units.Clip(condition, longestClause)
	scan := n.TableScan()
	if len(scan.Alias) > shortAlias || a.Partitions.LeafOf(scan) != nil {
		condition = qualifier().ReplaceAllStringFunc(condition, func(found string) string {
			if found == scan.Alias+"." {
				return ""
			}
			return found
		})
	}
	depth, quoted := 0, false
	for i, c := range condition {
		switch {
		case c == '\'':
			quoted = !quoted
		case c == '(' && !quoted:
			depth++
		case c == ')' && !quoted:
			depth--
		}
		if depth == 0 && i > 0 && i == len(condition)-1 {
			return condition[1:i]
		}
		if depth == 0 {
			break
		}
	}
	return condition
}
