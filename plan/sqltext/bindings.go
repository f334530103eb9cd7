package sqltext

import (
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/expr"
)

// A Binding is what a client gave for a parameter, as far as the statement's plan shows it.
type Binding struct {
	Type     string
	Value    string
	HasValue bool
}

// An operand is what a column is tested against, in a statement or in its plan.
type operand struct {
	column, operator string
	columnType       string // the type to which the column is cast, if it is
	value            *pg.Node
	array, member    bool // it is the array of ANY or ALL; it is one of a list
}

// Bindings finds a statement's parameters in the conditions of a plan that it had. A log gives no types, but
// id = $1 with the filter (id)::numeric = '7'::numeric was bound as numeric. The values, which may be lacking,
// tell two tests of one column apart. A parameter is left out if there is any doubt about it.
func Bindings(sql string, conditions []string, values map[string]string) map[string]Binding {
	tree, err := parse(sql)
	if err != nil {
		return nil
	}
	written := operandsUnder(tree)
	var planned []operand
	for _, condition := range conditions {
		if node, err := parseExpression(strings.ReplaceAll(condition, "InitPlan", "SubPlan")); err == nil {
			planned = append(planned, operandsUnder(node)...)
		}
	}
	bindings := map[string]Binding{}
	var last operand
	var b Binding
	var found bool
	for _, use := range written {
		if use.value.GetParamRef() == nil {
			continue
		}
		name := strconv.Itoa(int(use.value.GetParamRef().Number))
		// The members of a list share a type, and a list may have thousands.
		if !use.member || !last.member || use.column != last.column || use.operator != last.operator {
			b, found = use.binding(use.alike(written), use.alike(planned), values[name])
		}
		last = use
		if found {
			bindings[name] = b
		}
	}
	return bindings
}

func (o operand) alike(all []operand) []operand {
	return slices.DeleteFunc(slices.Clone(all), func(other operand) bool { return other.column != o.column || other.operator != o.operator })
}

// binding takes the tests that have this one's column and operator, in the statement and in the plan.
func (o operand) binding(written, planned []operand, value string) (Binding, bool) {
	var all, same []Binding
	for _, p := range planned {
		b := p.shown()
		all = append(all, b)
		if b.HasValue && b.Value == value || p.value.GetParamRef().GetNumber() == o.value.GetParamRef().Number {
			same = append(same, b)
		}
	}
	onlyParams := !slices.ContainsFunc(written, func(w operand) bool { return w.value.GetParamRef() == nil })
	if same == nil && onlyParams {
		same = all
	}
	if same == nil || same[0].Type == "" || slices.ContainsFunc(same, func(b Binding) bool { return b.Type != same[0].Type }) {
		return Binding{}, false
	}
	b := same[0]
	b.HasValue = b.HasValue && len(written) == 1 && !slices.ContainsFunc(planned, func(p operand) bool {
		return p.shown() != same[0] || p.array != o.array || p.member
	})
	if !b.HasValue {
		b.Value = ""
	}
	if o.array {
		b.Type += "[]"
	}
	return b, true
}

// shown reads an operand of a plan. For ANY and ALL, the type is that of the array's members.
func (o operand) shown() (b Binding) {
	switch e := convert(o.value); e.Kind {
	case expr.Parameter: // as a generic plan has it
		b.Type = o.columnType
	case expr.Constant:
		b = Binding{Type: e.Type, Value: e.Name, HasValue: true}
	}
	switch bare := o.value.GetAConst(); {
	case bare.GetIval() != nil:
		b.Type = "integer"
	case bare.GetFval() != nil:
		b.Type = "numeric"
	case o.array:
		b.Type = strings.TrimSuffix(b.Type, "[]")
	}
	return b
}

func operandsUnder(tree proto.Message) (all []operand) {
	add := func(own *pg.Node, o operand) {
		columns := opaque(own).Args
		if len(columns) != 1 || len(opaque(o.value).Args) > 0 {
			return
		}
		o.column = columns[0].Name
		if e := convert(own); e.Kind == expr.Cast {
			o.columnType = e.Type
		}
		all = append(all, o)
	}
	walk(tree, func(m proto.Message) {
		test, ok := m.(*pg.A_Expr)
		if !ok || test.Lexpr == nil || test.Rexpr == nil || slices.Contains(computingOperators, lastName(test.Name)) {
			return
		}
		operator := lastName(test.Name)
		members := slices.Concat(test.Rexpr.GetList().GetItems(), test.Rexpr.GetAArrayExpr().GetElements())
		switch {
		case test.Kind == pg.A_Expr_Kind_AEXPR_BETWEEN:
			add(test.Lexpr, operand{operator: ">=", value: members[0]})
			add(test.Lexpr, operand{operator: "<=", value: members[1]})
		case len(members) > 0:
			for _, member := range members {
				add(test.Lexpr, operand{operator: operator, value: member, member: true})
			}
		default:
			array := test.Kind == pg.A_Expr_Kind_AEXPR_OP_ANY || test.Kind == pg.A_Expr_Kind_AEXPR_OP_ALL
			add(test.Lexpr, operand{operator: operator, value: test.Rexpr, array: array})
			if mirrored, differs := mirroredOperators[operator]; differs {
				operator = mirrored
			}
			add(test.Rexpr, operand{operator: operator, value: test.Lexpr})
		}
	})
	return all
}
