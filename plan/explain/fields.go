package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lists"
)

// fields writes a node's details, a group's, or those of the whole plan.
func (w *writer) fields(fields plan.Fields, indent int) {
	var written []*joinedLine
	for _, f := range fields {
		joined := joinedLineOf[f.Key]
		switch {
		case joined == nil || f.Items != nil && f.Key != "Sampling Parameters":
			w.field(f, indent)
		case !slices.Contains(written, joined):
			written = append(written, joined)
			if text := joined.write(fields); text != "" {
				w.add(indent, text)
			}
		}
	}
}

func (w *writer) field(f plan.Field, indent int) {
	switch {
	case w.omits(f):
	case f.Items != nil:
		w.group(f, indent)
	case f.Key == "Planning Time" || f.Key == "Execution Time" || f.Key == "Subplan Duration":
		w.add(indent, f.Key+": "+milliseconds(f.Value)+" ms")
	case plan.IsAdvice(f.Key):
		w.add(indent, f.Key+":")
		for line := range strings.SplitSeq(f.Value, "\n") {
			w.add(indent+1, line)
		}
	case f.Key == "Total Runtime":
		w.add(indent, "Total runtime: "+milliseconds(f.Value)+" ms")
	default:
		w.add(indent, f.Key+": "+f.Value)
	}
}

// omits reports whether the text format leaves a field out.
func (w *writer) omits(f plan.Field) bool {
	switch f.Key {
	case "Inner Unique":
		return f.Value == "false" || w.structured && !w.verbose
	case "Disabled", "Single Copy":
		return f.Value == "false"
	case plan.SuppliedAdvice, plan.GeneratedAdvice:
		return f.Value == ""
	case "Subplans Removed":
		return f.Value == "0"
	default:
		// The text has a zero here only where a few rows were averaged over many loops, which no other format tells.
		return w.structured && f.Value == "0" && strings.HasPrefix(f.Key, "Rows Removed by ")
	}
}

func (w *writer) group(f plan.Field, indent int) {
	switch f.Key {
	case "Workers":
		for _, worker := range f.Items {
			w.worker(worker.Items, indent)
		}
	case "Triggers":
		for _, trigger := range f.Items {
			w.add(indent, w.trigger(trigger.Items))
		}
	case "Target Tables":
		for _, target := range f.Items {
			w.targetTable(target.Items, indent)
		}
	case "Grouping Sets":
		for _, set := range f.Items {
			w.groupingSet(set.Items, indent)
		}
	case "Full-sort Groups", "Pre-sorted Groups":
		w.add(indent, sortGroups(f))
	case "Settings":
		if len(f.Items) > 0 {
			w.add(indent, "Settings: "+joined(f.Items, func(s plan.Field) string { return s.Key + " = '" + s.Value + "'" }))
		}
	case "Serialization":
		w.serialization(f.Items, indent)
	case "Options":
		w.add(indent, "Options: "+joined(f.Items, func(o plan.Field) string { return o.Key + " " + o.String() }))
	case "Timing":
		w.add(indent, "Timing: "+joined(f.Items, jitTime))
	default:
		w.otherGroup(f, indent)
	}
}

// otherGroup writes a list on one line, and named members below a title.
func (w *writer) otherGroup(f plan.Field, indent int) {
	switch {
	case len(f.Items) == 0:
	case f.Items[0].Key == "":
		w.add(indent, f.Key+": "+f.String())
	default:
		title := len(w.lines)
		w.add(indent, f.Key+":")
		w.fields(f.Items, indent+1)
		if len(w.lines) == title+1 {
			w.lines, w.nodes = w.lines[:title], w.nodes[:title]
		}
	}
}

