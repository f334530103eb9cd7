package sqltree

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"
	"google.golang.org/protobuf/proto"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/lists"
)

// A Carried is a parameter whose value reaches some place in a statement, through any CTEs and subqueries.
type Carried struct {
	Param int
	List  bool // the parameter is an array, and each of its elements arrives in a row of its own
	Hex   bool // the parameter is text that decode turns into bytes
}

// A Store is a parameter that a statement writes to a column.
type Store struct {
	Carried
	// Column is "" in an INSERT without a list of columns. Position is then the column's place in the table, from 0.
	Column   string
	Position int
}

// A WrittenRow is one row of an INSERT, or the SET of an UPDATE.
type WrittenRow struct {
	Schema, Table string
	Insert        bool
	Stores        []Store
}

// A flow follows parameters through a statement. It keeps each expression's answer, which also ends any cycle.
type flow struct {
	*Statement
	known map[*Expr][]Carried
	exprs map[*pg.Node]*Expr
}

func (s *Statement) flow() flow {
	f := flow{s, map[*Expr][]Carried{}, map[*pg.Node]*Expr{}}
	for e, node := range s.nodes {
		f.exprs[node] = e
	}
	return f
}

// WrittenRows returns the rows that the statement writes, with the parameters that their columns get.
func (s *Statement) WrittenRows() (rows []WrittenRow) {
	f := s.flow()
	pgnode.Walk(s.root, func(m proto.Message) {
		switch write := m.(type) {
		case *pg.UpdateStmt:
			rows = append(rows, WrittenRow{Schema: write.Relation.Schemaname, Table: write.Relation.Relname, Stores: f.assigned(write.TargetList)})
		case *pg.InsertStmt:
			for _, values := range f.inserted(write.SelectStmt.GetSelectStmt()) {
				stores := slices.Concat(storesOf(write.Cols, values), f.assigned(write.OnConflictClause.GetTargetList()))
				rows = append(rows, WrittenRow{Schema: write.Relation.Schemaname, Table: write.Relation.Relname, Insert: true, Stores: stores})
			}
		}
	})
	return rows
}

func (f flow) assigned(set []*pg.Node) []Store {
	var values [][]Carried
	for _, target := range set {
		values = append(values, f.carriedBy(f.exprs[target.GetResTarget().GetVal()]))
	}
	return storesOf(set, values)
}

func storesOf(columns []*pg.Node, values [][]Carried) (stores []Store) {
	for position, params := range values {
		store := Store{Position: position}
		if position < len(columns) {
			store.Column = columns[position].GetResTarget().GetName()
		}
		for _, store.Carried = range params {
			stores = append(stores, store)
		}
	}
	return stores
}

