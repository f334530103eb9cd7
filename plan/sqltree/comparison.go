package sqltree

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A comparison is one test of a key against a value. A list, a BETWEEN and a pair of rows make several.
type comparison struct {
	key, value *Expr
	operator   string // with the key on its left
	array      bool   // the value is the array of ANY or ALL
	member     bool   // the value is one of a list
}

var mirroredOperators = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<="}

// computingOperators make a value, where others test one.
var computingOperators = []string{"+", "-", "*", "/", "%", "||", "->", "->>", "#>", "#>>"}

// comparisonsIn lists the tests that some nodes make. It does not know which side is the key, so it lists "a < b" also as "b > a".
func comparisonsIn(nodes []*Expr) (all []comparison) {
	for _, e := range nodes {
		if len(e.Args) < 2 || e.Operators == nil || slices.Contains(computingOperators, e.Name) {
			continue
		}
		key, value, operator := e.Args[0], e.Args[1], e.Operators[0]
		members := e.Args[1:]
		switch e.Kind {
		case Between:
			all = append(all, comparison{key: key, value: value, operator: ">="}, comparison{key: key, value: e.Args[2], operator: "<="})
		case Operator:
			all = append(all, pairedComparisons(key, value, e.Name)...)
		case Any, All:
			if !value.Uncast().Is(Form, "ARRAY") {
				all = append(all, comparison{key: key, value: value, operator: e.Name, array: true})
				continue
			}
			members, operator = value.Uncast().Args, e.Name
			fallthrough
		case In, ListTest:
			for _, member := range members {
				all = append(all, comparison{key: key, value: member, operator: operator, member: true})
			}
		}
	}
	return all
}

func pairedComparisons(left, right *Expr, operator string) (all []comparison) {
	if left.Is(Form, "ROW") && right.Is(Form, "ROW") {
		for i := range min(len(left.Args), len(right.Args)) {
			all = append(all, pairedComparisons(left.Args[i], right.Args[i], operator)...)
		}
		return all
	}
	if operator == "IS DISTINCT FROM" || operator == "IS NOT DISTINCT FROM" {
		operator = "=" // a plan prints the second as NOT of the first
	}
	return []comparison{{key: right, value: left, operator: cmp.Or(mirroredOperators[operator], operator)}, {key: left, value: right, operator: operator}}
}

// planComparisons lists the tests in a plan's condition, and none if it cannot be read.
func planComparisons(condition string) []comparison {
	key, _ := ParseExpression(condition)
	return comparisonsIn(slices.Collect(key.All()))
}

// paramNumber returns the number of a parameter such as $2, which may be cast. For anything else it returns 0.
func paramNumber(e *Expr) int {
	if e = e.Uncast(); !e.Is(Parameter) {
		return 0
	}
	number, _ := strconv.Atoi(strings.TrimPrefix(e.Name, "$")) // an InitPlan has none
	return number
}
