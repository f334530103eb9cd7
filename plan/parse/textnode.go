package parse

import (
	"strings"

	"example.com/hotleaf/plan"
)

// A nodeKind is what a node's title in the text form stands for.
type nodeKind struct {
	fields    plan.Fields
	targetKey string // the key of the name after "on"; "" when only an alias can follow
}

var nodeKinds = listNodeKinds()

func listNodeKinds() map[string]nodeKind {
	kinds := map[string]nodeKind{}
	add := func(title, nodeType, targetKey string, pairs ...string) {
		kinds[title] = nodeKind{pairsToFields(append([]string{"Node Type", nodeType}, pairs...)...), targetKey}
	}
	for targetKey, titles := range map[string][]string{
		"": {
			"Append", "BitmapAnd", "BitmapOr", "Gather", "Gather Merge", "Group", "Hash", "Incremental Sort", "Limit",
			"LockRows", "Materialize", "Memoize", "Merge Append", "ProjectSet", "Recursive Union", "Result", "Sort",
			"Subquery Scan", "Unique", "Values Scan", "WindowAgg",
		},
		"Relation Name":       {"Bitmap Heap Scan", "Custom Scan", "Sample Scan", "Seq Scan", "Tid Range Scan", "Tid Scan"},
		"Index Name":          {"Bitmap Index Scan"},
		"CTE Name":            {"CTE Scan", "WorkTable Scan"},
		"Function Name":       {"Function Scan"},
		"Table Function Name": {"Table Function Scan"},
		"Tuplestore Name":     {"Named Tuplestore Scan"},
	} {
		for _, title := range titles {
			add(title, title, targetKey)
		}
	}
	for _, scan := range []string{"Index Scan", "Index Only Scan"} {
		add(scan, scan, "Relation Name", "Scan Direction", "Forward")
		add(scan+" Backward", scan, "Relation Name", "Scan Direction", "Backward")
	}
	add("Foreign Scan", "Foreign Scan", "Relation Name", "Operation", "Select")
	for _, operation := range []string{"Insert", "Update", "Delete", "Merge"} {
		add(operation, "ModifyTable", "Relation Name", "Operation", operation)
		add("Foreign "+operation, "Foreign Scan", "Relation Name", "Operation", operation)
	}
	for prefix, strategy := range map[string]string{"": "Plain", "Group": "Sorted", "Hash": "Hashed", "Mixed": "Mixed"} {
		for modePrefix, mode := range map[string]string{"": "Simple", "Partial ": "Partial", "Finalize ": "Finalize"} {
			add(modePrefix+prefix+"Aggregate", "Aggregate", "", "Strategy", strategy, "Partial Mode", mode)
		}
	}
	for _, command := range []string{"Intersect", "Intersect All", "Except", "Except All"} {
		add("SetOp "+command, "SetOp", "", "Strategy", "Sorted", "Command", command)
		add("HashSetOp "+command, "SetOp", "", "Strategy", "Hashed", "Command", command)
	}
	for _, join := range []string{"Nested Loop", "Hash Join", "Merge Join"} {
		add(join, join, "", "Join Type", "Inner")
		for _, kind := range []string{"Left", "Right", "Full", "Semi", "Anti", "Right Semi", "Right Anti"} {
			add(strings.TrimSuffix(join, " Join")+" "+kind+" Join", join, "", "Join Type", kind)
		}
	}
	return kinds
}

// A nodeLine is the line that opens a node, taken apart.
type nodeLine struct {
	arrow, parallel, async bool
	title, provider        string
	index, target          string
	figures                string // from the first bracket on
}

func splitNodeLine(text string) nodeLine {
	var l nodeLine
	text, l.arrow = strings.CutPrefix(text, "->")
	text, l.figures = cutFigures(strings.TrimSpace(text))
	text, l.parallel = strings.CutPrefix(text, "Parallel ")
	text, l.async = strings.CutPrefix(text, "Async ")
	text, l.target, _ = cutOutside(text, " on ")
	l.title, l.index, _ = cutOutside(text, " using ")
	if provider, ok := strings.CutPrefix(l.title, "Custom Scan ("); ok {
		l.title, l.provider = "Custom Scan", strings.TrimSuffix(provider, ")")
	} else if alias, ok := strings.CutPrefix(l.title, "Subquery Scan "); ok { // old servers print no "on"
		l.title, l.target = "Subquery Scan", alias
	} else if id, ok := strings.CutPrefix(l.title, citusSubplan+" "); ok {
		l.title, l.target = citusSubplan, id
	}
	return l
}

// cutFigures cuts before the first bracket that is not part of the node's name.
func cutFigures(text string) (name, figures string) {
	var state nesting
	for i := range len(text) {
		c := text[i]
		if c == '(' && !state.open() && !strings.HasSuffix(text[:i], "Custom Scan ") {
			return strings.TrimSpace(text[:i]), text[i:]
		}
		if c != '\'' {
			state.step(c)
		}
	}
	return text, ""
}

func startsWithFigures(text string) bool {
	return strings.HasPrefix(text, "(cost=") || strings.HasPrefix(text, "(actual ") || strings.HasPrefix(text, "(never ")
}

// isNode tells a node from prose, for a line that has no plan above it to vouch for it.
func (l nodeLine) isNode() bool {
	kind, known := nodeKinds[l.title]
	if startsWithFigures(l.figures) {
		if known || l.arrow {
			return true
		}
		rest, ok := readFigures(l.figures, func(plan.Field) {})
		return ok && rest == "" && l.title != "" && isUpper(l.title[0]) && !strings.ContainsAny(l.title, ":,.?")
	}
	_, alias, _ := cutOutside(l.target, " ")
	_, _, wordy := cutOutside(alias, " ")
	lacksTable := l.target == "" && l.index == "" && kind.targetKey != "" && l.title != "Foreign Scan" && l.provider == ""
	cutInFigures := strings.HasPrefix("(cost=", l.figures) || strings.HasPrefix("(actual ", l.figures)
	return known && !wordy && !lacksTable && cutInFigures
}

// describe gives n everything on the line but its figures.
func (l nodeLine) describe(n *plan.Node) {
	set := func(key, value string) {
		if value != "" {
			n.Set(plan.Field{Key: key, Value: value})
		}
	}
	kind, known := nodeKinds[l.title]
	if !known {
		n.Type = l.title
		if l.title != citusSubplan {
			kind.targetKey = "Relation Name"
		}
	}
	for _, f := range kind.fields {
		n.Set(f)
	}
	set("Custom Plan Provider", l.provider)
	if l.parallel {
		set("Parallel Aware", "true")
	}
	if l.async {
		set("Async Capable", "true")
	}
	set("Index Name", unquote(l.index))
	if kind.targetKey == "Index Name" {
		set("Index Name", unquote(l.target))
	} else {
		readTarget(l.target, kind.targetKey, set)
	}
}

// readTarget reads `schema.name alias`. The server leaves out an alias that equals the name.
func readTarget(text, nameKey string, set func(key, value string)) {
	name, alias, hasAlias := cutOutside(text, " ")
	schema, rest, qualified := cutOutside(name, ".")
	if qualified {
		name = rest
	}
	if !hasAlias {
		alias = name
	}
	if nameKey != "" {
		set(nameKey, unquote(name))
	}
	if qualified {
		set("Schema", unquote(schema))
	}
	set("Alias", unquote(alias))
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
