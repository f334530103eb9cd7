package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

var indexMissingRule = &Rule{
	Name: "index-missing", Topic: missingIndex,
	When: "A [hot partition](#why-a-partition-is-hot) lacks an index that the other partitions use",
	Fix:  "`CREATE INDEX` or `REINDEX`",
}

// indexCause looks for an index that the siblings search by, where this leaf only filters.
func (s leafCase) indexCause(r *review) Cause {
	theirs := s.sibling.MainScan()
	if len(theirs.Indexes()) == 0 {
		return Cause{}
	}
	unsearched := slices.DeleteFunc(searchedColumns(theirs), func(column string) bool { return slices.Contains(searchedColumns(s.scan), column) })
	sorts := len(s.scan.Indexes()) == 0 && s.scan.Parent != nil && s.scan.Parent.Type == "Sort"
	// A leaf that keeps most of what it reads is right not to use an index.
	if !sorts && (len(unsearched) == 0 || s.Rows.Value > s.read/2) {
		return Cause{}
	}
	on := "the sort key"
	if len(unsearched) > 0 {
		on = unsearched[0]
	}
	sign := fmt.Sprintf("Other partitions, such as %s, use an index on %s. This partition does not, and reads %s in each loop.",
		s.sibling.Name(), on, units.Plural(s.read/max(1, s.Loops.Value), "row"))
	wanted := s.sibling.Facts.Index(theirs.Indexes()[0])
	if s.Facts == nil || wanted == nil {
		return Cause{Name: indexMissingRule.Name, title: "an index is missing", Summary: "It likely has no index on " + on + ".", evidence: sign +
			" A missing or invalid index is the likely cause. In psql, \\d " + catalog.NameOf(s.scan).Qualified() +
			" would confirm it; if the index is there, run ANALYZE on the partition."}
	}
	var invalid *catalog.Index
	for i, index := range s.Facts.Indexes {
		if index.Definition() != wanted.Definition() {
			continue
		}
		if index.Valid {
			return s.notChosen(r, index, sign)
		}
		invalid = &s.Facts.Indexes[i]
	}
	c := Cause{Name: indexMissingRule.Name, title: "an index is missing", Summary: "It has no index on " + on + ".", Confirmed: true}
	if slices.ContainsFunc(s.Facts.Indexes, func(index catalog.Index) bool { return slices.Contains(index.KeyExpressions(), sqltext.Identifier(on)) }) {
		c.Summary = "It lacks the index on " + on + " that the other partitions have."
	}
	if invalid != nil {
		c.Summary = "Its index on " + on + " is invalid."
		c.evidence = sign + " This partition's copy of the index, " + invalid.Name + ", is invalid, probably because CREATE INDEX CONCURRENTLY failed."
		c.fix = reindex(s.Facts, invalid)
		return c
	}
	c.evidence = sign + " The catalog shows that this partition has no copy of " + wanted.Root + "."
	// A redacted definition has lost its operator classes and its constants.
	if wanted.Method != "btree" || strings.Contains(theirs.Fields.Text("Index Cond"), "~") || strings.Contains(wanted.Definition(), sqltext.Mask) {
		c.evidence += " Build the index from the definition that pg_get_indexdef returns for " + wanted.Name + "."
		return c
	}
	name := indexing.ObjectName(s.Facts.Name, searchedColumns(theirs), wanted.Definition(), "idx")
	statement, step := buildSteps(name, s.Facts.Name, false, r.mask(wanted.Definition()))
	c.fix = &Fix{Statements: []string{statement}, Script: script(step)}
	switch parent := parentIndex(r, s.Facts, wanted); {
	case parent == "":
		// The index need not be attached to a parent, so it can be tried and proposed like any other index.
		own := catalog.Index{Name: name, Table: s.Facts.Name, Keys: wanted.Keys, Include: wanted.Include, Predicate: wanted.Predicate}
		c.fix = buildAll([]catalog.Index{own.Masked(r.mask)})
	case wanted.Unique:
		// Only a unique index can be attached to a unique one, and to build it is to add a constraint.
		c.evidence += " That index is unique, and the proposed one is not. It fixes the plan, but cannot be attached to the parent table's index."
	default:
		attach := fmt.Sprintf("ALTER INDEX %s ATTACH PARTITION %s;", parent, sqltext.Qualified(s.Facts.Schema, name))
		c.fix.Script = script(step, waiting(shortWait, attach))
	}
	return c
}

// parentIndex returns the partitioned index that waits for a leaf's copy, if there is one.
func parentIndex(r *review, leaf *catalog.Table, wanted *catalog.Index) string {
	if root := r.Catalog[leaf.Root]; root != nil {
		for _, waiting := range root.Attachments {
			if waiting.Table == leaf.Parent && waiting.Root == wanted.Root {
				return waiting.Index
			}
		}
	}
	return ""
}

func (s leafCase) notChosen(r *review, index catalog.Index, sign string) Cause {
	t := s.Facts
	belief := "The planner has no row count for this partition"
	if t.EstimatedRows >= 0 {
		belief = "The planner estimates that this partition has " + units.Plural(t.EstimatedRows, "row")
	}
	return Cause{
		Name: indexNotChosenRule.Name, title: "its index is not chosen", Summary: "It has the index, but the planner does not choose it.", Confirmed: true, fix: maintain("ANALYZE", t.Name),
		evidence: fmt.Sprintf("%s But it has a valid copy of %s. %s. For each loop of this scan the planner expected %s, and got %s. %s", sign, index.Root, belief,
			units.Plural(s.scan.Estimate.Rows, "row"), units.Decimal(s.scan.Actual.Rows), changeCount(r, t)),
	}
}

// searchedColumns returns the columns that a scan's index conditions test. One that cannot be parsed tests none.
func searchedColumns(scan *plan.Node) []string {
	text := cmp.Or(scan.Fields.Text("Index Cond"), scan.Fields.Text("Recheck Cond"))
	condition, _ := sqltree.ParseExpression(text)
	var columns []string
	for e := range condition.All() {
		isOwn := e.Is(sqltree.Column) && (e.Alias == "" || e.Alias == cmp.Or(scan.Alias, scan.Relation))
		if isOwn {
			columns = lists.AppendNew(columns, e.Name)
		}
	}
	return columns
}
