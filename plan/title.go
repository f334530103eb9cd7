package plan

import (
	"cmp"
	"strings"
)

// Title returns the node's name as the text form of EXPLAIN has it, without its table.
func (n *Node) Title() string {
	title := n.Type
	switch n.Type {
	case "Aggregate":
		title = map[string]string{"Hashed": "Hash", "Sorted": "Group", "Mixed": "Mixed"}[n.Fields.Text("Strategy")] + title
		if mode := n.Fields.Text("Partial Mode"); mode != "" && mode != "Simple" {
			title = mode + " " + title
		}
	case "SetOp":
		if n.Fields.Text("Strategy") == "Hashed" {
			title = "HashSetOp"
		}
		title = strings.TrimSpace(title + " " + n.Fields.Text("Command"))
	case "ModifyTable":
		title = cmp.Or(n.Fields.Text("Operation"), title)
	case "Foreign Scan":
		if operation := n.Fields.Text("Operation"); operation != "" && operation != "Select" {
			title = "Foreign " + operation
		}
	case "Custom Scan":
		if provider := n.Fields.Text("Custom Plan Provider"); provider != "" {
			title += " (" + provider + ")"
		}
	case "Nested Loop", "Hash Join", "Merge Join":
		if kind := n.JoinType(); kind != "" && kind != "Inner" {
			title = strings.TrimSuffix(title, " Join") + " " + kind + " Join"
		}
	case "Index Scan", "Index Only Scan":
		if n.Fields.Text("Scan Direction") == "Backward" {
			title += " Backward"
		}
	}
	if n.Fields.Text("Async Capable") == "true" {
		title = "Async " + title
	}
	if n.IsParallelAware() {
		title = "Parallel " + title
	}
	return title
}

// Target returns what the node reads or writes: a table, an index, a CTE or a function.
func (n *Node) Target() string {
	if n.Relation != "" {
		return n.Relation
	}
	if n.Index != "" {
		return n.Index
	}
	for _, key := range [...]string{"CTE Name", "Function Name", "Table Function Name", "Tuplestore Name"} {
		if name := n.Fields.Text(key); name != "" {
			return name
		}
	}
	return n.Alias
}

// String names the node in a sentence.
func (n *Node) String() string {
	if target := n.Target(); target != "" {
		return n.Title() + " on " + target
	}
	return n.Title()
}
