package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// written lists the operators and functions that the rewrites add to a statement.
var written = []string{"=", "<", "<=", ">", ">=", "+", "-", "@>", "||", "~", "~~*", "to_timestamp", "timezone"}

// routine returns what the catalog says of the functions with an expression's name. One that it lacks is taken to be volatile.
func (w *Rewriter) routine(e *sqltree.Expr) catalog.Routine {
	for _, r := range w.schema.Routines {
		if r.Name == e.Name {
			return r
		}
	}
	return catalog.Routine{Volatile: true}
}

// isBuiltin reports whether e is a plain call of PostgreSQL's own function of one of the names.
func (w *Rewriter) isBuiltin(e *sqltree.Expr, names ...string) bool {
	isPlainCall := e.Is(sqltree.Call, names...) && !e.Modified && e.Window == nil
	return isPlainCall && w.callsBuiltin(e)
}

// callsBuiltin reports whether a call is sure to be of a function of PostgreSQL's own.
func (w *Rewriter) callsBuiltin(call *sqltree.Expr) bool {
	return call.Schema == "pg_catalog" || call.Schema == "" && !w.routine(call).Custom
}

// isField reports whether e has the form o.name or (o).name. If o has no such column, that calls name(o).
func isField(e *sqltree.Expr) bool {
	isQualified, selectsField := e.Is(sqltree.Column) && e.Alias != "", e.Is(sqltree.Opaque) && e.Name != ""
	return (isQualified || selectsField) && e.Name != "*"
}

// isUnpredictable reports whether e may be volatile, or may be an aggregate or a set although it is not written as a call.
func (w *Rewriter) isUnpredictable(e *sqltree.Expr) bool {
	switch {
	case e.Is(sqltree.Call):
		return w.routine(e).Volatile
	case isField(e) && !w.column(e).found:
		r := w.routine(e)
		changesRowCount := r.Aggregate || r.Set
		isUnknown := r.Volatile || r.Custom
		return r.Name != "" && (changesRowCount || isUnknown)
	case slices.ContainsFunc(e.Operators, func(name string) bool { return strings.Contains(name, ".") }):
		return true // OPERATOR(schema.name) has not been looked up
	default:
		return slices.ContainsFunc(w.schema.Overloads, func(o catalog.Overload) bool { return o.Volatile && w.mayCall(e, o) })
	}
}

func (w *Rewriter) isOverloaded(e *sqltree.Expr) bool {
	return slices.ContainsFunc(w.schema.Overloads, func(o catalog.Overload) bool { return w.mayCall(e, o) })
}

// mayCall reports whether the server may choose an overload for an expression.
func (w *Rewriter) mayCall(e *sqltree.Expr, o catalog.Overload) bool {
	switch {
	case o.Name == catalog.WrittenCast:
		return e.Is(sqltree.Cast) && w.typeOf(e.Args[0]).mayBe(o.Left) && castType(e).mayBe(o.Right)
	case e.Operators == nil, o.Name != catalog.ImplicitCast && !slices.Contains(e.Operators, o.Name):
		return false
	case e.Is(sqltree.Opaque):
		return o.Name != catalog.ImplicitCast
	}
	left := w.typeOf(e.Args[0])
	return slices.ContainsFunc(w.comparedTypes(e), func(right valueType) bool {
		if o.Name == catalog.ImplicitCast {
			castsLeft, castsRight := left.mayBe(o.Left) && right.mayBe(o.Right), right.mayBe(o.Left) && left.mayBe(o.Right)
			return castsLeft || castsRight
		}
		// A string or a parameter takes the type that the operator asks for.
		leftFits, rightFits := left.mayBe(o.Left) || left.Name == untyped, right.mayBe(o.Right) || right.Name == untyped
		return leftFits && rightFits
	})
}

// comparedTypes returns the types of an operator's right operands.
func (w *Rewriter) comparedTypes(e *sqltree.Expr) []valueType {
	switch {
	case e.Query != nil:
		return []valueType{w.resultType(e.Query)}
	case e.Is(sqltree.Any), e.Is(sqltree.All):
		if element, isArray := strings.CutPrefix(w.typeOf(e.Args[1]).Name, "_"); isArray {
			return []valueType{builtinType(element)}
		}
		return []valueType{{}}
	}
	return lists.Map(e.Args[1:], w.typeOf)
}

// hideOverloaded makes each operator and cast that may not be PostgreSQL's own Opaque, so that no rewrite relies on its meaning.
func (w *Rewriter) hideOverloaded() {
	w.overloaded = lists.Filter(w.Exprs, w.isOverloaded)
	for _, e := range w.overloaded {
		e.Kind, e.Name = sqltree.Opaque, ""
	}
}

// addsOverloaded reports whether a rewrite has an operator or a cast of its own making that may not be PostgreSQL's,
// as @> is not where intarray is installed.
func (w *Rewriter) addsOverloaded(sql string) bool {
	if w.schema.Overloads == nil {
		return false
	}
	opened := w.withViewsOpen()
	before := append(lists.Map(w.overloaded, w.text), lists.Map(opened.overloaded, opened.text)...)
	after := read(sql, w.schema)
	return after == nil || slices.ContainsFunc(after.Exprs, func(e *sqltree.Expr) bool {
		return after.isOverloaded(e) && !slices.Contains(before, after.text(e))
	})
}
