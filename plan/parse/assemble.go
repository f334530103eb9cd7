package parse

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// assemble makes a plan from a document's tree and its other fields. Without a tree, the
// fields may be a node that was copied out of a larger plan. If not, there is no plan: nil.
func assemble(root *plan.Node, fields plan.Fields) (*plan.Plan, error) {
	var check checker
	if root == nil {
		if _, isNode := fields.Get("Node Type"); !isNode {
			return nil, nil
		}
		var err error
		if root, err = nodeFromFields(fields, 1); err != nil {
			return nil, err
		}
		fields = nil
		check.fragment = true
	}
	if err := check.walk(root); err != nil {
		return nil, err
	}
	return plan.New(root, fields, check.warnings(root)), nil
}

func nodeFromFields(fields plan.Fields, depth int) (*plan.Node, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	n := &plan.Node{}
	for _, field := range fields {
		if field.Key != "Plans" {
			n.Set(field)
			continue
		}
		for _, item := range field.Items {
			child, err := nodeFromFields(item.Items, depth+1)
			if err != nil {
				return nil, err
			}
			n.Children = append(n.Children, child)
		}
	}
	return n, nil
}

// A checker notices what is missing from a tree.
type checker struct {
	fragment  bool
	childless []string
}

// needsOneInput lists the nodes that only ever pass on, or work through, another's rows.
var needsOneInput = []string{
	"Aggregate", "Bitmap Heap Scan", "BitmapAnd", "BitmapOr", "Gather", "Gather Merge", "Group", "Hash",
	"Incremental Sort", "Limit", "LockRows", "Materialize", "Memoize", "ModifyTable", "ProjectSet",
	"Recursive Union", "SetOp", "Sort", "Subquery Scan", "Unique", "WindowAgg",
}

func (c *checker) walk(n *plan.Node) error {
	if n.Type == "" {
		return &Error{Problem: `a node has no "Node Type", so this is not a plan as PostgreSQL prints it`}
	}
	if inputs := len(n.Inputs()); inputs < 2 && n.IsJoin() || inputs == 0 && slices.Contains(needsOneInput, n.Type) {
		c.childless = append(c.childless, n.Title())
	}
	for _, child := range n.Children {
		if err := c.walk(child); err != nil {
			return err
		}
	}
	return nil
}

func (c *checker) warnings(root *plan.Node) []string {
	var warnings []string
	if c.fragment || root.Relationship != "" || root.Actual.Known && root.Actual.Loops != 1 {
		warnings = append(warnings, "This is a fragment of a larger plan, so shares are of the fragment alone.")
	}
	if len(c.childless) > 0 {
		warnings = append(warnings, fmt.Sprintf(
			"Child nodes are missing below %s, so their work counts as the parent's. The plan was probably cut off.",
			units.List(c.childless, 3)))
	}
	return warnings
}
