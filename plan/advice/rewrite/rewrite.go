// Package rewrite writes a statement in other words that give the same rows. Each rewrite has a file, which checks
// its conditions against the catalog and offers nothing where one cannot be shown to hold. docs/reference/rewrites.md lists them.
//
// What is not known is taken to be unsafe. The rewrites share these files:
//   - resolve.go says which functions and operators are known, and errors.go which can raise no error;
//   - names.go traces a name to its column, and types.go works out an expression's type;
//   - queries.go, sources.go, joins.go, ctes.go, sort_keys.go and expressions.go describe the statement's parts;
//   - filters.go finds the conditions on a source, and keys.go and ties.go what is unique;
//   - text.go and placement.go write SQL.
package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A Rewriter rewrites one statement.
type Rewriter struct {
	*sqltree.Statement
	schema  *catalog.Schema
	columns map[*sqltree.Source][]column
	types   map[*sqltree.Expr]valueType
	risks   map[*sqltree.Expr]bool // the answers of mayFail
	// overloaded lists the operators and casts that may not be PostgreSQL's own.
	overloaded []*sqltree.Expr
	views      []openView
	opened     *Rewriter // once it has been asked for
}

// A Rewrite is the whole statement in other words.
type Rewrite struct {
	SQL string
	// Why says why its rows are the same. It holds no constant of the statement.
	Why string
	// Index is one that it needs and the table lacks.
	Index *catalog.Index
	// Sargable is true if it only lets an index, or the partitions, serve a condition.
	Sargable bool
	// Unpriced is true where the planner's costs are blind to the gain.
	Unpriced bool
	// Searches is true if it helps only where the planner then searches an index, in place of a full scan.
	Searches bool
	// Doubtful is true where only a measurement can tell whether it helps.
	Doubtful bool
	// Slight is true if it gains a little on many healthy queries, so that only a large gain is worth a finding.
	Slight bool
}

// A Kind returns the ways to make one sort of rewrite, if there are any.
type Kind func(*Rewriter, Aim) []Rewrite

// New reads a statement. It returns nil for one that cannot be read, and for one with a part that may be volatile,
// an aggregate or a set without showing it: any other plan may work that out more or less often.
func New(sql string, schema *catalog.Schema) *Rewriter {
	w := read(sql, schema)
	if w == nil || schema.Shadowed {
		return nil
	}
	if w.Unfamiliar || slices.ContainsFunc(w.Exprs, w.isUnpredictable) {
		return nil
	}
	w.hideOverloaded()
	return w
}

func read(sql string, schema *catalog.Schema) *Rewriter {
	statement, err := sqltree.ParseStatement(sql)
	if err != nil {
		return nil
	}
	// The rewrites know only the operators that have two operands.
	for _, e := range statement.Exprs {
		if e.Is(sqltree.Operator) && len(e.Args) == 1 {
			e.Kind, e.Name = sqltree.Opaque, ""
		}
	}
	return &Rewriter{
		Statement: statement, schema: schema,
		columns: map[*sqltree.Source][]column{}, types: map[*sqltree.Expr]valueType{}, risks: map[*sqltree.Expr]bool{},
	}
}

// Rewrites returns those of a kind: of the statement as it stands, and as it is with its views and joins spelled out.
func (w *Rewriter) Rewrites(kind Kind, aim Aim) []Rewrite {
	all := kind(w, aim)
	add := func(restated *Rewriter) {
		for _, r := range kind(restated, aim) {
			r = restated.withViewsClosed(r)
			if !slices.ContainsFunc(all, func(other Rewrite) bool { return other.SQL == r.SQL }) {
				all = append(all, r)
			}
		}
	}
	opened := w.withViewsOpen()
	if opened != w {
		add(opened)
	}
	if all == nil {
		add(opened.withJoinsSpelled())
	}
	return slices.DeleteFunc(all, func(r Rewrite) bool { return w.addsOverloaded(r.SQL) })
}

// restated takes the result of an edit that keeps the statement's meaning, and returns a Rewriter for it, or nil.
func (w *Rewriter) restated(sql string, ok bool) *Rewriter {
	if !ok {
		return nil
	}
	next := New(sql, w.schema)
	if next != nil {
		next.views = slices.Clip(w.views)
	}
	return next
}

// Names returns the relations that a statement names, and the functions and operators that it or a rewrite of it may call.
func Names(sql string) (relations []catalog.Name, routines []string) {
	statement, err := sqltree.ParseStatement(sql)
	if err != nil {
		return nil, nil
	}
	for _, s := range statement.Sources {
		if s.Table != "" && s.CTE == nil {
			relations = lists.AppendNew(relations, catalog.Name{Schema: s.Schema, Name: s.Table})
		}
	}
	routines = slices.Clone(written)
	for _, e := range statement.Exprs {
		routines = append(routines, e.Operators...)
		if e.Is(sqltree.Call) || isField(e) {
			routines = append(routines, e.Name)
		}
	}
	slices.Sort(routines)
	return relations, slices.Compact(routines)
}

// replacing returns the rewrite with its SQL, or none if there is no change or the edit fails.
func (w *Rewriter) replacing(r Rewrite, changes ...sqltree.Change) []Rewrite {
	if len(changes) == 0 {
		return nil
	}
	return r.withSQL(w.Replace(changes...))
}

// reshaping is replacing for edits to a query's clauses.
func (w *Rewriter) reshaping(r Rewrite, q *sqltree.Query, edits ...sqltree.Edit) []Rewrite {
	return r.withSQL(w.Reshape(q, edits...))
}

// withSQL takes the result of an edit, and returns no rewrite if that failed.
func (r Rewrite) withSQL(sql string, ok bool) []Rewrite {
	if !ok {
		return nil
	}
	r.SQL = sql
	return []Rewrite{r}
}
