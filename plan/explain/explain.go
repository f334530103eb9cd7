// Package explain writes a plan as EXPLAIN's text format has it, whichever format it was read from.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// Lines returns the text of a node and all below it, and for each line the node that it is about.
// From the root on, it has what stands beside the tree too, with no node.
func Lines(p *plan.Plan, from *plan.Node) (lines []string, nodes []*plan.Node) {
	w := newWriter(p)
	if from != p.Root {
		w.tree(from, 0)
		return w.lines, w.nodes
	}
	for _, key := range heading {
		if text := p.Fields.Text(key); text != "" {
			w.add(0, key+": "+text)
		}
	}
	w.tree(from, 0)
	w.node = nil
	w.fields(slices.DeleteFunc(slices.Clone(p.Fields), func(f plan.Field) bool { return slices.Contains(heading, f.Key) }), 0)
	return w.lines, w.nodes
}

// heading is what auto_explain prints above the tree.
var heading = []string{"Query Text", "Query Parameters"}

type writer struct {
	lines []string
	nodes []*plan.Node
	node  *plan.Node // that is being written

	verbose, writesSeveral bool
	// structured is set for a plan from JSON, YAML or XML, which have the zeros that the text leaves out.
	structured bool
	rowsFormat string
	quoted     map[string]string
}

func newWriter(p *plan.Plan) *writer {
	w := &writer{rowsFormat: "%.0f", quoted: map[string]string{}}
	writes := 0
	for _, n := range p.Nodes {
		if n.Type == "ModifyTable" {
			writes += 1 + len(n.Fields.Items("Target Tables"))
		}
		_, hasOutput := n.Fields.Get("Output")
		w.verbose = w.verbose || hasOutput || n.Schema != ""
		w.structured = w.structured || n.Fields.Text("Parallel Aware") == "false"
	}
	triggers := p.Fields.Items("Triggers")
	w.writesSeveral = writes > 1 || slices.ContainsFunc(triggers, func(t plan.Field) bool { return t.Items.Text("Relation") != p.Root.Relation })
	// Two loops leave no margin only if the server prints rows with decimals.
	twice := plan.Node{Actual: p.Root.Actual}
	twice.Actual.Loops = 2
	if twice.RowsMargin() == 0 {
		w.rowsFormat = "%.2f"
	}
	return w
}

// add writes a line, or several if a constant in it has line breaks.
func (w *writer) add(indent int, text string) {
	for line := range strings.SplitSeq(strings.Repeat("  ", indent)+text, "\n") {
		cells := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		for i := range cells {
			cells[i] = units.Printable(cells[i])
		}
		w.lines, w.nodes = append(w.lines, strings.Join(cells, "\t")), append(w.nodes, w.node)
	}
}

func (w *writer) tree(n *plan.Node, indent int) {
	w.node = n
	line := w.name(n) + w.figures(n)
	if indent > 0 {
		if n.SubplanName != "" {
			w.add(indent, n.SubplanName)
			indent++
		}
		w.add(indent, "->  "+line)
		indent += 3
	} else {
		w.add(0, line)
		indent = 1
	}
	w.fields(details(n), indent)
	for _, child := range n.Children {
		w.tree(child, indent)
	}
}

func (w *writer) name(n *plan.Node) string {
	name := n.Title()
	switch {
	case n.Type == "Bitmap Index Scan" && n.Index != "":
		return name + " on " + w.quote(n.Index)
	case n.Index != "":
		name += " using " + w.quote(n.Index)
	}
	object := n.Relation
	for _, key := range objectKeys {
		if object == "" {
			object = n.Fields.Text(key)
		}
	}
	if n.Type == "Distributed Subplan" && n.Alias != "" {
		return name + " " + n.Alias
	}
	return name + w.target(n.Schema, object, n.Alias)
}

var objectKeys = []string{"CTE Name", "Function Name", "Table Function Name", "Tuplestore Name"}

func (w *writer) target(schema, object, alias string) string {
	var words []string
	switch {
	case object != "" && schema != "":
		words = append(words, w.quote(schema)+"."+w.quote(object))
	case object != "":
		words = append(words, w.quote(object))
	}
	if alias != "" && alias != object {
		words = append(words, w.quote(alias))
	}
	if words == nil {
		return ""
	}
	return " on " + strings.Join(words, " ")
}

func (w *writer) quote(name string) string {
	// No keyword has a digit, which spares the scanner the names of 10,000 partitions.
	if strings.ContainsAny(name, "0123456789") && name[0] > '9' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") == "" {
		return name
	}
	if w.quoted[name] == "" {
		w.quoted[name] = sqltext.Identifier(name)
	}
	return w.quoted[name]
}

func (w *writer) figures(n *plan.Node) string {
	var text string
	if e := n.Estimate; e.Known {
		text = fmt.Sprintf("  (cost=%.2f..%.2f rows=%.0f width=%.0f)", e.StartupCost, e.TotalCost, e.Rows, e.Width)
	}
	switch {
	case n.NeverExecuted():
		return text + " (never executed)"
	case n.Actual.Known:
		return text + " (" + w.actual(n.Actual) + ")"
	default:
		return text
	}
}

func (w *writer) actual(a plan.Actual) string {
	text := "actual "
	if a.Timed {
		text += fmt.Sprintf("time=%.3f..%.3f ", a.StartupMS, a.TotalMS)
	}
	return text + fmt.Sprintf("rows="+w.rowsFormat+" loops=%.0f", a.Rows, a.Loops)
}

// inName lists the fields that a node's own line tells.
var inName = slices.Concat(objectKeys, []string{
	"Parallel Aware", "Async Capable", "Strategy", "Partial Mode", "Command", "Operation", "Custom Plan Provider", "Join Type", "Scan Direction",
})

// details returns the fields that go below a node's line, with its buffers where the server has them.
func details(n *plan.Node) plan.Fields {
	fields := slices.DeleteFunc(slices.Clone(n.Fields), func(f plan.Field) bool { return slices.Contains(inName, f.Key) })
	at := slices.IndexFunc(fields, func(f plan.Field) bool {
		return plan.IsIOTime(f.Key) || strings.HasPrefix(f.Key, "WAL ") || f.Key == "Workers" || f.Key == "Subplans Removed"
	})
	if at < 0 {
		at = len(fields)
	}
	var buffers plan.Fields
	for i, count := range n.Buffers {
		if count > 0 {
			buffers = append(buffers, plan.Field{Key: plan.Counter(i).String(), Value: fmt.Sprint(count)})
		}
	}
	return slices.Insert(fields, at, buffers...)
}
