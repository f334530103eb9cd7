package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// An openView is one whose definition stands in its name's place.
type openView struct {
	name             string
	written, spelled string
}

// withViewsOpen returns the statement with a subquery for each view, so that the rewrites see the tables behind it.
func (w *Rewriter) withViewsOpen() *Rewriter {
	const mostViews = 8
	if w.opened != nil {
		return w.opened
	}
	w.opened = w
	for _, s := range w.Sources {
		if next := w.open(s); next != nil && len(next.views) <= mostViews {
			w.opened = next.withViewsOpen()
			break
		}
	}
	return w.opened
}

func (w *Rewriter) open(s *sqltree.Source) *Rewriter {
	view := w.relation(s)
	hasDefinition := view != nil && view.Definition != ""
	if !hasDefinition || !isPlainSelect(s.In) || s.Renames != nil {
		return nil
	}
	// A CTE would take the place of a table with its name, and jsonb's ? could be read as a parameter.
	tables, _ := Names(view.Definition)
	bound, err := sqltext.Bind(view.Definition, nil)
	for _, table := range tables {
		if slices.ContainsFunc(w.CTEs, func(cte *sqltree.CTE) bool { return cte.Name == table.Name }) {
			return nil
		}
	}
	if err != nil || len(bound.Params) > 0 {
		return nil
	}
	spelled := "(\n" + view.Definition + "\n) AS " + nameOf(s)
	next := w.restated(w.Reshape(s.In, append(w.withoutSchema(s), sqltree.Edit{Span: s.Span, Text: spelled})...))
	if next != nil {
		next.views = append(next.views, openView{view.SQL, w.Text(s.Span), spelled})
	}
	return next
}

// withViewsClosed gives each view that a rewrite left as it was its name back.
func (w *Rewriter) withViewsClosed(r Rewrite) Rewrite {
	for _, view := range slices.Backward(w.views) {
		if !strings.Contains(r.SQL, view.spelled) {
			r.Why += " The view " + view.name + " is replaced by its definition, because the change is inside it."
		}
		r.SQL = strings.ReplaceAll(r.SQL, view.spelled, view.written)
	}
	return r
}
