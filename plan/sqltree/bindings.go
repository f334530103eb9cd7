package sqltree

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lists"
)

// A Binding is what a client gave for a parameter, as far as the statement's plan shows it.
type Binding struct {
	Type     string
	Value    string
	HasValue bool
}

// An operand is a comparison of one column with a value that reads none, in a statement or in its plan.
type operand struct {
	comparison
	column string
}

// Bindings finds a statement's parameters in the conditions of a plan that it had. A log gives no types, but
// id = $1 with the filter (id)::numeric = '7'::numeric was bound as numeric. The values, which may be lacking,
// tell two tests of one column apart. A parameter is left out if there is any doubt about it.
func Bindings(sql string, conditions []string, values map[string]string) map[string]Binding {
	statement, err := ParseStatement(sql)
	if err != nil {
		return nil
	}
	written := operandsOf(comparisonsIn(statement.Exprs))
	var planned []operand
	for _, condition := range conditions {
		planned = append(planned, operandsOf(planComparisons(condition))...)
	}
	bindings := map[string]Binding{}
	var last operand
	var b Binding
	var found bool
	for _, use := range written {
		if !use.value.Is(Parameter) {
			continue
		}
		name := strconv.Itoa(paramNumber(use.value))
		// The members of a list share a type, and a list may have thousands.
		sameTest := use.column == last.column && use.operator == last.operator
		if !use.member || !last.member || !sameTest {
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
		if b.HasValue && b.Value == value || p.value.Is(Parameter, o.value.Name) {
			same = append(same, b)
		}
	}
	onlyParams := lists.Every(written, func(w operand) bool { return w.value.Is(Parameter) })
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
	_, notInteger := strconv.ParseInt(o.value.Name, 10, 32)
	switch {
	case o.value.Is(Parameter) && o.key.Is(Cast): // as a generic plan has it
		b.Type = o.key.Type
	case o.value.IsLiteral(Number) && notInteger == nil:
		b = Binding{Type: "integer", Value: o.value.Name, HasValue: true}
	case o.value.IsLiteral(Number):
		b = Binding{Type: "numeric", Value: o.value.Name, HasValue: true}
	case o.value.Is(Constant):
		b = Binding{Type: o.value.Type, Value: o.value.Name, HasValue: true}
	}
	if o.array {
		b.Type = strings.TrimSuffix(b.Type, "[]")
	}
	return b
}

func operandsOf(tests []comparison) (all []operand) {
	for _, test := range tests {
		columns := slices.DeleteFunc(slices.Collect(test.key.All()), func(e *Expr) bool { return !e.Is(Column) })
		if len(columns) == 1 && !test.value.Has(Column) {
			all = append(all, operand{test, columns[0].Name})
		}
	}
	return all
}
