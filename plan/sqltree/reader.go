package sqltree

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/sqltext"
)

// A reader turns the parser's tree into ours. It writes each node's SQL itself, since the parser's Deparse loses brackets.
// The zero value reads an expression as a plan or a catalog prints it. With an editor, it reads a part of that statement.
type reader struct {
	editor *editor
	query  *Query
	join   *Source
	// replace, if not nil, may put another node in the place of each that has been read.
	replace func(*Expr) *Expr
}

// unspelled stands for the SQL of a node that a plan never prints, or that is not understood.
const unspelled = "(…)"

// read returns nil for an empty node.
func (r reader) read(node *pg.Node) *Expr {
	if node.GetNode() == nil {
		return nil
	}
	e := r.newExpr(node)
	switch n := pgnode.Unwrap(node).(type) {
	case *pg.ColumnRef:
		fillColumn(e, pgnode.NamesOf(n.Fields))
	case *pg.A_Const:
		fillConstant(e, n)
	case *pg.ParamRef:
		e.Kind, e.Name = Parameter, "$"+strconv.Itoa(int(n.Number))
		e.SQL = e.Name
	case *pg.SQLValueFunction:
		e.Kind, e.Name = Clock, strings.ToUpper(keywordOf(node))
		e.SQL = e.Name
	case *pg.TypeCast:
		r.fillCast(e, n)
	case *pg.CollateClause:
		e.Kind, e.Name, e.Args = Collate, qualifiedName(n.Collname), r.readAll(n.Arg)
		e.SQL = e.Args[0].Operand() + " COLLATE " + e.Name
	case *pg.FuncCall:
		r.fillCall(e, n)
	case *pg.A_Expr:
		r.fillOperator(e, n)
	case *pg.BoolExpr:
		r.fillLogic(e, n)
	case *pg.NullTest:
		r.fillTest(e, n.Arg, n.Nulltesttype.String())
	case *pg.BooleanTest:
		r.fillTest(e, n.Arg, n.Booltesttype.String())
	case *pg.CoalesceExpr, *pg.MinMaxExpr, *pg.RowExpr, *pg.A_ArrayExpr:
		r.fillForm(e, strings.ToUpper(keywordOf(node)), pgnode.NodesIn(n)...)
	case *pg.A_Indirection:
		r.fillIndirection(e, n)
	case *pg.CaseExpr:
		r.fillCase(e, n)
	case *pg.SubLink:
		r.fillSublink(e, n)
	case *pg.List, *pg.A_Indices, *pg.NamedArgExpr, *pg.ResTarget, *pg.MultiAssignRef, *pg.SetToDefault, *pg.GroupingSet, *pg.GroupingFunc,
		*pg.RangeTableSample, *pg.RangeVar, *pg.String, *pg.XmlExpr, *pg.JsonObjectConstructor, *pg.JsonArrayConstructor,
		*pg.JsonKeyValue, *pg.JsonValueExpr, *pg.JsonIsPredicate:
		e.Args = r.readAll(pgnode.NodesIn(n)...)
	default:
		r.markUnfamiliar()
		e.Args = r.readAll(pgnode.NodesIn(n)...)
	}
	if r.replace != nil {
		return r.replace(e)
	}
	return r.adopt(e)
}

func (r reader) readAll(nodes ...*pg.Node) (all []*Expr) {
	for _, node := range nodes {
		if e := r.read(node); e != nil {
			all = append(all, e)
		}
	}
	return all
}

func (r reader) newExpr(node *pg.Node) *Expr {
	e := &Expr{SQL: unspelled, In: r.query, Join: r.join}
	if d := r.editor; d != nil {
		d.statement.Exprs, d.nodes[e] = append(d.statement.Exprs, e), node
	}
	return e
}

func (r reader) adopt(e *Expr) *Expr {
	if r.editor != nil {
		for _, arg := range e.Args {
			arg.Parent = e
		}
	}
	return e
}

func (r reader) markUnfamiliar() {
	if r.editor != nil {
		r.editor.statement.Unfamiliar = true
	}
}

func (r reader) sortKeys(nodes []*pg.Node) (keys []SortKey) {
	for _, node := range nodes {
		by := node.GetSortBy()
		if by.SortbyDir == pg.SortByDir_SORTBY_USING {
			unknown := r.newExpr(by.Node)
			unknown.Args = r.readAll(by.Node)
			keys = append(keys, SortKey{Expr: r.adopt(unknown)})
			continue
		}
		key := SortKey{Expr: r.read(by.Node), Descending: by.SortbyDir == pg.SortByDir_SORTBY_DESC}
		key.NullsFirst = by.SortbyNulls == pg.SortByNulls_SORTBY_NULLS_FIRST || key.Descending && by.SortbyNulls != pg.SortByNulls_SORTBY_NULLS_LAST
		keys = append(keys, key)
	}
	return keys
}

