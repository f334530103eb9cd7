package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/internal/expr"
)

// A valueType is what is known of an expression's type. The zero value may be any type.
type valueType struct {
	facts.Type      // either part may be empty
	builtin    bool // the type is one of PostgreSQL's own, whether or not it is known which
}

// These are categories of pg_type.
const (
	arrayCategory  = "A"
	recordCategory = "C"
	timeCategory   = "D"
	numberCategory = "N"
	pseudoCategory = "P"
	stringCategory = "S"
)

// categories has the built-in types that queries often cast to.
var categories = map[string]string{
	"int2": numberCategory, "int4": numberCategory, "int8": numberCategory, "numeric": numberCategory, "float4": numberCategory, "float8": numberCategory,
	"text": stringCategory, "varchar": stringCategory, "bpchar": stringCategory,
	date: timeCategory, local: timeCategory, instant: timeCategory,
	"interval": "T", "bool": "B", "uuid": "U", "json": "U", "jsonb": "U",
}

func builtinType(name string) valueType {
	return valueType{facts.Type{Name: name, Category: categories[name]}, true}
}

func catalogType(t facts.Type) valueType {
	return valueType{t, t.Name != "" && t.Name != "citext" && !strings.Contains(t.Name, ".")}
}

// mayBe reports whether a value may be of a type, or of one that the server turns into it unasked.
func (t valueType) mayBe(other facts.Type) bool {
	switch {
	case t.Name == untyped:
		return false
	case t == valueType{}, other.Category == pseudoCategory:
		return true
	case t.builtin && t.Category == arrayCategory && other.Category == arrayCategory:
		return categories[strings.TrimPrefix(t.Name, "_")] == categories[strings.TrimPrefix(other.Name, "_")]
	case catalogType(other).builtin:
		return t.Category == other.Category || t.Category == ""
	default:
		return t.Name == other.Name
	}
}

func castType(cast *expr.Expr) valueType {
	name, isArray := strings.CutSuffix(cast.Name, "[]")
	name = strings.TrimSuffix(name, "()")
	switch {
	case categories[name] == "":
		return valueType{}
	case isArray:
		return valueType{facts.Type{Name: "_" + name, Category: arrayCategory}, true}
	default:
		return builtinType(name)
	}
}

// typeOf works out as much of an expression's type as the rewrites need. It errs towards knowing less.
func (w *Rewriter) typeOf(e *expr.Expr) valueType {
	t, seen := w.types[e]
	if !seen {
		t = w.inferType(e)
		w.types[e] = t
	}
	return t
}

func (w *Rewriter) inferType(e *expr.Expr) valueType {
	isCustom := func(arg *expr.Expr) bool { return !w.typeOf(arg).builtin }
	number, isInt := integer(e)
	switch {
	case e.Is(expr.Column):
		return w.columnType(w.column(e))
	case e.Is(expr.Cast):
		return castType(e)
	case e.Is(expr.Scalar):
		return w.resultType(e.Query)
	case isInt && number == int64(int32(number)):
		return builtinType("int4")
	case isInt:
		return builtinType("int8")
	case e.IsLiteral(expr.Number):
		return builtinType("numeric")
	case e.IsLiteral(expr.String), e.Is(expr.Parameter), e.Is(expr.Null):
		return builtinType(untyped)
	case e.Is(expr.Call, "count") && w.callsOwn(e):
		return builtinType("int8")
	case e.Is(expr.Call, "lower", "upper", "btrim", "concat") && w.callsOwn(e) && e.Args != nil && w.typeOf(e.Args[0]).Category == stringCategory:
		return builtinType("text")
	case e.Is(expr.Opaque), e.Is(expr.Form, "ROW"), e.Is(expr.Call) && !w.callsOwn(e):
		return valueType{}
	case slices.ContainsFunc(e.Args, isCustom), w.isOverloaded(e):
		return valueType{}
	case isTime(w.timeType(e)):
		return builtinType(w.timeType(e))
	case e.Is(expr.Operator, "->>", "#>>"):
		return builtinType("text")
	case e.Is(expr.Operator, "+", "-", "*", "/"), e.Is(expr.Form, "COALESCE"), e.Is(expr.Call, "sum", "avg", "min", "max"):
		return w.commonType(e)
	default:
		return valueType{builtin: true}
	}
}

// commonType is for an operation whose result is of its operands' category, if they share one.
func (w *Rewriter) commonType(e *expr.Expr) valueType {
	category, whole, exact := "", true, true
	for _, arg := range e.Args {
		t := w.typeOf(arg)
		if t.Name == untyped {
			continue
		}
		if t.Category != numberCategory && t.Category != stringCategory || category != "" && t.Category != category {
			return valueType{builtin: true}
		}
		category, whole, exact = t.Category, whole && isInteger(t.Name), exact && (isInteger(t.Name) || t.Name == "numeric")
	}
	switch {
	case category == "" || !exact:
		return valueType{facts.Type{Category: category}, true}
	case whole && e.Name != "avg":
		return builtinType("int8") // or a narrower one; what matters is that it can overflow
	default:
		return builtinType("numeric")
	}
}

func (w *Rewriter) columnType(c column) valueType {
	if c.Type == "" && c.made != nil {
		// A subquery makes text of a string that has no type.
		if t := w.typeOf(c.made); t.Name != untyped {
			return t
		}
	}
	return catalogType(facts.Type{Name: c.Type, Category: c.Category})
}

// resultType returns that of a query's only column.
func (w *Rewriter) resultType(q *expr.Query) valueType {
	if outputs := w.outputs(q); len(outputs) == 1 {
		return w.columnType(outputs[0])
	}
	return valueType{}
}

func isInteger(typeName string) bool {
	return typeName == "int2" || typeName == "int4" || typeName == "int8"
}

func isText(typeName string) bool { return typeName == "text" || typeName == "varchar" }
