package sqltext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"example.com/hotleaf/plan/internal/syntax"
)

var logicKinds = map[pg.BoolExprType]syntax.Kind{
	pg.BoolExprType_AND_EXPR: syntax.And, pg.BoolExprType_OR_EXPR: syntax.Or, pg.BoolExprType_NOT_EXPR: syntax.Not,
}

func (d *draft) expr(node *pg.Node, in scopeOf) *syntax.Expr {
	if node.GetNode() == nil {
		return nil
	}
	e := &syntax.Expr{In: in.query, Join: in.join}
	d.statement.Exprs, d.nodes[e] = append(d.statement.Exprs, e), node
	var args []*pg.Node
	switch n := unwrap(node).(type) {
	case *pg.ColumnRef:
		names := namesOf(n.Fields)
		e.Kind, e.Path, e.Name = syntax.Column, names[:len(names)-1], names[len(names)-1]
	case *pg.A_Const:
		e.Kind, e.Name = literalOf(node)
	case *pg.ParamRef:
		e.Kind, e.Name = syntax.Parameter, strconv.Itoa(int(n.Number))
	case *pg.SQLValueFunction:
		e.Kind, e.Name = syntax.Clock, strings.ToLower(strings.TrimPrefix(n.Op.String(), "SVFOP_"))
	case *pg.TypeCast:
		e.Kind, e.Name, args = syntax.Cast, castName(n.TypeName), []*pg.Node{n.Arg}
		if sizes := n.TypeName.Typmods; sizes != nil {
			e.Size = int(sizes[0].GetAConst().GetIval().GetIval())
		}
	case *pg.FuncCall:
		d.fillCall(e, n, in)
	case *pg.CoalesceExpr:
		e.Kind, args = syntax.Coalesce, n.Args
	case *pg.RowExpr:
		e.Kind, args = syntax.Row, n.Args
	case *pg.A_Expr:
		e.Kind, e.Name, args = operation(n)
		e.Operators = operatorsOf(n)
	case *pg.SubLink:
		e.Kind, args = sublinkKind(n), []*pg.Node{n.Testexpr}
		e.Query, e.Inside = d.query(n.Subselect, in.query, in.query), d.placeSublink(n)
		if n.Testexpr != nil {
			e.Operators = []string{cmp.Or(operatorName(n.OperName), "=")}
		}
	case *pg.NullTest:
		e.Kind, e.Name, args = syntax.Test, strings.ReplaceAll(n.Nulltesttype.String(), "_", " "), []*pg.Node{n.Arg}
	case *pg.BoolExpr:
		e.Kind, args = logicKinds[n.Boolop], n.Args
	case *pg.CollateClause:
		e.Kind, args = syntax.Collate, []*pg.Node{n.Arg}
	case *pg.CaseExpr:
		e.Kind, args = syntax.Plain, slices.Concat([]*pg.Node{n.Arg}, n.Args, []*pg.Node{n.Defresult})
		if n.Arg != nil {
			e.Operators = []string{"="}
		}
	case *pg.A_Indirection:
		e.Kind, e.Name, args = d.indirection(n)
	case *pg.CaseWhen, *pg.MinMaxExpr, *pg.BooleanTest, *pg.A_Indices, *pg.List:
		e.Kind, args = syntax.Plain, nodesIn(n)
	case *pg.SortBy:
		e.Kind, args = syntax.Plain, []*pg.Node{n.Node}
	case *pg.A_ArrayExpr, *pg.NamedArgExpr, *pg.ResTarget, *pg.MultiAssignRef, *pg.SetToDefault, *pg.GroupingSet, *pg.GroupingFunc,
		*pg.RangeTableSample, *pg.RangeVar, *pg.String, *pg.XmlExpr, *pg.JsonObjectConstructor, *pg.JsonArrayConstructor,
		*pg.JsonKeyValue, *pg.JsonValueExpr, *pg.JsonIsPredicate:
		args = nodesIn(n)
	default:
		d.statement.Unfamiliar, args = true, nodesIn(n)
	}
	e.Args = append(e.Args, d.exprs(args, in)...)
	for _, arg := range e.Args {
		arg.Parent = e
	}
	return e
}

// indirection reads subscripts, which give NULL beyond an array's ends, or the selection of a record's field.
func (d *draft) indirection(n *pg.A_Indirection) (kind syntax.Kind, field string, args []*pg.Node) {
	kind, args = syntax.Plain, []*pg.Node{n.Arg}
	for _, step := range n.Indirection {
		if step.GetAIndices() != nil {
			args = append(args, step)
			continue
		}
		// The tree has room for one name, and any of them may call a function.
		d.statement.Unfamiliar = d.statement.Unfamiliar || field != ""
		kind, field = syntax.Opaque, namesOf([]*pg.Node{step})[0]
	}
	return kind, field, args
}

