package sqltree

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqltext"
)

// An editor finds nodes in a statement's text, and changes them. In that text, every parameter is $1, $2 and so on.
// An edited statement is parsed again, and is returned, with its parameters as they were written, only if its tree is as meant.
type editor struct {
	numbered
	root     *pg.Node
	tokens   []sqltext.Token // without comments
	comments []sqltext.Token
	partners map[int]int

	statement *Statement
	nodes     map[*Expr]*pg.Node
	selects   map[*Query]*pg.SelectStmt
	places    map[*Expr]Span
	windows   map[windowName]Window
	lost      bool // an expression's text was not found, so no edit can be trusted
}

func newEditor(source string) (*editor, error) {
	n, err := numberParams(source)
	if err != nil {
		return nil, err
	}
	root, err := parseStatement(n.text)
	if err != nil {
		return nil, err
	}
	tokens, _ := sqltext.Tokens(n.text) // it has parsed
	d := &editor{
		numbered: n, root: root, tokens: sqltext.WithoutComments(tokens),
		nodes: map[*Expr]*pg.Node{}, selects: map[*Query]*pg.SelectStmt{}, places: map[*Expr]Span{},
		windows: map[windowName]Window{},
	}
	d.comments = slices.DeleteFunc(tokens, func(t sqltext.Token) bool { return t.Kind != sqltext.Comment })
	d.partners = pairBrackets(d.tokens)
	return d, nil
}

func parseStatement(sql string) (*pg.Node, error) {
	tree, err := sqltext.Parse(sql)
	if err != nil {
		return nil, err
	}
	if len(tree.Stmts) != 1 {
		return nil, errors.New("not one statement")
	}
	return tree.Stmts[0].Stmt, nil
}

// parseOne reads one expression.
func parseOne(text string) (*pg.Node, error) {
	root, err := parseStatement("SELECT (" + text + "\n)")
	if err != nil {
		return nil, err
	}
	targets := root.GetSelectStmt().GetTargetList()
	if len(targets) != 1 {
		return nil, errors.New("not one expression")
	}
	return targets[0].GetResTarget().GetVal(), nil
}

// Same reports whether two expressions have the same tree.
func (d *editor) Same(a, b *Expr) bool {
	return outline(d.nodes[a], nil) == outline(d.nodes[b], nil)
}

// HasWord reports whether the statement has a name or a keyword, as the server reads it.
func (d *editor) HasWord(word string) bool {
	return slices.ContainsFunc(d.tokens, func(t sqltext.Token) bool {
		return t.WordLike && t.Name(d.text) == word
	})
}

// unparsable spoils any statement that it gets into, since sqltext refuses a NUL byte even in a string or a comment.
const unparsable = "\x00"

// Text returns a span's text, with edits that lie within it. If they overlap, no statement can be made of the result.
func (d *editor) Text(span Span, edits ...Edit) string {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	var out strings.Builder
	copied := span.Start
	for _, edit := range edits {
		if edit.Start < copied || edit.End > span.End || edit.End < edit.Start {
			return unparsable
		}
		out.WriteString(d.text[copied:edit.Start] + edit.Text)
		copied = edit.End
	}
	return out.String() + d.text[copied:span.End]
}

// edited returns the whole text. A comment that the edits would lose goes before the one that covers it.
func (d *editor) edited(edits []Edit) string {
	whole := Span{End: len(d.text)}
	plain := d.Text(whole, edits...)
	edits = slices.Clone(edits)
	for _, comment := range slices.Backward(d.comments) {
		words := d.text[comment.Start:comment.End]
		at := slices.IndexFunc(edits, func(e Edit) bool { return e.Start <= comment.Start && comment.End <= e.End })
		switch {
		case at < 0 || strings.Contains(plain, words):
		case comment.ID == pg.Token_SQL_COMMENT:
			edits[at].Text = words + "\n" + edits[at].Text
		default:
			edits[at].Text = words + " " + edits[at].Text
		}
	}
	return d.Text(whole, edits...)
}

