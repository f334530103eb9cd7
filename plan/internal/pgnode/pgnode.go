// Package pgnode walks the tree that PostgreSQL's parser returns.
package pgnode

import (
	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// NamesOf returns the parts of a qualified name, of which the last may be "*".
func NamesOf(nodes []*pg.Node) (names []string) {
	for _, node := range nodes {
		name := node.GetString_().GetSval()
		if node.GetAStar() != nil {
			name = "*"
		}
		names = append(names, name)
	}
	return names
}

// LastName returns the last part of a qualified name, or "" if that is no name.
func LastName(qualified []*pg.Node) string {
	if len(qualified) == 0 {
		return ""
	}
	return qualified[len(qualified)-1].GetString_().GetSval()
}

// Unwrap returns the one message that a Node holds.
func Unwrap(node *pg.Node) proto.Message {
	var inner proto.Message
	node.ProtoReflect().Range(func(_ protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		inner = value.Message().Interface()
		return false
	})
	return inner
}

// Walk visits every message in a tree, so that no kind of clause can be overlooked.
func Walk(m proto.Message, visit func(proto.Message)) {
	visit(m)
	node, isNode := m.(*pg.Node)
	// To stop at a constant spares reflection over long lists of them.
	if !isNode || node.GetAConst() == nil {
		eachChild(m, func(child proto.Message) { Walk(child, visit) })
	}
}

// NodesIn returns the nearest nodes below a message.
func NodesIn(m proto.Message) (nodes []*pg.Node) {
	eachChild(m, func(child proto.Message) {
		if node, isNode := child.(*pg.Node); isNode {
			nodes = append(nodes, node)
		} else {
			nodes = append(nodes, NodesIn(child)...)
		}
	})
	return nodes
}

func eachChild(m proto.Message, visit func(proto.Message)) {
	m.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				visit(value.List().Get(i).Message().Interface())
			}
		default:
			visit(value.Message().Interface())
		}
		return true
	})
}
