package indexing

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// FailingPart returns the innermost part of an expression that may raise an error for some row, or nil.
// An index works its expressions out for every row, so one bad row would fail the build, or later its own insert.
// Whatever is not known to be safe may raise.
func (t *Table) FailingPart(e *sqltree.Expr) *sqltree.Expr {
	for _, arg := range e.Args {
		if part := t.FailingPart(arg); part != nil {
			return part
		}
	}
	safe := true
	switch {
	case !e.Has(sqltree.Column):
		// A part without a column is the same for every row, and the query has computed it without an error.
	case e.Kind == sqltree.Call:
		safe = t.isSafeCall(e)
	case e.Kind == sqltree.Cast:
		safe = isSafeCast(t.TypeOf(e.Args[0]), e)
	case e.Kind == sqltree.Operator || e.Kind == sqltree.Any || e.Kind == sqltree.All:
		safe = t.isSafeOperator(e)
	case e.Kind == sqltree.Opaque:
		safe = false
	}
	if safe {
		return nil
	}
	return e
}

// totalFunctions lists the built-in functions that have a result for any arguments.
var totalFunctions = []string{
	"lower", "upper", "initcap", "casefold", "md5", "sha256", "btrim", "ltrim", "rtrim", "left", "right", "reverse", "replace", "translate",
	"strpos", "position", "starts_with", "char_length", "octet_length", "cardinality", "array_length", "string_to_array",
	"jsonb_typeof", "json_typeof", "jsonb_extract_path", "jsonb_extract_path_text", "to_tsvector", "floor", "ceil", "ceiling", "sign", "point", "date",
}

// dataArgument lists the built-in functions that have a result for any value of one argument, once the others are
// constants that the query has run with. It gives the place of that argument.
var dataArgument = map[string]int{
	"length": 0, "substr": 0, "substring": 0, "split_part": 0, "regexp_replace": 0, "lpad": 0, "rpad": 0, "round": 0, "trunc": 0, "mod": 0,
	"setweight": 0, "date_trunc": 1, "date_part": 1, "extract": 1, "timezone": 1, "date_bin": 1,
}

func (t *Table) isSafeCall(call *sqltree.Expr) bool {
	if slices.ContainsFunc(t.overloads(call), func(f catalog.Function) bool { return !f.Builtin }) {
		return false
	}
	if call.Name == "abs" {
		return slices.Contains([]string{"numeric", "real", "double precision"}, t.TypeOf(call.Args[0])) // the least integer has no opposite
	}
	place, listed := dataArgument[call.Name]
	for i, arg := range call.Args {
		listed = listed && (i == place || !arg.Has(sqltree.Column))
	}
	return listed || slices.Contains(totalFunctions, call.Name)
}

// widerTypes gives the types that hold every value of another.
var widerTypes = map[string][]string{
	"smallint": {"integer", "bigint", "numeric", "real", "double precision"},
	"integer":  {"bigint", "numeric", "real", "double precision"},
	"bigint":   {"numeric", "real", "double precision"},
	"real":     {"double precision"},
	"boolean":  {"integer"},
	"cidr":     {"inet"},
	"date":     {timestamp},
	timestamp:  {"date"},
}

func isSafeCast(from string, cast *sqltree.Expr) bool {
	if isText(cast.Type) || cast.Type == "bpchar" || cast.Type == "citext" {
		return true
	}
	// A precision, as in numeric(4, 2), may be too small.
	return strings.HasSuffix(cast.SQL, "::"+cast.Type) && (from == cast.Type || slices.Contains(widerTypes[from], cast.Type))
}

func (t *Table) isSafeOperator(e *sqltree.Expr) bool {
	first, last := e.Args[0], e.Args[len(e.Args)-1]
	switch left := t.TypeOf(first); e.Name {
	case "+", "-", "*":
		// Integers overflow. A numeric grows as it needs to, and times reach far beyond any that are stored.
		isTime, byConstant := left == "date" || left == timestamp, last.Kind == sqltree.Constant && last.Type != left
		return left == "numeric" || isTime && byConstant
	case "/":
		return last.Kind == sqltree.Constant && last.Name != "-1"
	case "%", "~", "~*", "!~", "~~", "~~*", "!~~":
		return last.Kind == sqltree.Constant // or a row may hold a zero, or a pattern that is not valid
	case "||":
		return !strings.HasSuffix(left, "[]") // arrays of different dimensions cannot be joined
	default:
		return slices.Contains(plainOperators, e.Name)
	}
}

// guardOf returns the terms that protect a key which may raise an error, as code ~ '^[0-9]+$' protects code::int.
// They are all that the scan tests before the key's own term, so the query has shown them to be enough.
// It returns nil if there are none, or if any of them cannot be in an index's predicate.
func (r *Requirements) guardOf(term *Term) []*Term {
	if term.IsJoined() {
		return nil // another join may have discarded the rows on which it fails
	}
	terms := r.Terms()
	before := terms[:slices.Index(terms, term)]
	guards := func(other *Term) bool {
		// A condition that picks by a value which the next call would change says nothing of the rows' form.
		describesRows := sharesColumn(other, term) || r.isState(other) || r.picksOfFewValues(other)
		return other.Implied || describesRows && r.canBePredicate(other)
	}
	if len(before) == 0 || slices.ContainsFunc(before, func(other *Term) bool { return !guards(other) }) {
		return nil
	}
	return before
}

// guarded designs a B-tree on a term's key that may raise, with the query's guard as its predicate. It returns nil if there is none.
func (r *Requirements) guarded(term *Term) *Candidate {
	searchable := term.Test >= Equal && term.Test <= Range && r.Root != nil
	if !searchable || r.FailingPart(term.Key) == nil || !r.fitsBTree(term.Key) {
		return nil
	}
	guard := r.guardOf(term)
	if guard == nil {
		return nil
	}
	return r.estimate(parsedIndex{method: "btree", keys: []key{r.keyFor(term)}, predicate: guard})
}
