package pages

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/engine"
)

// A lookup is what one start of a scan asks of its index.
type lookup struct {
	scan  *plan.Node
	index *catalog.Index
	scope scope

	conditions, filters []term
	// isSample is set if the scan makes many lookups with values that the plan does not record.
	isSample bool
	notes    []string
}

func lookupOf(run *engine.Run, scan *plan.Node) (*lookup, error) {
	reader := indexReader(scan)
	if reader == nil {
		return nil, errors.New("this scan uses no index, or combines several in a bitmap. Select a scan of one B-tree")
	}
	l := &lookup{scan: scan, index: run.Catalog[catalog.NameOf(scan)].Index(reader.Index)}
	if l.index == nil || l.index.Method != "btree" {
		return nil, fmt.Errorf("%s is not a B-tree index in the catalog, and only B-trees can be drawn", reader.Index)
	}
	// Above an Append, a partition's columns go by its table's alias.
	l.scope.own = []string{sqltext.Identifier(scan.Alias)}
	if scan.Parent != nil && scan.Parent.IsAppend() {
		l.scope.own = append(l.scope.own, sqltext.Identifier(plan.AliasStem(scan.Alias)))
	}
	for _, n := range run.Plan.Nodes {
		l.scope.others = append(l.scope.others, sqltext.Identifier(n.Alias), sqltext.Identifier(plan.AliasStem(n.Alias)))
	}
	l.conditions = l.scope.terms(reader.Fields.Text("Index Cond"))
	l.isSample = slices.ContainsFunc(l.conditions, func(t term) bool { return t.isForeign || t.isList })
	filters := l.scope.terms(scan.Fields.Text("Filter"))
	l.filters = ownOf(filters)
	if len(l.filters) < len(filters) {
		l.isSample = true
		l.notes = append(l.notes, "A part of the filter needs values from elsewhere in the plan, so the drawing ignores that part.")
	}
	return l, nil
}

func indexReader(scan *plan.Node) *plan.Node {
	if scan.Index != "" {
		return scan
	}
	inputs := scan.Inputs()
	if len(inputs) == 1 && inputs[0].Type == "Bitmap Index Scan" {
		return inputs[0]
	}
	return nil
}

func ownOf(terms []term) []term {
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.isForeign })
}

func (l *lookup) qualified(name string) string { return sqltext.Qualified(l.scan.Schema, name) }

func (l *lookup) isBackward() bool { return l.scan.Fields.Text("Scan Direction") == "Backward" }

// open returns the terms that a sampled row has to give a value: those of equality with something unknown, or with a list.
func (l *lookup) open() []term {
	return slices.DeleteFunc(slices.Clone(l.conditions), func(t term) bool { return t.operator != "=" || !t.isForeign && !t.isList })
}

// settle gives the open terms their values, and drops the other conditions that need one.
func (l *lookup) settle(values []string) {
	open := l.open()
	l.conditions = slices.DeleteFunc(l.conditions, func(t term) bool { return t.isForeign || slices.Contains(open, t) })
	for i, t := range open {
		l.conditions = append(l.conditions, term{sql: t.left + " = " + sqltext.Quote(values[i]), left: t.left, operator: "="})
	}
}

// bounds returns the conditions that decide where the scan starts and ends: those on the keys up to the first that is not fixed.
func (l *lookup) bounds() (bounds []term) {
	for _, key := range l.index.Keys {
		isFixed := false
		for _, t := range l.conditions {
			if t.tests(key.Expression) {
				bounds, isFixed = append(bounds, t), isFixed || t.operator == "="
			}
		}
		if !isFixed {
			break
		}
	}
	return bounds
}

// order is the scan's, as ORDER BY takes it.
func (l *lookup) order() string {
	var keys []string
	for _, key := range l.index.Keys {
		if l.isBackward() {
			key = key.Reversed()
		}
		keys = append(keys, key.OrderBy())
	}
	return strings.Join(keys, ", ")
}

// above returns the nearest node over the scan that does more than pass its rows on.
func above(n *plan.Node) *plan.Node {
	passesRowsOn := func(n *plan.Node) bool { return n.IsAppend() || n.Type == "Result" || n.Type == "LockRows" }
	for n = n.Parent; n != nil && passesRowsOn(n); {
		n = n.Parent
	}
	return n
}

// limitOf returns how many rows a node takes in one start, if it is a Limit. The plan has only the average.
func limitOf(n *plan.Node) int {
	switch {
	case n == nil || n.Type != "Limit":
		return math.MaxInt
	case n.Actual.Loops == 1:
		return int(n.Actual.Rows)
	default:
		return int(math.Ceil(max(n.Actual.Rows, n.Estimate.Rows)))
	}
}

// passedRows returns how many rows the plan says that this very lookup passed up, if it tells.
func (l *lookup) passedRows() (int, bool) {
	rows := l.scan.Actual.Rows
	if l.scan.IsParallelAware() {
		rows = l.scan.Rows().Value
	}
	return int(math.Round(rows)), !l.isSample && l.scan.Actual.Loops > 0
}

// wanted returns the most rows that are asked of the scan.
func (l *lookup) wanted() int {
	if rows, known := l.passedRows(); known {
		return rows
	}
	return limitOf(above(l.scan))
}

// topN returns the order and the number of the rows that a sort under a LIMIT keeps, or "" if there is none on the scan's own columns.
func (l *lookup) topN() (order string, kept int) {
	sort := above(l.scan)
	if sort == nil || sort.Type != "Sort" || limitOf(sort.Parent) == math.MaxInt {
		return "", 0
	}
	var keys []string
	for _, key := range sort.Fields.Items("Sort Key") {
		words, isForeign := l.scope.words(key.Value)
		if isForeign {
			return "", 0
		}
		keys = append(keys, join(words))
	}
	return strings.Join(keys, ", "), limitOf(sort.Parent)
}