// Replace changes expressions, and adds the brackets that the new ones need.
func (d *editor) Replace(changes ...Change) (string, bool) {
	// To see if one needs brackets takes a parse of the whole statement.
	const mostTried = 20
	swaps := map[*pg.Node]*pg.Node{}
	var edits []Edit
	for _, change := range changes {
		node, err := parseOne(change.New)
		if err != nil {
			return "", false
		}
		swaps[d.nodes[change.Old]] = node
		edit := Edit{Span: d.Place(change.Old), Text: change.New}
		if len(changes) > mostTried || !d.parsesAs(append(edits, edit), swaps) {
			edit.Text = "(" + edit.Text + ")"
		}
		edits = append(edits, edit)
	}
	if !d.parsesAs(edits, swaps) {
		return "", false
	}
	return d.asWritten(d.edited(edits))
}

func (d *editor) parsesAs(edits []Edit, swaps map[*pg.Node]*pg.Node) bool {
	root, err := parseStatement(d.edited(edits))
	return err == nil && !d.lost && outline(root, nil) == outline(d.root, swaps)
}

// Reshape edits one query. Nothing outside it may change, but for whether a CTE is materialized.
func (d *editor) Reshape(q *Query, edits ...Edit) (string, bool) {
	text := d.edited(edits)
	root, err := parseStatement(text)
	if err != nil || d.lost {
		return "", false
	}
	// The query has the same number in both trees, since all before it is the same.
	before := outliner{skip: d.selects[q]}
	before.write(d.root)
	after := outliner{skipNumber: before.skipNumber}
	after.write(root)
	if before.String() != after.String() {
		return "", false
	}
	return d.asWritten(text)
}

// Rebuild makes edits that reach over several queries, as when a subquery moves into a WITH. It checks only that the result is one statement.
func (d *editor) Rebuild(edits ...Edit) (string, bool) {
	text := d.edited(edits)
	if _, err := parseStatement(text); err != nil || d.lost {
		return "", false
	}
	return d.asWritten(text)
}

// outline returns text that is the same for two trees that differ only in layout, and in how AND and OR are bracketed.
func outline(node *pg.Node, swaps map[*pg.Node]*pg.Node) string {
	o := outliner{swaps: swaps}
	o.write(node)
	return o.String()
}

type outliner struct {
	strings.Builder
	swaps map[*pg.Node]*pg.Node
	// One SELECT may be left out, but for its WITH. It is named by itself, or by its number from 1.
	skip                *pg.SelectStmt
	skipNumber, selects int
}

func (o *outliner) swapped(node *pg.Node) *pg.Node { return cmp.Or(o.swaps[node], node) }

func (o *outliner) write(m proto.Message) {
	switch node := m.(type) {
	case *pg.Node:
		if node.GetNode() != nil {
			o.write(pgnode.Unwrap(o.swapped(node)))
		}
		return
	case *pg.BoolExpr:
		o.WriteString(node.Boolop.String() + "(")
		o.writeTerms(node)
		o.WriteString(")")
		return
	case *pg.SelectStmt:
		o.selects++
		if node == o.skip || o.selects == o.skipNumber {
			o.skipNumber, m = o.selects, &pg.SelectStmt{WithClause: node.WithClause}
		}
	}
	o.writeFields(m.ProtoReflect())
}

func (o *outliner) writeTerms(logic *pg.BoolExpr) {
	for _, term := range logic.Args {
		inner := o.swapped(term).GetBoolExpr()
		if inner.GetBoolop() == logic.Boolop && logic.Boolop != pg.BoolExprType_NOT_EXPR {
			o.writeTerms(inner)
		} else {
			o.write(term)
		}
	}
}

func (o *outliner) writeFields(m protoreflect.Message) {
	o.WriteString(string(m.Descriptor().Name()) + "(")
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if !m.Has(field) || field.Name() == "location" || field.Name() == "ctematerialized" {
			continue
		}
		o.WriteString(strconv.Itoa(i) + ":")
		switch value := m.Get(field); {
		case field.Message() == nil:
			fmt.Fprintf(o, "%q", value.String())
		case field.IsList():
			for item := range value.List().Len() {
				o.write(value.List().Get(item).Message().Interface())
			}
		default:
			o.write(value.Message().Interface())
		}
	}
	o.WriteString(")")
}
