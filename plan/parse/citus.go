package parse

import (
	"slices"

	"example.com/hotleaf/plan"
)

// The steps that Citus adds. Its text form prints them as nodes without figures.
const (
	citusTask    = "Task"
	citusSubplan = "Distributed Subplan"
	citusJob     = "MapMergeJob"
)

// citusLists maps the lists of the structured formats to the step that each item is.
var citusLists = map[string]string{
	"Tasks": citusTask, "Subplans": citusSubplan, "Dependent Jobs": citusJob, "Depended Jobs": citusJob,
}

func isCitusStep(n *plan.Node) bool {
	return n.Type == citusTask || n.Type == citusSubplan || n.Type == citusJob
}

// liftCitusPlans turns the plans that Citus nests in a scan's fields into nodes below it.
func liftCitusPlans(n *plan.Node, depth int) error {
	n.Remote = n.Remote || n.Type == citusTask
	if n.Type != "Custom Scan" {
		return nil
	}
	i := slices.IndexFunc(n.Fields, func(f plan.Field) bool { return f.Key == "Distributed Query" && f.Items != nil })
	if i < 0 {
		return nil
	}
	query := n.Fields[i].Items
	n.Fields = slices.Delete(n.Fields, i, i+1)
	return addCitusFields(n, query, depth)
}

func addCitusFields(n *plan.Node, fields plan.Fields, depth int) error {
	for _, f := range fields {
		var err error
		switch step := citusLists[f.Key]; {
		case f.Items == nil:
			n.Set(f)
		case f.Key == "Job":
			err = addCitusFields(n, f.Items, depth)
		case f.Key == "Remote Plan" || f.Key == "PlannedStmt":
			err = addNestedPlans(n, f.Items, depth)
		case step != "":
			err = addCitusSteps(n, step, f.Items, depth)
		default:
			n.Set(f)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func addCitusSteps(parent *plan.Node, step string, items plan.Fields, depth int) error {
	for _, item := range items {
		n := &plan.Node{Type: step}
		parent.Children = append(parent.Children, n)
		if err := addCitusFields(n, item.Items, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// addNestedPlans puts each plan below the step, and its times among the step's fields, as the text form does.
func addNestedPlans(step *plan.Node, list plan.Fields, depth int) error {
	for _, document := range documentsIn(list) {
		root, fields, err := splitDocument(document, depth+1)
		if err != nil {
			return err
		}
		if root != nil {
			step.Children = append(step.Children, root)
		}
		step.Fields = append(step.Fields, fields...)
	}
	return nil
}
