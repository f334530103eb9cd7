package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// A column is what a name stands for. Its Column is empty where the catalog does not tell.
type column struct {
	catalog.Column
	label  string          // its name in the source
	source *sqltree.Source // nil if the name could not be traced
	table  *catalog.Table  // that its values come from unchanged, or nil
	made   *sqltree.Expr   // the target that gives it, for a subquery's or a CTE's
	found  bool            // the source is known to have a column of that name
}

// qualified returns the column as SQL, with its source's name.
func (c column) qualified() string {
	return nameOf(c.source) + "." + sqltext.Identifier(c.label)
}

func (c column) is(other column) bool {
	return c.source != nil && c.source == other.source && c.label == other.label
}

// isOf reports whether a column belongs to one of a query's own sources.
func (c column) isOf(q *sqltree.Query) bool { return c.source != nil && c.source.In == q }

func (c column) isNotNull() bool { return c.NotNull }

// ofType returns a column of which only the type is known.
func ofType(name string) column { return column{Column: catalog.Column{BaseType: name}} }

// columnsOf returns a source's columns, or nil if they are not all known.
func (w *Rewriter) columnsOf(s *sqltree.Source) []column {
	if known, seen := w.columns[s]; seen {
		return known
	}
	w.columns[s] = nil // a recursive CTE comes back here
	var all []column
	if r := w.relation(s); r != nil {
		for _, a := range r.Columns {
			if a.Unordered {
				a.BaseType = "" // so that no rewrite reasons about its values
			}
			all = append(all, column{Column: a, label: a.Name, table: r})
		}
	} else if s.CTE != nil && w.isRecursive(s.CTE) {
		all = w.recursiveOutputs(s.CTE.Query)
	} else if q := queryOf(s); q != nil {
		all = w.outputs(q)
	}
	for i := range all {
		c := &all[i]
		c.source, c.found, c.NotNull = s, true, c.NotNull && !mayBeMissing(s) && !s.In.GroupingSets
		if s.CTE != nil && i < len(s.CTE.Renames) {
			c.label = s.CTE.Renames[i]
		}
		if i < len(s.Renames) {
			c.label = s.Renames[i]
		}
	}
	w.columns[s] = all
	return all
}

// outputs returns the columns that a query gives, or nil if they are not all known.
func (w *Rewriter) outputs(q *sqltree.Query) (all []column) {
	if q.Sides != nil {
		return w.combinedOutputs(q)
	}
	for _, target := range q.Targets {
		if target.Is(sqltree.Opaque, "*") {
			return nil // a record's fields
		}
		if !isStar(target) {
			c := w.column(target.Expr)
			c.label, c.made = target.Output, target.Expr
			all = append(all, c)
			continue
		}
		if target.Alias != "" && !w.column(target.Expr).isOf(q) {
			return nil // it is an outer query's
		}
		for _, s := range fromItems(q.From...) {
			if target.Alias != "" && target.Alias != s.Name() {
				continue
			}
			if w.columnsOf(s) == nil || target.Alias == "" && isUnderUsing(s) {
				return nil
			}
			all = append(all, w.columnsOf(s)...)
		}
	}
	return all
}

// selected is outputs, with each column as the query's own sources have it, before AS renames it.
func (w *Rewriter) selected(q *sqltree.Query) []column {
	return lists.Map(w.outputs(q), func(c column) column {
		if c.made != nil && c.made.In == q {
			return w.column(c.made)
		}
		return c
	})
}

// combinedOutputs returns the columns of a set operation. Each has its name from the first query, and a type only if both queries agree on it.
func (w *Rewriter) combinedOutputs(q *sqltree.Query) (all []column) {
	second := w.outputs(q.Sides[1])
	for i, first := range w.outputs(q.Sides[0]) {
		c := column{label: first.label}
		if i < len(second) && first.BaseType == second[i].BaseType {
			c.BaseType, c.Category, c.Inexact = first.BaseType, first.Category, first.Inexact || second[i].Inexact
		}
		if i < len(second) && w.columnType(first).Name == "numeric" && w.columnType(second[i]).Name == "numeric" {
			c.BaseType, c.Category, c.Inexact = "numeric", numberCategory, true
		}
		all = append(all, c)
	}
	return all
}

