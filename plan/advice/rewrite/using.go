package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

var usingClause = lazyregexp.New(`(?i)^\s*USING\s*\([^()]*\)`)

// withJoinsSpelled returns the statement with ON for USING, so that the joins' conditions can be moved.
func (w *Rewriter) withJoinsSpelled() *Rewriter {
	for _, q := range w.Queries {
		if edits := w.usingAsOn(q); edits != nil {
			if next := w.restated(w.Reshape(q, edits...)); next != nil {
				return next.withJoinsSpelled()
			}
		}
	}
	return w
}

// usingAsOn returns nil for a query with no USING, and for one whose columns would change without it.
func (w *Rewriter) usingAsOn(q *sqltree.Query) (edits []sqltree.Edit) {
	var merged []string
	for _, join := range w.sourcesOf(q) {
		if join.Using == nil {
			continue
		}
		canPlaceOn := q.Kind == sqltree.Select && join.Right.Join == sqltree.NoJoin && join.Right.End != 0
		if !canPlaceOn || slices.ContainsFunc(targetsOf(q), isBareStar) {
			return nil
		}
		var terms []string
		for _, name := range join.Using {
			pair := w.columnsUsed(join, name)
			if pair == nil {
				return nil
			}
			terms, merged = append(terms, pair[0].qualified()+" = "+pair[1].qualified()), append(merged, name)
		}
		clause := usingClause().FindString(w.Text(sqltree.Span{Start: join.Right.End, End: q.FromClause.End}))
		edits = append(edits, sqltree.Edit{Span: sqltree.Span{Start: join.Right.End, End: join.Right.End + len(clause)}, Text: " ON " + and(terms...)})
	}
	for _, e := range w.namesUnder(q) {
		hasMergedName := isUnqualified(e) && slices.Contains(merged, e.Name)
		if !hasMergedName || namesTarget(e) {
			continue
		}
		c := w.column(e)
		if c.source == nil {
			return nil
		}
		if c.source.In == q {
			edits = append(edits, w.editOf(e, c.qualified()))
		}
	}
	return edits
}

// columnsUsed returns the two that USING compares under a name, or nil unless the left one stands for both.
func (w *Rewriter) columnsUsed(join *sqltree.Source, name string) []column {
	left, right := w.columnAmong(name, fromItems(join.Left)...), w.columnAmong(name, fromItems(join.Right)...)
	if !mergesToFirst([]column{left, right}) {
		return nil
	}
	return []column{left, right}
}

// columnAmong returns the column of a name in some sources, if all of theirs are known.
func (w *Rewriter) columnAmong(name string, sources ...*sqltree.Source) column {
	var found []column
	for _, s := range sources {
		if w.columnsOf(s) == nil {
			return column{}
		}
		if at := slices.IndexFunc(w.columnsOf(s), func(c column) bool { return c.label == name }); at >= 0 {
			found = append(found, w.columnsOf(s)[at])
		}
	}
	if len(found) != 1 && !mergesToFirst(found) {
		return column{}
	}
	return found[0]
}

// mergesToFirst reports whether the column that USING makes of several is just the first of them.
func mergesToFirst(namesakes []column) bool {
	if len(namesakes) < 2 || namesakes[0].BaseType == "" {
		return false
	}
	return lists.Every(namesakes, func(c column) bool {
		return c.BaseType == namesakes[0].BaseType && c.source.Name() != "" && !slices.ContainsFunc(joinsAbove(c.source), isRightOrFull)
	})
}