func literalOf(node *pg.Node) (syntax.Kind, string) {
	value, _ := constant(node)
	switch literal := node.GetAConst(); {
	case literal.Isnull:
		return syntax.Null, ""
	case literal.GetSval() != nil:
		return syntax.String, value
	case literal.GetBoolval() != nil:
		return syntax.Boolean, value
	case literal.GetBsval() != nil:
		return syntax.Opaque, ""
	default:
		return syntax.Number, value
	}
}

func castName(to *pg.TypeName) string {
	name := strings.TrimPrefix(strings.Join(namesOf(to.Names), "."), "pg_catalog.")
	if to.Typmods != nil {
		name += "()"
	}
	if to.ArrayBounds != nil {
		name += "[]"
	}
	return name
}

func (d *draft) fillCall(e *syntax.Expr, call *pg.FuncCall, in scopeOf) {
	names := namesOf(call.Funcname)
	e.Kind, e.Path, e.Name = syntax.Call, names[:len(names)-1], names[len(names)-1]
	e.Distinct, e.Modified = call.AggDistinct, call.AggFilter != nil || call.AggOrder != nil || call.FuncVariadic
	e.Args = d.exprs(slices.Concat(call.Args, call.AggOrder, []*pg.Node{call.AggFilter}), in)
	if over := call.Over; over != nil {
		e.Window = d.window(over, over.Name+over.Refname, in)
	}
}

func (d *draft) window(def *pg.WindowDef, base string, in scopeOf) *syntax.Window {
	inherited := d.windows[windowName{in.query, base}]
	d.exprs([]*pg.Node{def.StartOffset, def.EndOffset}, in)
	return &syntax.Window{
		Partition: slices.Concat(inherited.Partition, d.exprs(def.PartitionClause, in)),
		Order:     slices.Concat(inherited.Order, d.sortKeys(def.OrderClause, in)),
	}
}

func operation(op *pg.A_Expr) (kind syntax.Kind, name string, args []*pg.Node) {
	name, args = operatorName(op.Name), []*pg.Node{op.Lexpr, op.Rexpr}
	listed := slices.Concat(args[:1], op.Rexpr.GetList().GetItems())
	switch {
	case op.Kind == pg.A_Expr_Kind_AEXPR_OP && op.Lexpr != nil, op.Kind == pg.A_Expr_Kind_AEXPR_LIKE, op.Kind == pg.A_Expr_Kind_AEXPR_ILIKE:
		return syntax.Operator, name, args
	case op.Kind == pg.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return syntax.Operator, "IS NOT DISTINCT FROM", args
	case op.Kind == pg.A_Expr_Kind_AEXPR_OP_ANY:
		return syntax.Any, name, args
	case op.Kind == pg.A_Expr_Kind_AEXPR_IN && name == "=":
		return syntax.In, "", listed
	case op.Kind == pg.A_Expr_Kind_AEXPR_BETWEEN:
		return syntax.Between, "", listed
	case op.Rexpr.GetList() != nil:
		return syntax.Plain, "", listed
	case op.Kind == pg.A_Expr_Kind_AEXPR_DISTINCT, op.Kind == pg.A_Expr_Kind_AEXPR_NULLIF:
		return syntax.Plain, "", args
	default:
		return syntax.Opaque, "", args
	}
}

func operatorsOf(op *pg.A_Expr) []string {
	// The parser gives the forms of BETWEEN their keywords as a name.
	if name := operatorName(op.Name); !strings.Contains(name, "BETWEEN") {
		return []string{name}
	}
	return []string{"<", "<=", ">", ">="}
}

// operatorName keeps the schema of OPERATOR(schema.+).
func operatorName(parts []*pg.Node) string { return strings.Join(namesOf(parts), ".") }

func sublinkKind(link *pg.SubLink) syntax.Kind {
	switch operator := operatorName(link.OperName); {
	case link.SubLinkType == pg.SubLinkType_EXPR_SUBLINK:
		return syntax.Scalar
	case link.SubLinkType == pg.SubLinkType_EXISTS_SUBLINK:
		return syntax.Exists
	case link.SubLinkType == pg.SubLinkType_ANY_SUBLINK && (operator == "" || operator == "="):
		return syntax.InQuery
	case link.SubLinkType == pg.SubLinkType_ALL_SUBLINK && operator == "<>":
		return syntax.NotInQuery
	default:
		return syntax.Opaque
	}
}

// nodesIn returns the nearest nodes below a message.
func nodesIn(m proto.Message) (nodes []*pg.Node) {
	add := func(value protoreflect.Value) {
		child := value.Message().Interface()
		if node, isNode := child.(*pg.Node); isNode {
			nodes = append(nodes, node)
		} else {
			nodes = append(nodes, nodesIn(child)...)
		}
	}
	m.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		switch {
		case field.Message() == nil:
		case field.IsList():
			for i := range value.List().Len() {
				add(value.List().Get(i))
			}
		default:
			add(value)
		}
		return true
	})
	return nodes
}
