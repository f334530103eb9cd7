package parse

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// A textTree builds one plan from its lines, by their indentation.
type textTree struct {
	source *textSource
	margin int // the root's indentation
	root   *plan.Node
	fields plan.Fields
	check  checker

	open      []scope
	scratch   plan.Fields
	shortLine *textLine // the last line, if it is a node with fewer figures than the root
}

// A scope is a line that the deeper lines after it belong to: a node, a subplan's label or a group of fields.
type scope struct {
	line  textLine
	node  *plan.Node // the node itself, or the one that the label or group is in; nil beside the tree
	depth int
	// remote is set from a Citus step down, where a whole plan is printed with options of its own.
	remote bool

	group    string // the key that items will have
	listed   bool   // the group is one item of a list
	items    plan.Fields
	hasChild bool
}

// hasOwnSummary reports whether lines such as "JIT:" can belong to the scope: a worker, or a plan that Citus nests.
func (s *scope) hasOwnSummary() bool {
	return s.group == "Workers" || s.node != nil && isCitusStep(s.node)
}

func (t *textTree) top() *scope { return &t.open[len(t.open)-1] }

func (t *textTree) owner() *plan.Node {
	if len(t.open) == 0 {
		return nil
	}
	return t.top().node
}

func (t *textTree) add(line textLine) error {
	if t.shortLine != nil {
		t.warnOfLoss(*t.shortLine, "has a node with missing figures, so that node's work is counted as its parent's own work.")
		t.shortLine = nil
	}
	t.closeTo(line.indent)
	for line.kind == summaryLine && len(t.open) > 0 && !t.top().hasOwnSummary() {
		t.closeTo(t.top().line.indent)
	}
	if line.kind == arrowLine {
		return t.addNode(line)
	}
	if len(t.open) > maxNesting {
		return errTooDeep
	}
	if line.kind == labelLine {
		t.push(scope{line: line})
	} else {
		t.addDetail(line)
	}
	return nil
}

func (t *textTree) push(s scope) {
	if len(t.open) > 0 {
		s.node, s.depth, s.remote = t.top().node, t.top().depth, t.top().remote
	}
	t.open = append(t.open, s)
}

// closeTo ends the scopes that a line with this indentation is outside of.
func (t *textTree) closeTo(indent int) {
	for len(t.open) > 0 && t.top().line.indent >= indent {
		closed := *t.top()
		t.open = t.open[:len(t.open)-1]
		switch {
		case closed.listed:
			t.set(plan.Field{Key: closed.group, Items: plan.Fields{{Items: closed.items}}})
		case closed.group != "":
			t.set(plan.Field{Key: closed.group, Items: withSharedHits(closed.items)})
		case closed.line.kind == labelLine && !closed.hasChild:
			t.warnOfLoss(closed.line, fmt.Sprintf("names %.60q, but no node follows it. The plan was probably cut off.", closed.line.text))
		}
	}
}

// set gives a field to the innermost open group or node, or else to the plan.
func (t *textTree) set(f plan.Field) {
	switch {
	case len(t.open) > 0 && t.top().group != "":
		t.top().items = append(t.top().items, f)
	case t.owner() != nil:
		t.owner().Set(f)
	default:
		t.fields = append(t.fields, f)
	}
}

func (t *textTree) addNode(line textLine) error {
	parts := splitNodeLine(line.text)
	n := &plan.Node{Fields: make(plan.Fields, 0, 4)}
	parts.describe(n)
	note, ok := readFigures(parts.figures, n.Set)
	if !ok || n.Type == "" {
		return t.halfWritten(line)
	}
	if note != "" && (holdsFigures(note) || runOnDetail().MatchString(note)) {
		if t.root == nil && (holdsFigures(note) || strings.Contains(note, " Time: ")) {
			return &Error{Line: t.source.lineNumber(line.start), Problem: lostLineBreaks}
		}
		t.warnOfLoss(line, "ends with a node that should be on its own line, so that node is not counted. Add a line break before the node.")
	}
	if note != "" {
		n.Set(plan.Field{Key: "Note", Value: note})
	}
	opened := scope{line: line, node: n, depth: 1, remote: isCitusStep(n)}
	if t.root == nil {
		t.root, t.check.fragment = n, parts.arrow
	} else {
		above := t.attach(n, line)
		opened.depth, opened.remote = above.depth+1, opened.remote || above.remote
	}
	if opened.depth > maxDepth {
		return errTooDeep
	}
	lacksCosts, lacksActuals := t.root.Estimate.Known && !n.Estimate.Known, t.root.Actual.Known && !n.Actual.Known
	if !opened.remote && (lacksCosts || lacksActuals) {
		short := line
		t.shortLine = &short
	}
	t.open = append(t.open, opened)
	return nil
}

// attach makes n a child of the innermost open node, and returns the scope that it went into.
func (t *textTree) attach(n *plan.Node, line textLine) *scope {
	if t.owner() == nil {
		t.closeTo(-1)
		t.open = append(t.open, scope{line: textLine{indent: line.indent - 1}, node: t.root, depth: 1})
		if !t.check.flattened {
			t.warn(line, "is not indented below the first node, so the tree's shape is a guess. Copy the plan again with its spaces.")
		}
		t.check.flattened = true
	}
	above := t.top()
	if above.line.kind == labelLine {
		n.SubplanName, n.Relationship, above.hasChild = above.line.text, "InitPlan", true
		if strings.HasPrefix(n.SubplanName, "SubPlan") {
			n.Relationship = "SubPlan"
		}
	}
	above.node.Children = append(above.node.Children, n)
	return above
}

func (t *textTree) halfWritten(line textLine) error {
	cause := cutOff
	if strings.TrimSpace(t.source.text[line.end:]) != "" {
		cause = "It was probably wrapped, shortened or edited; copy it again"
	}
	problem := cmp.Or(foreignLine(line.text), "this node's line is incomplete, or its figures are damaged. "+cause)
	return &Error{Line: t.source.lineNumber(line.start), Problem: problem}
}

// maxLineWarnings keeps a badly damaged plan from burying its other warnings.
const maxLineWarnings = 10

func (t *textTree) warn(line textLine, problem string) {
	switch count := len(t.check.warnings); {
	case count < maxLineWarnings:
		t.check.warnings = append(t.check.warnings, fmt.Sprintf("Line %d %s", t.source.lineNumber(line.start), problem))
	case count == maxLineWarnings:
		t.check.warnings = append(t.check.warnings, "Some later lines also could not be read completely.")
	}
}

// warnOfLoss warns of a line that cost the plan some of its figures.
func (t *textTree) warnOfLoss(line textLine, problem string) {
	t.check.damaged = true
	t.warn(line, problem)
}

func (t *textTree) finish() (*plan.Plan, error) {
	if t.shortLine != nil {
		return nil, t.halfWritten(*t.shortLine)
	}
	t.closeTo(-1)
	return t.check.finish(t.root, slices.Clip(t.fields))
}