func fillColumn(e *Expr, names []string) {
	names = append([]string{"", ""}, names...)
	last := len(names) - 1
	e.Kind, e.Schema, e.Alias, e.Name, e.SQL = Column, names[last-2], names[last-1], names[last], "*"
	if e.Name != "*" {
		e.SQL = sqltext.Identifier(e.Name)
	}
}

// fillConstant leaves a bit string Opaque.
func fillConstant(e *Expr, value *pg.A_Const) {
	switch {
	case value.Isnull:
		e.Kind, e.SQL = Null, "NULL"
		return
	case value.GetSval() != nil:
		e.Literal, e.Name = String, value.GetSval().Sval
	case value.GetIval() != nil:
		e.Literal, e.Name = Number, strconv.Itoa(int(value.GetIval().Ival))
	case value.GetFval() != nil:
		e.Literal, e.Name = Number, value.GetFval().Fval
	case value.GetBoolval() != nil:
		e.Literal, e.Name = Boolean, strconv.FormatBool(value.GetBoolval().Boolval)
	default:
		return
	}
	e.Kind, e.SQL = Constant, e.Name
	if e.Literal == String {
		e.SQL = sqltext.Quote(e.Name)
	}
}

// typeNames turns the parser's names for the standard's types back into those that the server prints.
var typeNames = map[string]string{
	"int2": "smallint", "int4": "integer", "int8": "bigint", "float4": "real", "float8": "double precision", "bool": "boolean",
	"varchar": "character varying", "varbit": "bit varying", "timestamp": "timestamp without time zone",
	"timestamptz": "timestamp with time zone", "time": "time without time zone", "timetz": "time with time zone",
	"numeric": "numeric", "interval": "interval", "bit": "bit",
}

func (r reader) fillCast(e *Expr, cast *pg.TypeCast) {
	to, arg := cast.TypeName, r.read(cast.Arg)
	e.Args = []*Expr{arg}
	if to.Typmods != nil && pgnode.LastName(to.Names) == "interval" {
		return // its modifier is a bit mask, which cannot be spelled
	}
	e.Kind, e.Name = Cast, strings.TrimPrefix(strings.Join(pgnode.NamesOf(to.Names), "."), "pg_catalog.")
	e.Type = cmp.Or(typeNames[pgnode.LastName(to.Names)], qualifiedName(to.Names))
	spelled := e.Type
	if to.Typmods != nil {
		spelled = qualifiedName(to.Names) + "(" + joinSQL(reader{}.readAll(to.Typmods...)) + ")"
		e.Name, e.Size = e.Name+"()", int(to.Typmods[0].GetAConst().GetIval().GetIval())
	}
	if to.ArrayBounds != nil {
		e.Name, e.Type, spelled = e.Name+"[]", e.Type+"[]", spelled+"[]"
	}
	e.SQL = arg.Operand() + "::" + spelled

	// A plan folds the cast of a constant, and a catalog keeps it. Both are read as a constant of that type.
	isPlainConstant := arg.Is(Constant) && (arg.Type == "" || arg.Type == "character varying")
	if r.editor == nil && isPlainConstant {
		*e = Expr{Kind: Constant, Literal: String, Name: arg.Name, Type: e.Type, SQL: sqltext.Quote(arg.Name)}
		if e.Type != "text" {
			e.SQL += "::" + spelled
		}
	}
}

func (r reader) fillCall(e *Expr, call *pg.FuncCall) {
	name, schema, args := pgnode.LastName(call.Funcname), pgnode.LastName(call.Funcname[:len(call.Funcname)-1]), r.readAll(call.Args...)
	if schema == planSchema && r.editor == nil {
		*e = *fromPlan(name, args)
		return
	}
	e.Args = slices.Clone(args)
	for _, key := range r.sortKeys(call.AggOrder) {
		e.Args = append(e.Args, key.Expr)
	}
	e.Args = append(e.Args, r.readAll(call.AggFilter)...)
	isSpecial := call.FuncVariadic || call.AggFilter != nil || call.AggWithinGroup
	if r.editor == nil && isSpecial {
		return // its SQL would not tell it from the plain call
	}
	e.Kind, e.Schema, e.Name = Call, schema, name
	e.Distinct, e.CountsAll, e.Modified = call.AggDistinct, call.AggStar, len(e.Args) > len(args) || call.FuncVariadic
	e.Ordered = call.AggOrder != nil
	if call.AggFilter != nil {
		e.Filter = e.Args[len(e.Args)-1]
	}
	if over := call.Over; over != nil {
		e.Window = r.window(over, over.Name+over.Refname)
	}
	switch {
	case call.AggStar:
		e.SQL = qualifiedName(call.Funcname) + "(*)"
	case call.AggDistinct:
		e.SQL = qualifiedName(call.Funcname) + "(DISTINCT " + joinSQL(args) + ")"
	case name == "extract" && len(args) == 2 && args[0].Is(Constant):
		e.SQL = "EXTRACT(" + sqltext.Identifier(args[0].Name) + " FROM " + args[1].SQL + ")"
	default:
		e.SQL = qualifiedName(call.Funcname) + "(" + joinSQL(args) + ")"
	}
}

