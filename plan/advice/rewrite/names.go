package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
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
	return sqltext.Identifier(c.source.Name()) + "." + sqltext.Identifier(c.label)
}

func (c column) is(other column) bool {
	return c.source != nil && c.source == other.source && c.label == other.label
}

// relation returns the table or view that a source names, or nil.
func (w *Rewriter) relation(s *sqltree.Source) *catalog.Table {
	for i, r := range w.schema.Tables {
		if s.CTE == nil && r.Written == (catalog.Name{Schema: s.Schema, Name: s.Table}) {
			return &w.schema.Tables[i]
		}
	}
	return nil
}

func (w *Rewriter) isView(s *sqltree.Source) bool {
	return w.relation(s) != nil && w.relation(s).View
}

// covers reports whether a relation is the aim's table, or a view, which may hold it.
func (a Aim) covers(r *catalog.Table) bool {
	return r != nil && (r.View || slices.Contains(a.Tables, r.Name))
}

// reads reports whether a query reads the aim's table, at any depth.
func (w *Rewriter) reads(q *sqltree.Query, aim Aim) bool {
	return slices.ContainsFunc(w.Sources, func(s *sqltree.Source) bool {
		if !s.In.Within(q) {
			return false
		}
		isPlainCTE := s.CTE != nil && !s.CTE.Owner.Recursive
		return aim.covers(w.relation(s)) || isPlainCTE && w.reads(s.CTE.Query, aim)
	})
}

// leaves returns the sources whose names can qualify a column.
func leaves(sources ...*sqltree.Source) (all []*sqltree.Source) {
	for _, s := range sources {
		if s.Join != sqltree.NoJoin && s.Alias == "" {
			all = append(all, leaves(s.Left, s.Right)...)
		} else {
			all = append(all, s)
		}
	}
	return all
}

// mayBeMissing reports whether an outer join can put NULLs in a source's place.
func mayBeMissing(s *sqltree.Source) bool {
	return s.Parent != nil && (isOptionalSide(s) || mayBeMissing(s.Parent))
}

// isOptionalSide reports whether the join right above a source keeps the rows of its other side that have no match.
func isOptionalSide(side *sqltree.Source) bool {
	switch join := side.Parent; join.Join {
	case sqltree.Left:
		return side == join.Right
	case sqltree.Right:
		return side == join.Left
	default:
		return join.Join == sqltree.Full
	}
}

// queryOf returns the query behind a subquery or a CTE's name, or nil.
func queryOf(s *sqltree.Source) *sqltree.Query {
	if s.CTE != nil {
		return s.CTE.Query
	}
	return s.Query
}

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
		if s := w.column(target.Expr).source; target.Alias != "" && (s == nil || s.In != q) {
			return nil // it is an outer query's
		}
		for _, s := range leaves(q.From...) {
			if target.Alias != "" && target.Alias != s.Name() {
				continue
			}
			if w.columnsOf(s) == nil || target.Alias == "" && merges(s) {
				return nil
			}
			all = append(all, w.columnsOf(s)...)
		}
	}
	return all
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

// merges reports whether USING or NATURAL makes one column of a source's and another's.
func merges(s *sqltree.Source) bool {
	if s.Parent == nil {
		return false
	}
	return s.Parent.Using != nil || s.Parent.Natural || merges(s.Parent)
}

