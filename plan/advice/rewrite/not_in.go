package rewrite

import (
	"slices"
	"strconv"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// NotExists writes NOT IN as NOT EXISTS. Where a side may be NULL, further tests keep what NOT IN does then.
func NotExists(w *Rewriter, aim Aim) []Rewrite {
	var changes []sqltree.Change
	why := "Neither side of NOT IN can be NULL."
	var outermost *sqltree.Query
	for _, e := range w.Exprs {
		test := e
		if e.Is(sqltree.Not) && e.Args[0].Is(sqltree.InQuery) {
			test = e.Args[0]
		} else if !e.Is(sqltree.NotInQuery) {
			continue
		}
		isCandidate := isFilter(e) && w.reads(test.Query, aim) && !e.In.Within(outermost)
		if !isCandidate || !w.isDeterministic(test.Query) || w.mayGuardOthers(e) {
			continue
		}
		condition, guarded := w.antiJoin(test, conjunction(e))
		if condition == "" {
			continue
		}
		changes, outermost = append(changes, sqltree.Change{Old: e, New: condition}), test.Query
		if guarded {
			why = "One side of NOT IN may be NULL, so the rewrite has extra tests that treat NULL as NOT IN does."
		}
	}
	return w.replacing(Rewrite{Why: why}, changes...)
}

// A probe is a subquery that more conditions can be put to.
type probe struct {
	outputs []string
	exists  func(terms ...string) string
}

// antiJoin returns the NOT EXISTS for an IN under NOT, or "". It is guarded if it needs further tests for NULL.
// The neighbours are the terms that AND joins to the NOT IN.
func (w *Rewriter) antiJoin(test *sqltree.Expr, neighbours []*sqltree.Expr) (condition string, guarded bool) {
	tested, outputs := testedValues(test), w.outputs(test.Query)
	// A condition on a target could meet rows that the subquery's WHERE keeps from a cast.
	if len(outputs) != len(tested) || w.mayLeaveOutRows(test.Query) && w.hasFallibleTarget(test.Query) {
		return "", false
	}
	p := w.probeOf(test, tested)
	var matches, guards []string
	for i, e := range tested {
		value, traced := w.qualified(e)
		// IS NULL looks into a record's fields, and an added type's <> need not be the opposite of its =.
		if !traced || !isScalar(w.typeOf(e)) && !isScalar(w.columnType(outputs[i])) {
			return "", false
		}
		matches = append(matches, value+" = "+p.outputs[i])
		if !outputs[i].NotNull && !w.excludesNull(test.Query, outputs[i].made) {
			guards = append(guards, "NOT "+p.exists(p.outputs[i]+" IS NULL"))
		}
		if !w.column(e).NotNull && !slices.ContainsFunc(neighbours, w.rejectsNull(e)) {
			guards = append(guards, "("+value+" IS NOT NULL OR NOT "+p.exists()+")")
		}
	}
	if guards != nil && len(tested) > 1 {
		return "", false
	}
	return and(append([]string{"NOT " + p.exists(matches...)}, guards...)...), guards != nil
}

func isScalar(t valueType) bool {
	isUnnamedBuiltin := t.builtin && t.Name == ""
	return isUnnamedBuiltin || t.Category != "" && t.Category != recordCategory
}

// excludesNull reports whether a query's WHERE keeps NULL out of one of its targets.
func (w *Rewriter) excludesNull(q *sqltree.Query, target *sqltree.Expr) bool {
	return target != nil && !q.GroupingSets && slices.ContainsFunc(q.Where.Terms(), w.rejectsNull(target))
}

// qualified returns an operand with the source's name on each column, so that a subquery cannot take one for its own.
func (w *Rewriter) qualified(e *sqltree.Expr) (sql string, ok bool) {
	var edits []sqltree.Edit
	for _, name := range w.namesIn(e) {
		c := w.column(name)
		if c.source == nil || c.source.Name() == "" || name.In != e.In {
			return "", false
		}
		if name.Alias == "" {
			edits = append(edits, w.editOf(name, c.qualified()))
		}
	}
	sql = w.Text(w.Place(e), edits...)
	if w.operand(e) != w.text(e) {
		sql = "(" + sql + ")"
	}
	return sql, true
}

// probeOf adds conditions to the subquery's own WHERE if it can, and otherwise to a query around it.
func (w *Rewriter) probeOf(test *sqltree.Expr, tested []*sqltree.Expr) (p probe) {
	q := test.Query
	hides := func(s *sqltree.Source) bool {
		return slices.ContainsFunc(w.columnsIn(test.Args[0]), func(outer column) bool { return outer.source != nil && outer.source.Name() == s.Name() })
	}
	listsRows := readsAllRows(q) && q.DistinctOn == nil && w.keepsRowCount(q)
	hasOddTarget := slices.ContainsFunc(q.Targets, func(target sqltree.Target) bool { return isStar(target) || isConstant(target.Expr) })
	if listsRows && !hasOddTarget && !slices.ContainsFunc(fromItems(q.From...), hides) {
		p.outputs = lists.Map(targetsOf(q), w.operand)
		p.exists = func(terms ...string) string { return "EXISTS (" + w.rowsQuery(q, terms...) + ")" }
		return p
	}
	alias := w.freshName("excluded_rows")
	var labels []string
	for i := range tested {
		labels = append(labels, "value"+strconv.Itoa(i+1))
		p.outputs = append(p.outputs, alias+"."+labels[i])
	}
	body := w.Text(test.Inside)
	p.exists = func(terms ...string) string {
		return "EXISTS (SELECT 1 FROM (" + body + ") AS " + alias + " (" + commas(labels) + ")" + where(terms...) + ")"
	}
	return p
}
