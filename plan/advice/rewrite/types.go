package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// A valueType is what is known of an expression's type. The zero value may be any type.
type valueType struct {
	catalog.Type      // either part may be empty
	builtin      bool // the type is one of PostgreSQL's own, whether or not it is known which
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
	return valueType{catalog.Type{Name: name, Category: categories[name]}, true}
}

func catalogType(t catalog.Type) valueType {
	return valueType{t, t.Name != "" && t.Name != "citext" && !strings.Contains(t.Name, ".")}
}

// mayBe reports whether a value may be of a type, or of one that the server turns into it unasked.
func (t valueType) mayBe(other catalog.Type) bool {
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

func castType(cast *sqltree.Expr) valueType {
	name, isArray := strings.CutSuffix(cast.Name, "[]")
	name = strings.TrimSuffix(name, "()")
	switch {
	case categories[name] == "":
		return valueType{}
	case isArray:
		return valueType{catalog.Type{Name: "_" + name, Category: arrayCategory}, true}
	default:
		return builtinType(name)
	}
}

// typeOf works out as much of an expression's type as the rewrites need. It errs towards knowing less.
func (w *Rewriter) typeOf(e *sqltree.Expr) valueType {
	t, seen := w.types[e]
	if !seen {
		t = w.inferType(e)
		w.types[e] = t
	}
	return t
}

func (w *Rewriter) inferType(e *sqltree.Expr) valueType {
	isCustom := func(arg *sqltree.Expr) bool { return !w.typeOf(arg).builtin }
	number, isInt := integer(e)
	keepsText := e.Is(sqltree.Call, "lower", "upper", "btrim", "concat") && w.callsBuiltin(e) && e.Args != nil
	switch {
	case e.Is(sqltree.Column):
		return w.columnType(w.column(e))
	case e.Is(sqltree.Cast):
		return castType(e)
	case e.Is(sqltree.Scalar):
		return w.resultType(e.Query)
	case isInt && number == int64(int32(number)):
		return builtinType("int4")
	case isInt:
		return builtinType("int8")
	case e.IsLiteral(sqltree.Number):
		return builtinType("numeric")
	case e.IsLiteral(sqltree.String), e.Is(sqltree.Parameter), e.Is(sqltree.Null):
		return builtinType(untyped)
	case e.Is(sqltree.Call, "count") && w.callsBuiltin(e):
		return builtinType("int8")
	case keepsText && w.typeOf(e.Args[0]).Category == stringCategory:
		return builtinType("text")
	case e.Is(sqltree.Opaque), e.Is(sqltree.Form, "ROW"), e.Is(sqltree.Call) && !w.callsBuiltin(e):
		return valueType{}
	case slices.ContainsFunc(e.Args, isCustom), w.isOverloaded(e):
		return valueType{}
	case isTime(w.timeType(e)):
		return builtinType(w.timeType(e))
	case e.Is(sqltree.Operator, "->>", "#>>"):
		return builtinType("text")
	case e.Is(sqltree.Operator, "+", "-", "*", "/"), e.Is(sqltree.Form, "COALESCE", "NULLIF"), e.Is(sqltree.Call, "sum", "avg", "min", "max", "abs"):
		return w.commonType(e)
	case e.Is(sqltree.Call, spreadFunctions...):
		return w.commonType(e)
	case e.Is(sqltree.Call, "round") && e.Args != nil && w.typeOf(e.Args[0]).Name == "numeric":
		return builtinType("numeric")
	default:
		return valueType{builtin: true}
	}
}

// commonType is for an operation whose result is of its operands' category, if they share one.
func (w *Rewriter) commonType(e *sqltree.Expr) valueType {
	category, whole, exact := "", true, true
	for _, arg := range e.Args {
		t := w.typeOf(arg)
		if t.Name == untyped {
			continue
		}
		isKnown, differs := t.Category == numberCategory || t.Category == stringCategory, category != "" && t.Category != category
		if !isKnown || differs {
			return valueType{builtin: true}
		}
		category, whole = t.Category, whole && isInteger(t.Name)
		exact = exact && (isInteger(t.Name) || t.Name == "numeric")
	}
	switch {
	case category == "" || !exact:
		return valueType{catalog.Type{Category: category}, true}
	case whole && e.Name != "avg" && !e.Is(sqltree.Call, spreadFunctions...):
		return builtinType("int8") // or a narrower one; what matters is that it can overflow
	default:
		return builtinType("numeric")
	}
}

func (w *Rewriter) columnType(c column) valueType {
	if c.BaseType == "" && c.made != nil {
		// A subquery makes text of a string that has no type.
		if t := w.typeOf(c.made); t.Name != untyped {
			return t
		}
	}
	return catalogType(catalog.Type{Name: c.BaseType, Category: c.Category})
}

// resultType returns that of a query's only column.
func (w *Rewriter) resultType(q *sqltree.Query) valueType {
	if outputs := w.outputs(q); len(outputs) == 1 {
		return w.columnType(outputs[0])
	}
	return valueType{}
}

func isInteger(typeName string) bool {
	return typeName == "int2" || typeName == "int4" || typeName == "int8"
}

func isText(typeName string) bool { return typeName == "text" || typeName == "varchar" }