// column traces a name to its source. For any other expression, it returns a column with none.
func (w *Rewriter) column(e *sqltree.Expr) column {
	if !e.Is(sqltree.Column) {
		return column{}
	}
	for q := e.In; q != nil; q = q.Outer {
		var found []column
		uncertain := false
		for _, s := range leaves(q.From...) {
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
		if len(found) == 1 && (!uncertain || !merges(found[0].source)) {
			return found[0]
		}
		isAfterJoins := q == e.In && e.Join == nil
		if !uncertain && isAfterJoins && standsFor(found) {
			return found[0]
		}
		if found != nil || uncertain {
			break
		}
	}
	return column{}
}

// means reports whether two expressions of one query are the same, however a column is qualified.
func (w *Rewriter) means(a, b *sqltree.Expr) bool { return w.column(a).is(w.column(b)) || w.Same(a, b) }

// readersOf returns the sources that stand for a subquery or a CTE.
func (w *Rewriter) readersOf(q *sqltree.Query) []*sqltree.Source {
	return slices.DeleteFunc(slices.Clone(w.Sources), func(s *sqltree.Source) bool { return queryOf(s) != q })
}

func isSortKey(e *sqltree.Expr) bool {
	return slices.Contains(e.In.DistinctOn, e) || slices.ContainsFunc(e.In.OrderBy, func(key sqltree.SortKey) bool { return key.Expr == e })
}

// sorted returns what a key of ORDER BY or DISTINCT ON means, since it may name or number a target.
func sorted(key *sqltree.Expr) *sqltree.Expr {
	for _, target := range key.In.Targets {
		if isUnqualified(key) && target.Output == key.Name && !isStar(target) {
			return target.Expr
		}
	}
	return numbered(key)
}

// grouped returns what a key of GROUP BY means. There, a source's column goes before a target of the same name.
func (w *Rewriter) grouped(key *sqltree.Expr) *sqltree.Expr {
	if w.column(key).source != nil {
		return key
	}
	return sorted(key)
}

func numbered(key *sqltree.Expr) *sqltree.Expr {
	position, isInteger := integer(key)
	targets := key.In.Targets
	isPosition := isInteger && position >= 1 && position <= int64(len(targets))
	if !isPosition || slices.ContainsFunc(targets[:position], isStar) {
		return key
	}
	return targets[position-1].Expr
}

// isStar reports whether a target stands for all the columns of a source or a record.
func isStar(target sqltree.Target) bool {
	return target.Is(sqltree.Column, "*") || target.Is(sqltree.Opaque, "*")
}

func isBareStar(target sqltree.Target) bool {
	return target.Is(sqltree.Column, "*") && target.Alias == ""
}

// sourcesIn returns those of an expression's own query that it reads, in its subqueries too. It reports false if a name cannot be traced.
func (w *Rewriter) sourcesIn(e *sqltree.Expr) (sources []*sqltree.Source, ok bool) {
	for _, name := range w.namesIn(e) {
		s := w.column(name).source
		switch {
		case s == nil && name.Name == "*" && name.In != e.In:
		case s == nil:
			return nil, false
		case s.In == e.In && !slices.Contains(sources, s):
			sources = append(sources, s)
		}
	}
	return sources, true
}

// namesIn returns the columns that an expression names, in its subqueries too.
func (w *Rewriter) namesIn(e *sqltree.Expr) (names []*sqltree.Expr) {
	for part := range e.All() {
		if part.Is(sqltree.Column) {
			names = append(names, part)
		}
		if part.Query == nil {
			continue
		}
		for _, inner := range w.Exprs {
			if inner.Is(sqltree.Column) && inner.In.Within(part.Query) {
				names = append(names, inner)
			}
		}
	}
	return names
}

// withoutSchema returns the edits that let a source's columns be found once it is a subquery, which has no schema.
func (w *Rewriter) withoutSchema(s *sqltree.Source) (edits []sqltree.Edit) {
	for _, e := range w.Exprs {
		if !e.Is(sqltree.Column) || e.Schema == "" || w.column(e).source != s {
			continue
		}
		text := w.column(e).qualified()
		if e.Name == "*" {
			text = sqltext.Identifier(s.Name()) + ".*"
		}
		edits = append(edits, sqltree.Edit{Span: w.Place(e), Text: text})
	}
	return edits
}

// isScalar reports whether a column is known not to be a record, whose = and IS NULL look into its fields.
func (c column) isScalar() bool { return c.BaseType != "" && c.Category != recordCategory }

// fitsInArray reports whether = ANY of an array of the column's values tests those values. Among arrays, it would test their elements.
func (c column) fitsInArray() bool { return c.BaseType != "" && c.Category != arrayCategory }

func isUnqualified(e *sqltree.Expr) bool { return e.Is(sqltree.Column) && e.Alias == "" }

// isFilteredByOn reports whether a join leaves out the rows of one of its sides that fail its condition.
func isFilteredByOn(side *sqltree.Source) bool {
	join := side.Parent
	return join.Join == sqltree.Inner || join.Join == sqltree.Left && side == join.Right
}