// window reads a definition, which may build on the query's window of another name.
func (r reader) window(def *pg.WindowDef, base string) *Window {
	var inherited Window
	if r.editor != nil {
		inherited = r.editor.windows[windowName{r.query, base}]
	}
	r.readAll(def.StartOffset, def.EndOffset)
	return &Window{
		Partition: slices.Concat(inherited.Partition, r.readAll(def.PartitionClause...)),
		Order:     slices.Concat(inherited.Order, r.sortKeys(def.OrderClause)),
	}
}

func (r reader) fillLogic(e *Expr, logic *pg.BoolExpr) {
	e.Args = r.readAll(logic.Args...)
	word := " AND "
	switch logic.Boolop {
	case pg.BoolExprType_NOT_EXPR:
		e.Kind, e.SQL = Not, "NOT "+e.Args[0].Operand()
		return
	case pg.BoolExprType_OR_EXPR:
		e.Kind, word = Or, " OR "
	default:
		e.Kind = And
	}
	parts := make([]string, len(e.Args))
	for i, arg := range e.Args {
		parts[i] = arg.SQL
		if arg.Is(And) || arg.Is(Or) {
			parts[i] = arg.Operand()
		}
	}
	e.SQL = strings.Join(parts, word)
}

// fillTest takes the parser's name for the test, such as IS_NOT_NULL.
func (r reader) fillTest(e *Expr, arg *pg.Node, test string) {
	e.Kind, e.Name, e.Args = Test, strings.ReplaceAll(test, "_", " "), r.readAll(arg)
	e.SQL = e.Args[0].Operand() + " " + e.Name
}

func (r reader) fillForm(e *Expr, name string, args ...*pg.Node) {
	e.Kind, e.Name, e.Args = Form, name, r.readAll(args...)
	e.SQL = name + "(" + joinSQL(e.Args) + ")"
	if name == "ARRAY" {
		e.SQL = name + "[" + joinSQL(e.Args) + "]"
	}
}

// fillIndirection reads subscripts. A slice and the selection of a record's field stay Opaque.
func (r reader) fillIndirection(e *Expr, path *pg.A_Indirection) {
	e.Args = r.readAll(path.Arg)
	sql, plain := "("+e.Args[0].SQL+")", true
	for _, step := range path.Indirection {
		switch at := step.GetAIndices(); {
		case at == nil && e.Name != "":
			r.markUnfamiliar() // there is room for one field's name, and any of them may call a function
		case at == nil:
			e.Name, plain = pgnode.NamesOf([]*pg.Node{step})[0], false
		case at.IsSlice:
			e.Args, plain = append(e.Args, r.readAll(at.Lidx, at.Uidx)...), false
		default:
			index := r.read(at.Uidx)
			e.Args, sql = append(e.Args, index), sql+"["+index.SQL+"]"
		}
	}
	if plain {
		e.Kind, e.Name, e.SQL = Form, "[]", sql
	}
}

func (r reader) fillCase(e *Expr, choice *pg.CaseExpr) {
	e.Kind, e.Name = Form, "CASE"
	words := []string{"CASE"}
	add := func(word string, node *pg.Node) {
		if arg := r.read(node); arg != nil {
			e.Args, words = append(e.Args, arg), append(words, word+arg.SQL)
		}
	}
	add("", choice.Arg)
	for _, arm := range choice.Args {
		add("WHEN ", arm.GetCaseWhen().GetExpr())
		add("THEN ", arm.GetCaseWhen().GetResult())
	}
	add("ELSE ", choice.Defresult)
	e.SQL = strings.Join(words, " ") + " END"
	if choice.Arg != nil {
		e.Operators = []string{"="}
	}
}

func joinSQL(list []*Expr) string {
	parts := make([]string, len(list))
	for i, e := range list {
		parts[i] = e.SQL
	}
	return strings.Join(parts, ", ")
}

// qualifiedName leaves out pg_catalog, which is always on the search path.
func qualifiedName(names []*pg.Node) string {
	var parts []string
	for _, node := range names {
		if name := node.GetString_().GetSval(); name != "pg_catalog" {
			parts = append(parts, sqltext.Identifier(name))
		}
	}
	return strings.Join(parts, ".")
}
