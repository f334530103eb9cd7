package check

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/engine"
)

// step names a node. A partition is named after its parent table and that table's index, so that adding a partition changes no name.
func step(run *engine.Run, n *plan.Node) string {
	if n.Relation == "" {
		return n.Title()
	}
	table, name := run.Catalog[catalog.NameOf(n)], n.Relation
	if table != nil {
		name = table.Root.Name
	}
	var indexes []string
	for _, index := range n.Indexes() {
		if known := table.Index(index); known != nil {
			index = known.Root
		}
		indexes = append(indexes, index)
	}
	name = n.Title() + " on " + name
	if indexes != nil {
		name += " using " + strings.Join(slices.Compact(indexes), " and ")
	}
	return name
}

// outline writes a subtree with a line for each step. The members of an Append that are alike are written once.
func outline(run *engine.Run, n *plan.Node) string {
	var out strings.Builder
	out.WriteString(step(run, n) + "\n")
	var parts []string
	counts := map[string]int{}
	for _, child := range n.Children {
		if n.Type == "Bitmap Heap Scan" && !child.IsSubplan() {
			continue
		}
		part := outline(run, child)
		if counts[part] == 0 || !n.IsAppend() {
			parts = append(parts, part)
		}
		counts[part]++
	}
	for _, part := range parts {
		if counts[part] > 1 && n.IsAppend() {
			part = strings.Replace(part, "\n", " ("+strconv.Itoa(counts[part])+" times)\n", 1)
		}
		for line := range strings.Lines(part) {
			out.WriteString("  " + line)
		}
	}
	return out.String()
}
