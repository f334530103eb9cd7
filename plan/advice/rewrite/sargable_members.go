package rewrite

import (
	"encoding/json"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// fromField writes a test of a jsonb field's text as containment. A text that is itself JSON may come of a number
// or an object as well as of a string, so that is left alone.
func (w *Rewriter) fromField(c comparison) (condition, why string) {
	value := uncastText(c.values[0])
	isPlainText := value.IsLiteral(sqltree.String) && !json.Valid([]byte(value.Name))
	if c.operator != "=" || !c.key.Is(sqltree.Operator, "->>") || !isPlainText {
		return "", ""
	}
	name, field := c.key.Args[0], uncastText(c.key.Args[1])
	if w.column(name).BaseType != "jsonb" || !field.IsLiteral(sqltree.String) {
		return "", ""
	}
	object, _ := json.Marshal(map[string]string{field.Name: value.Name}) // strings cannot fail
	return w.text(name) + " @> " + sqltext.Quote(string(object)), "The compared text can come only from a JSON string, so @> matches the same rows as ->>."
}

// fromArray writes "value = ANY (column)" as containment.
func (w *Rewriter) fromArray(e *sqltree.Expr) (condition, why string) {
	value, name := e.Args[0], e.Args[1]
	element, isArray := strings.CutPrefix(w.column(name).BaseType, "_")
	takesAnyType := value.IsLiteral(sqltree.String) || value.Is(sqltree.Parameter)
	isFittingNumber := value.IsLiteral(sqltree.Number) && w.typeOf(value).Name == "int4" && integerBits[element] >= integerBits["int4"]
	isKnownElement := isText(element) || isInteger(element) || element == "uuid"
	isElement := isKnownElement && (takesAnyType || isFittingNumber)
	if !isArray || !isElement {
		return "", ""
	}
	cast := w.operand(value) + "::" + element
	if !value.Is(sqltree.Parameter) || !isInteger(element) {
		return w.text(name) + " @> ARRAY[" + cast + "]", "The value has the same type as the array's elements."
	}
	// A driver may bind a wider number, which the cast would round or refuse.
	most := strconv.FormatUint(1<<(integerBits[element]-1)-1, 10)
	guarded := "CASE WHEN " + w.text(value) + " BETWEEN -" + most + " - 1 AND " + most + " THEN " + cast + " END"
	return and(w.text(e), w.text(name)+" @> ARRAY["+guarded+"]"), alsoChecked
}

// onlyElement returns the column in ARRAY[column], with or without a cast to an array of its own type. For anything else it returns nil.
func (w *Rewriter) onlyElement(array *sqltree.Expr) *sqltree.Expr {
	list := array
	if array.Is(sqltree.Cast) {
		list = array.Args[0]
	}
	if !list.Is(sqltree.Form, "ARRAY") || len(list.Args) != 1 {
		return nil
	}
	own, element := w.column(list.Args[0]), strings.TrimSuffix(array.Name, "[]")
	keepsType := list == array || element == own.BaseType || isText(element) && isText(own.BaseType)
	if !own.isScalar() || !own.fitsInArray() || !keepsType {
		return nil
	}
	return list.Args[0]
}

// fromContainment writes "array @> ARRAY[column]" as = ANY, which the column's B-tree serves.
func (w *Rewriter) fromContainment(e *sqltree.Expr) (condition, why string) {
	for side, single := range e.Args {
		isContained := e.Name == "&&" || (e.Name == "@>") == (side == 1)
		if element := w.onlyElement(single); isContained && element != nil {
			return w.text(element) + " = ANY (" + w.text(e.Args[1-side]) + ")", "An array contains a value if one of its elements is equal to it."
		}
	}
	return "", ""
}
