package indexing

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

const (
	timestamptz = "timestamp with time zone"
	timestamp   = "timestamp without time zone"
)

var typeModifier = lazyregexp.New(`\([^)]*\)`)

// TypeOf returns an expression's type without its length or precision, or "" if that is not known.
func (t *Table) TypeOf(e *sqltree.Expr) string {
	switch e.Kind {
	case sqltree.Column:
		if !t.Owns(e) {
			return ""
		}
		name := t.Column(e.Name).Type
		if strings.Contains(name, "(") {
			return typeModifier().ReplaceAllString(name, "")
		}
		return name
	case sqltree.Constant, sqltree.Cast:
		return e.Type
	case sqltree.Collate:
		return t.TypeOf(e.Args[0])
	case sqltree.Call:
		return t.resultOf(e)
	case sqltree.Operator:
		return t.operatorResult(e)
	case sqltree.Form:
		if e.Is(sqltree.Form, "COALESCE", "NULLIF", "GREATEST", "LEAST") {
			return cmp.Or(t.TypeOf(e.Args[0]), t.TypeOf(e.Args[len(e.Args)-1]))
		}
	}
	return ""
}

func (t *Table) operatorResult(e *sqltree.Expr) string {
	left, right := t.TypeOf(e.Args[0]), t.TypeOf(e.Args[len(e.Args)-1])
	isDifference := e.Name == "-" && left == right
	switch {
	case e.Name == "->>" || e.Name == "#>>":
		return "text"
	case isDifference && (left == timestamp || left == timestamptz):
		return "interval"
	case isDifference && left == "date":
		return "integer"
	case e.Name == "||":
		return cmp.Or(left, right)
	case slices.Contains([]string{"->", "#>", "+", "-", "*", "/", "%"}, e.Name):
		return left
	default:
		return ""
	}
}

// wellKnown gives the results of built-in functions that are immutable in every form, for a plan without a catalog.
var wellKnown = map[string]string{
	"lower": "text", "upper": "text", "initcap": "text", "md5": "text", "btrim": "text", "ltrim": "text", "rtrim": "text", "left": "text",
	"right": "text", "substr": "text", "substring": "text", "reverse": "text", "replace": "text", "regexp_replace": "text", "split_part": "text",
	"translate": "text", "lpad": "text", "rpad": "text", "jsonb_extract_path_text": "text", "char_length": "integer", "cardinality": "integer",
	"abs": "", "round": "", "floor": "", "ceil": "", "mod": "", "setweight": "tsvector", "string_to_array": "text[]",
	"int4range": "int4range", "int8range": "int8range", "numrange": "numrange", "daterange": "daterange", "tsrange": "tsrange", "tstzrange": "tstzrange",
}

func (t *Table) resultOf(call *sqltree.Expr) string {
	fitting := t.overloads(call)
	if len(fitting) == 0 && call.Name == "to_tsvector" {
		return "tsvector"
	}
	if len(fitting) == 0 {
		return wellKnown[call.Name]
	}
	differs := func(f catalog.Function) bool {
		return f.Result != fitting[0].Result || strings.HasPrefix(f.Result, "any")
	}
	if slices.ContainsFunc(fitting, differs) {
		return ""
	}
	return fitting[0].Result
}

// overloads returns the functions that a call may mean. A plan spells out the casts of arguments, so their types match exactly.
func (t *Table) overloads(call *sqltree.Expr) []catalog.Function {
	named := lists.Filter(t.Server.Functions, func(f catalog.Function) bool { return f.Name == call.Name })
	if len(named) <= 1 {
		return named
	}
	types := lists.Map(call.Args, t.TypeOf)
	for _, polymorphic := range [...]bool{false, true} {
		fits := func(is, wants string) bool {
			takesAny := polymorphic && strings.HasPrefix(wants, "any")
			return is == "" || is == wants || takesAny
		}
		fitting := lists.Filter(named, func(f catalog.Function) bool { return slices.EqualFunc(types, f.Arguments, fits) })
		if len(fitting) > 0 {
			return fitting
		}
	}
	return named // as with default or variadic arguments
}

// perRow lists the built-in functions that give each row another value.
var perRow = []string{"random", "random_normal", "clock_timestamp", "timeofday", "nextval", "gen_random_uuid", "uuidv4", "uuidv7"}

// VolatileCall returns a call in the expression that is made anew for each row, or nil.
func (t *Table) VolatileCall(e *sqltree.Expr) *sqltree.Expr {
	return e.Find(func(part *sqltree.Expr) bool {
		return part.Kind == sqltree.Call && (slices.Contains(perRow, part.Name) ||
			slices.ContainsFunc(t.overloads(part), func(f catalog.Function) bool { return f.Volatility == "volatile" }))
	})
}