// recursiveOutputs returns the columns of a CTE that reads itself. PostgreSQL requires them to have the types of its first query.
func (w *Rewriter) recursiveOutputs(q *sqltree.Query) (all []column) {
	if q.Sides == nil {
		return nil
	}
	for _, first := range w.outputs(q.Sides[0]) {
		c := column{label: first.label}
		c.BaseType, c.Category, c.Inexact = first.BaseType, first.Category, first.Inexact
		isPlainNumber := first.made.IsLiteral(sqltree.Number) || first.made.Is(sqltree.Cast, "int4", "int8", "numeric")
		if isPlainNumber {
			t := w.columnType(first)
			c.BaseType, c.Category, c.Inexact = t.Name, t.Category, !isInteger(t.Name)
		}
		all = append(all, c)
	}
	return all
}

// column traces a name to its source. For any other expression, it returns a column with none.
func (w *Rewriter) column(e *sqltree.Expr) column {
	if !e.Is(sqltree.Column) {
		return column{}
	}
	for q := e.In; q != nil; q = q.Outer {
		var found []column
		uncertain := false
		for _, s := range fromItems(q.From...) {
			namesAnother := e.Alias != s.Name() || e.Schema != "" && s.Alias != ""
			if e.Alias != "" && namesAnother {
				continue
			}
			columns := w.columnsOf(s)
			at := slices.IndexFunc(columns, func(c column) bool { return c.label == e.Name })
			switch {
			case at >= 0:
				found = append(found, columns[at])
			case e.Alias != "":
				found = append(found, column{label: e.Name, source: s})
			case columns == nil:
				uncertain = true
			}
		}
		if len(found) == 1 && (!uncertain || !isUnderUsing(found[0].source)) {
			return found[0]
		}
		isAfterJoins := q == e.In && e.Join == nil
		if !uncertain && isAfterJoins && mergesToFirst(found) {
			return found[0]
		}
		if found != nil || uncertain {
			break
		}
	}
	return column{}
}

// isSameExpr reports whether two expressions of one query are the same, however a column is qualified.
func (w *Rewriter) isSameExpr(a, b *sqltree.Expr) bool {
	return w.column(a).is(w.column(b)) || w.Same(a, b)
}

// sourcesIn returns those of an expression's own query that it reads, in its subqueries too. It reports false if a name cannot be traced.
func (w *Rewriter) sourcesIn(e *sqltree.Expr) (sources []*sqltree.Source, ok bool) {
	for _, c := range w.columnsIn(e) {
		if c.source == nil {
			return nil, false
		}
		if c.source.In == e.In {
			sources = lists.AppendNew(sources, c.source)
		}
	}
	return sources, true
}

// mayRead reports whether an expression may read a source of its own query.
func (w *Rewriter) mayRead(e *sqltree.Expr, s *sqltree.Source) bool {
	sources, traced := w.sourcesIn(e)
	return !traced || slices.Contains(sources, s)
}

// readsOnly reports whether an expression is sure to read one source of its own query, and no other.
func (w *Rewriter) readsOnly(e *sqltree.Expr, s *sqltree.Source) bool {
	sources, _ := w.sourcesIn(e)
	return len(sources) == 1 && sources[0] == s
}

// namesIn returns the columns that an expression names, in its subqueries too.
func (w *Rewriter) namesIn(e *sqltree.Expr) (names []*sqltree.Expr) {
	for part := range e.All() {
		if part.Is(sqltree.Column) {
			names = append(names, part)
		}
		if part.Query != nil {
			names = append(names, w.namesUnder(part.Query)...)
		}
	}
	return names
}

func (w *Rewriter) columnsIn(e *sqltree.Expr) []column { return lists.Map(w.namesIn(e), w.column) }

// namesUnder returns the columns that a query names, at any depth. A bare * is left out, since it reads only its own query's sources.
func (w *Rewriter) namesUnder(q *sqltree.Query) []*sqltree.Expr {
	return lists.Filter(w.Exprs, func(e *sqltree.Expr) bool { return e.Is(sqltree.Column) && e.In.Within(q) && !isBareStar(e) })
}

// isScalar reports whether a column is known not to be a record, whose = and IS NULL look into its fields.
func (c column) isScalar() bool { return c.BaseType != "" && c.Category != recordCategory }

// fitsInArray reports whether = ANY of an array of the column's values tests those values. Among arrays, it would test their elements.
func (c column) fitsInArray() bool { return c.BaseType != "" && c.Category != arrayCategory }
