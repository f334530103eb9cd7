package parse

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// plansIn finds the plans in a document that was read as a tree of fields.
func plansIn(fields plan.Fields) ([]*plan.Plan, error) {
	var plans []*plan.Plan
	for _, document := range documentsIn(fields) {
		root, rest, err := splitDocument(document, 1)
		if err != nil {
			return nil, err
		}
		p, err := assemble(root, rest)
		if err != nil {
			return nil, err
		}
		if p != nil {
			plans = append(plans, p)
		}
	}
	return plans, nil
}

// documentsIn unwraps the lists around the groups that fields holds.
func documentsIn(fields plan.Fields) []plan.Fields {
	if slices.ContainsFunc(fields, func(f plan.Field) bool { return f.Key != "" }) {
		return []plan.Fields{fields}
	}
	var documents []plan.Fields
	for _, item := range fields {
		documents = append(documents, documentsIn(item.Items)...)
	}
	return documents
}

// splitDocument separates a document's tree, if it has one, from its other fields.
func splitDocument(document plan.Fields, depth int) (*plan.Node, plan.Fields, error) {
	i := slices.IndexFunc(document, func(f plan.Field) bool { return f.Key == "Plan" })
	if i < 0 {
		return nil, document, nil
	}
	root, err := nodeFromFields(document[i].Items, depth)
	return root, slices.Concat(document[:i], document[i+1:]), err
}

// assemble makes a plan from a document's tree and its other fields. Without a tree, the
// fields may be a node that was copied out of a larger plan. If not, there is no plan: nil.
func assemble(root *plan.Node, fields plan.Fields) (*plan.Plan, error) {
	if root != nil {
		return new(checker).finish(root, fields)
	}
	if _, isNode := fields.Get("Node Type"); !isNode {
		return nil, nil
	}
	root, err := nodeFromFields(fields, 1)
	if err != nil {
		return nil, err
	}
	return (&checker{fragment: true}).finish(root, nil)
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
		if field.Items == nil {
			return nil, &Error{Problem: `"Plans" is not a list of nodes, so this is not a plan as PostgreSQL prints it`}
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

// A checker brings a tree from any format into one form, and notices what is missing from it.
type checker struct {
	fragment  bool
	flattened bool // the indentation is known to be lost, which explains any gap
	damaged   bool // a warning tells of figures that are lost
	warnings  []string
}

func (c *checker) finish(root *plan.Node, fields plan.Fields) (*plan.Plan, error) {
	if err := c.walk(root, 1); err != nil {
		return nil, err
	}
	if _, second := fields.Get("Plan"); second {
		c.warnings = append(c.warnings, `The input has a second "Plan". hotleaf keeps it as a field, but does not count its work.`)
		c.damaged = true
	}
	ranAsAChild := root.Relationship != "" || root.Actual.Known && root.Actual.Loops != 1
	if c.fragment || ranAsAChild {
		c.warnings = append(c.warnings, "This is a fragment of a larger plan, so percentages refer only to this fragment.")
		c.damaged = true
	}
	// Without its indentation, a node's field may have ended up in the summary.
	if !c.flattened {
		c.warnings = append(c.warnings, adaptFork(root, fields)...)
	}
	for i, f := range fields {
		if plan.IsAdvice(f.Key) {
			fields[i].Value = strings.TrimSpace(f.Value) // the structured formats may end it with a line break
		}
	}
	p := plan.New(root, mergeLists(fields, "Triggers"), c.warnings)
	p.Incomplete = c.damaged || c.flattened
	if warning := survey(p).warning(); warning != "" && !c.flattened {
		markIncomplete(p, warning)
	}
	return p, nil
}

// markIncomplete puts the warning first, since it may explain the others.
func markIncomplete(p *plan.Plan, warning string) {
	p.Incomplete = true
	p.Warnings = slices.Insert(p.Warnings, 0, warning)
}

func (c *checker) walk(n *plan.Node, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	if n.Type == "" {
		return &Error{Problem: `a node has no "Node Type", so this is not a plan as PostgreSQL prints it. ` + cutOff}
	}
	if err := liftCitusPlans(n, depth); err != nil {
		return err
	}
	n.Fields = mergeWorkers(mergeLists(n.Fields, "Target Tables"))
	if n.Type == "Aggregate" {
		n.Fields = gatherGroupingSets(n.Fields)
	}
	inputs := n.Inputs()
	for i, input := range inputs {
		// Before PostgreSQL 14 a write's only input is a Member, which the text form cannot tell.
		if input.Relationship == "" || n.Type == "ModifyTable" {
			input.Relationship = relationship(n, i, len(inputs))
		}
	}
	for _, child := range n.Children {
		if err := c.walk(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// relationship infers what the text form leaves out: the role of a parent's i-th input.
func relationship(parent *plan.Node, i, inputs int) string {
	switch {
	case parent.IsAppend(), parent.Type == "BitmapAnd", parent.Type == "BitmapOr",
		inputs > 1 && (parent.Type == "ModifyTable" || parent.Type == "Custom Scan"):
		return "Member"
	case parent.Type == "Subquery Scan":
		return "Subquery"
	case i == 0:
		return "Outer"
	default:
		return "Inner"
	}
}