// IsUsersCall reports whether e calls a function that does not come with PostgreSQL. Without a catalog that is likely, not certain.
func (t *Table) IsUsersCall(e *sqltree.Expr) bool {
	if e.Kind != sqltree.Call || e.Window != nil {
		return false
	}
	if fitting := t.overloads(e); len(fitting) > 0 {
		return !fitting[0].Builtin
	}
	_, known := wellKnown[e.Name]
	return !known && len(t.Server.Functions) == 0
}

// Immutable reports whether an expression gives the same value for the same row at any time. Whatever is not known to be so is not.
func (t *Table) Immutable(e *sqltree.Expr) bool {
	return !e.HasFunc(func(part *sqltree.Expr) bool { return !t.immutableStep(part) })
}

func (t *Table) immutableStep(e *sqltree.Expr) bool {
	switch e.Kind {
	case sqltree.Opaque, sqltree.Parameter, sqltree.Subplan, sqltree.Clock:
		return false
	case sqltree.Column:
		return t.Owns(e) && !slices.Contains(systemColumns, e.Name) && !t.Column(e.Name).Virtual
	case sqltree.Constant:
		return e.Name != "?" // a masked one
	case sqltree.Call:
		return t.immutableCall(e)
	case sqltree.Cast:
		return t.immutableCast(e)
	case sqltree.Operator, sqltree.Any, sqltree.All:
		return t.immutableOperator(e)
	case sqltree.Form:
		return e.Name != "ROW"
	default:
		return true
	}
}

func (t *Table) immutableCall(e *sqltree.Expr) bool {
	if fitting := t.overloads(e); len(fitting) > 0 {
		return lists.Every(fitting, func(f catalog.Function) bool { return f.Volatility == "immutable" })
	}
	_, known := wellKnown[e.Name]
	return known || e.Name == "to_tsvector" && len(e.Args) == 2
}

// Casts within these types heed no setting. Those of times and arrays to and from text do.
var plainTypes = []string{
	"text", "character varying", "character", "bpchar", "smallint", "integer", "bigint", "numeric", "real", "double precision",
	"boolean", "uuid", "json", "jsonb", "inet", "cidr", "citext",
}

func (t *Table) immutableCast(e *sqltree.Expr) bool {
	from := t.TypeOf(e.Args[0])
	isLocalTime := func(name string) bool { return name == "date" || name == timestamp }
	if from == e.Type || isLocalTime(from) && isLocalTime(e.Type) {
		return true
	}
	// A plan alone does not give a column's type, but the text functions around such a cast suggest a varchar.
	likelyVarchar := from == "" && t.Root == nil && e.Type == "text"
	return likelyVarchar || slices.Contains(plainTypes, e.Type) && slices.Contains(plainTypes, from)
}

var plainOperators = []string{
	"=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/", "%", "&", "|", "||", "->", "->>", "#>", "#>>",
	"~", "~*", "!~", "~~", "~~*", "!~~", "?", "@>", "IS DISTINCT FROM",
}

func (t *Table) immutableOperator(e *sqltree.Expr) bool {
	left, right := t.TypeOf(e.Args[0]), t.TypeOf(e.Args[len(e.Args)-1])
	switch {
	case !slices.Contains(plainOperators, e.Name):
		return false
	case e.Name == "||":
		// Text joined to anything else goes through that type's output function.
		return left == right || t.Root == nil
	case left == timestamptz || right == timestamptz:
		return left == right
	default:
		// A value of unknown type beside an interval may be a timestamptz, and that sum depends on the time zone.
		bothKnown := left != "" && right != ""
		return bothKnown || left != "interval" && right != "interval"
	}
}

func isText(name string) bool { return name == "text" || name == "character varying" }

// unordered lists the built-in types that have = or <, but no B-tree operator class.
var unordered = []string{"box", "circle", "line", "lseg", "path", "point", "polygon", "json", "xml", "xid", "cid", "aclitem"}

// Indexable reports whether an index may hold the expression for every row.
func (t *Table) Indexable(e *sqltree.Expr) bool { return t.Immutable(e) && t.FailingPart(e) == nil }

// Sortable reports whether a B-tree can hold the key for every row.
func (t *Table) Sortable(e *sqltree.Expr) bool { return t.fitsBTree(e) && t.FailingPart(e) == nil }

func (t *Table) fitsBTree(e *sqltree.Expr) bool {
	if e.Kind == sqltree.Cast && t.TypeOf(e.Args[0]) == "" && e.Args[0].Kind == sqltree.Column {
		return false
	}
	return t.Immutable(e) && !t.MayBeLong(e) && !slices.Contains(unordered, strings.TrimSuffix(t.TypeOf(e), "[]"))
}