// inserted returns the parameters in each column of each row that an INSERT lists, or in the columns of its SELECT.
func (f flow) inserted(source *pg.SelectStmt) (rows [][][]Carried) {
	rows = f.listed(source)
	for q, node := range f.selects {
		if node == source && q.Targets != nil {
			var row [][]Carried
			for _, output := range f.outputsOf(q) {
				row = append(row, output.carried)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// listed returns the parameters in each column of each row of a VALUES.
func (f flow) listed(values *pg.SelectStmt) (rows [][][]Carried) {
	for _, list := range values.GetValuesLists() {
		var row [][]Carried
		for _, value := range list.GetList().GetItems() {
			row = append(row, f.carriedBy(f.exprs[value]))
		}
		rows = append(rows, row)
	}
	return rows
}

// valuesAlias is what a plan calls a VALUES, whatever the statement calls it. It also ignores the names of its columns.
const valuesAlias = "*VALUES*"

// CarriedTo returns the parameters that reach a column of a function, a CTE or a subquery, which a plan knows only by its alias.
func (s *Statement) CarriedTo(alias, column string) []Carried {
	f := s.flow()
	if alias != valuesAlias {
		return f.carriedFrom(s.Sources, alias, column)
	}
	for _, q := range s.Queries {
		carried := carriedAs(f.outputsOf(q), column)
		if q.Kind == Other && carried != nil {
			return carried
		}
	}
	return nil
}

func (f flow) carriedFrom(sources []*Source, alias, column string) []Carried {
	for _, source := range sources {
		if alias != "" && source.Name() != alias {
			continue
		}
		carried := carriedAs(f.columnsOf(source), column)
		if carried != nil {
			return carried
		}
	}
	return nil
}

func carriedAs(columns []output, name string) []Carried {
	for _, column := range columns {
		if column.name == name && column.carried != nil {
			return column.carried
		}
	}
	return nil
}

// An output is a column of a query or of a function, with the parameters that it passes on.
type output struct {
	name    string
	carried []Carried
}

// columnsOf knows no columns for a table, as no parameter comes out of one.
func (f flow) columnsOf(source *Source) (columns []output) {
	switch {
	case source.Called:
		columns = f.unnested(source)
	case source.Query != nil:
		columns = f.outputsOf(source.Query)
	case source.CTE != nil && !source.CTE.Owner.Recursive:
		columns = renamed(f.outputsOf(source.CTE.Query), source.CTE.Renames)
	}
	return renamed(columns, source.Renames)
}

func renamed(columns []output, names []string) []output {
	for i := range min(len(columns), len(names)) {
		columns[i].name = names[i]
	}
	return columns
}

func (f flow) unnested(function *Source) (columns []output) {
	for _, e := range f.Exprs {
		if e.Join != function || !e.Is(Call, "unnest") {
			continue
		}
		for _, array := range e.Args {
			columns = append(columns, output{function.Name(), asLists(f.carriedBy(array))})
		}
	}
	return columns
}

func (f flow) outputsOf(q *Query) (columns []output) {
	for _, row := range f.listed(f.selects[q]) {
		for i, carried := range row {
			if i == len(columns) {
				columns = append(columns, output{name: "column" + strconv.Itoa(i+1)})
			}
			columns[i].carried = append(columns[i].carried, carried...)
		}
	}
	for _, target := range q.Targets {
		if !target.Is(Column, "*") {
			columns = append(columns, output{target.Output, f.carriedBy(target.Expr)})
			continue
		}
		for _, source := range f.sourcesOf(q) {
			if target.Alias == "" || target.Alias == source.Name() {
				columns = append(columns, f.columnsOf(source)...)
			}
		}
	}
	return columns
}

func (f flow) sourcesOf(q *Query) []*Source {
	return lists.Filter(f.Sources, func(source *Source) bool { return source.In == q })
}

// tidyingFunctions leave a value that is tidy already as it is.
var tidyingFunctions = []string{"lower", "upper", "btrim", "trim"}

// carriedBy returns the parameters whose value an expression may take as its own.
func (f flow) carriedBy(e *Expr) []Carried {
	_, known := f.known[e]
	if e != nil && !known {
		f.known[e] = nil
		f.known[e] = f.follow(e.Uncast())
	}
	return slices.Clone(f.known[e])
}

func (f flow) follow(e *Expr) (all []Carried) {
	switch {
	case e.Is(Parameter):
		return []Carried{{Param: paramNumber(e)}}
	case e.Is(Column):
		return f.carriedFrom(f.sourcesOf(e.In), e.Alias, e.Name)
	case len(e.Args) == 0:
		return nil
	case e.Is(Call, "unnest"), e.Is(Form, "[]"):
		return asLists(f.carriedBy(e.Args[0]))
	case e.Is(Call, tidyingFunctions...), e.Is(Form, "NULLIF"):
		return f.carriedBy(e.Args[0])
	case isFromHex(e):
		for _, carried := range f.carriedBy(e.Args[0]) {
			all = append(all, Carried{Param: carried.Param, List: carried.List, Hex: true})
		}
	default:
		for _, choice := range choicesOf(e) {
			all = append(all, f.carriedBy(choice)...)
		}
	}
	return all
}

func asLists(all []Carried) []Carried {
	for i := range all {
		all[i].List = true
	}
	return all
}

// choicesOf returns the expressions of which e picks one.
func choicesOf(e *Expr) (choices []*Expr) {
	if e.Is(Form, "COALESCE", "GREATEST", "LEAST") {
		return e.Args
	}
	if !e.Is(Form, "CASE") {
		return nil
	}
	// The arguments are any value that the CASE compares, then a WHEN and a THEN for each arm, and then any ELSE.
	arms := e.Args[len(e.Operators):]
	for i, arg := range arms {
		if i%2 == 1 || i == len(arms)-1 {
			choices = append(choices, arg)
		}
	}
	return choices
}
