package parse

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

const yugabyteWarning = "This plan is from YugabyteDB, and hotleaf's advice is made for PostgreSQL. A storage filter is shown as a Filter. " +
	"Advice on buffers and VACUUM does not apply. To use an index for a range or an order, write ASC after the first column in CREATE INDEX."

// adaptFork brings the plan of a server that is built on PostgreSQL as near to PostgreSQL's form as it can.
// It returns a warning, or none for a plan that shows no sign of such a server.
func adaptFork(root *plan.Node, summary plan.Fields) (warnings []string) {
	isYugabyte := slices.ContainsFunc(summary, func(f plan.Field) bool { return isYugabyteField(f) || f.Key == "Peak Memory Usage" })
	var unknown []string
	var visit func(*plan.Node)
	visit = func(n *plan.Node) {
		isYugabyte = isYugabyte || strings.HasPrefix(n.Type, "YB ") || slices.ContainsFunc(n.Fields, isYugabyteField)
		if !isKnownType(n) && !slices.Contains(unknown, n.Type) && len(unknown) < mostNamedTypes {
			unknown = append(unknown, n.Type)
		}
		for _, child := range n.Children {
			visit(child)
		}
	}
	visit(root)
	switch {
	case isYugabyte:
		mergeStorageFilters(root, false)
		return []string{yugabyteWarning}
	case unknown != nil:
		return []string{"This plan may be from a fork of PostgreSQL, or from a version that hotleaf does not know, so check the advice before you use it. " +
			"It has nodes of an unknown type: " + units.List(unknown, mostNamedTypes) + "."}
	}
	return nil
}

const mostNamedTypes = 3

func isKnownType(n *plan.Node) bool {
	_, isTitle := nodeKinds[n.Type]
	return isTitle || n.Type == "ModifyTable" || n.Type == "SetOp" || isCitusStep(n)
}

// isYugabyteField knows "Storage Filter" and counters such as "Storage Table Read Requests". PostgreSQL has only a plain "Storage".
func isYugabyteField(f plan.Field) bool {
	return strings.HasPrefix(f.Key, "Storage ") || isStorageFilter(f)
}

// isStorageFilter reports whether YugabyteDB's storage layer applies the condition. Older releases call it remote.
func isStorageFilter(f plan.Field) bool {
	switch f.Key {
	case "Storage Filter", "Storage Index Filter", "Remote Filter", "Remote Index Filter":
		return true
	}
	return false
}

// mergeStorageFilters makes each scan's storage filters a part of its Filter, and counts the rows that they removed.
// limited is set where a Limit may stop the node early. The storage layer then reads rows ahead, which no filter has removed.
func mergeStorageFilters(n *plan.Node, limited bool) {
	readsAllInput := n.Type == "Sort" || n.Type == "Hash" || n.Type == "Aggregate" && n.Fields.Text("Strategy") != "Sorted"
	for _, child := range n.Children {
		mergeStorageFilters(child, n.Type == "Limit" || limited && !readsAllInput)
	}
	if !slices.ContainsFunc(n.Fields, isStorageFilter) {
		return
	}
	var conditions []string
	var others plan.Fields
	for _, f := range n.Fields {
		if isStorageFilter(f) || f.Key == "Filter" {
			conditions = append(conditions, f.Value)
		} else {
			others = append(others, f)
		}
	}
	filter := strings.Join(conditions, " AND ")
	if len(conditions) > 1 {
		filter = "(" + filter + ")"
	}
	merged := pairsToFields("Filter", filter)
	// These counts are averages over the loops, as the node's rows are. A scan that aggregates in storage returns counts in place of rows.
	scanned := max(others.Number("Storage Table Rows Scanned").Value, others.Number("Storage Index Rows Scanned").Value)
	returnsItsRows := n.Actual.Known && others.Text("Partial Aggregate") != "true"
	if returnsItsRows && !limited && scanned > n.Actual.Rows {
		const removed = "Rows Removed by Filter"
		others = slices.DeleteFunc(others, func(f plan.Field) bool { return f.Key == removed })
		merged = append(merged, plan.Field{Key: removed, Value: strconv.FormatFloat(scanned-n.Actual.Rows, 'f', 0, 64)})
	}
	n.Fields = append(merged, others...)
}