func (w *writer) worker(fields plan.Fields, indent int) {
	var figures plan.Node
	var rest plan.Fields
	for _, f := range fields {
		switch {
		case strings.HasPrefix(f.Key, "Actual "):
			figures.Set(f)
		case f.Key != "Worker Number":
			rest = append(rest, f)
		}
	}
	first := len(w.lines)
	if figures.Actual.Known {
		w.add(indent+1, w.actual(figures.Actual))
	}
	w.fields(rest, indent+1)
	if len(w.lines) > first {
		label := "Worker " + strings.Map(keepDigits, fields.Text("Worker Number")) + ":  "
		w.lines[first] = strings.Repeat("  ", indent) + label + strings.TrimLeft(w.lines[first], " ")
	}
}

func keepDigits(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

func (w *writer) trigger(fields plan.Fields) string {
	text, name, constraint := "Trigger", fields.Text("Trigger Name"), fields.Text("Constraint Name")
	// Without VERBOSE, the text format names only the constraint of a constraint's trigger.
	hidesName := w.structured && !w.verbose && constraint != ""
	if name != "" && !hidesName {
		text += " " + name
	}
	if constraint != "" {
		text += " for constraint " + constraint
	}
	// The server names the table only if the statement writes to several.
	if table := fields.Text("Relation"); table != "" && (!w.structured || w.writesSeveral) {
		text += " on " + table
	}
	text += ":"
	if time := fields.Text("Time"); time != "" {
		text += " time=" + milliseconds(time)
	}
	return text + " calls=" + fields.Text("Calls")
}

func (w *writer) targetTable(fields plan.Fields, indent int) {
	operation := "Update"
	if w.node != nil {
		operation = w.node.Title()
	}
	own := func(f plan.Field) bool { return f.Key == "Relation Name" || f.Key == "Schema" || f.Key == "Alias" }
	rest := slices.DeleteFunc(slices.Clone(fields), own)
	if rest.Text("Remote SQL") != "" {
		operation = "Foreign " + operation
	}
	w.add(indent, operation+w.target(fields.Text("Schema"), fields.Text("Relation Name"), fields.Text("Alias")))
	w.fields(rest, indent+1)
}

func (w *writer) groupingSet(set plan.Fields, indent int) {
	for _, f := range set {
		if f.Key == "Sort Key" {
			w.add(indent, "Sort Key: "+f.String())
			indent++
			continue
		}
		for _, keys := range f.Items {
			w.add(indent, strings.TrimSuffix(f.Key, "s")+": "+cmp.Or(keys.String(), "()"))
		}
	}
}

func sortGroups(f plan.Field) string {
	methods, _ := f.Items.Get("Sort Methods Used")
	text := f.Key + ": " + f.Items.Text("Group Count") + "  Sort Method"
	if len(methods.Items) > 1 {
		text += "s"
	}
	text += ": " + methods.String()
	for _, space := range []string{"Memory", "Disk"} {
		if used := f.Items.Items("Sort Space " + space); used != nil {
			text += "  Average " + space + ": " + used.Text("Average Sort Space Used") + "kB  Peak " + space + ": " + used.Text("Peak Sort Space Used") + "kB"
		}
	}
	return text
}

func (w *writer) serialization(fields plan.Fields, indent int) {
	text := "Serialization: "
	if time := fields.Text("Time"); time != "" {
		text += "time=" + milliseconds(time) + " ms  "
	}
	w.add(indent, text+"output="+fields.Text("Output Volume")+"kB  format="+fields.Text("Format"))
	own := func(f plan.Field) bool { return f.Key == "Time" || f.Key == "Output Volume" || f.Key == "Format" }
	w.fields(slices.DeleteFunc(slices.Clone(fields), own), indent+1)
}

func jitTime(f plan.Field) string {
	if f.Items == nil {
		return f.Key + " " + milliseconds(f.Value) + " ms"
	}
	return f.Key + " " + milliseconds(f.Items.Text("Total")) + " ms (Deform " + milliseconds(f.Items.Text("Deform")) + " ms)"
}

func joined(items plan.Fields, write func(plan.Field) string) string {
	parts := lists.Map(items, write)
	return strings.Join(parts, ", ")
}

// milliseconds restores the three decimals, which a program that passed the JSON on may have cut.
func milliseconds(text string) string {
	ms, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	return strconv.FormatFloat(ms, 'f', 3, 64)
}
