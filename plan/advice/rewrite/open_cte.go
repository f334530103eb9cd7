package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// withCTEsOpen returns the statement with a subquery for each CTE that reads the aim's table and has one reader.
// The planner does the same, but only a subquery can be given keys by LATERAL.
func (w *Rewriter) withCTEsOpen(aim Aim) *Rewriter {
	for _, cte := range w.CTEs {
		if !w.reads(cte.Query, aim) {
			continue
		}
		if next := w.asSubquery(cte); next != nil {
			return next.withCTEsOpen(aim)
		}
	}
	return w
}

// asSubquery returns nil unless the planner would put the CTE's query in its reader's place, and its names would mean the same there.
func (w *Rewriter) asSubquery(cte *sqltree.CTE) *Rewriter {
	readers := w.readersOf(cte.Query)
	mode := strings.ToUpper(w.Text(cte.Mode))
	isMaterialized := strings.Contains(mode, "MATERIALIZED") && !strings.Contains(mode, "NOT")
	if len(readers) != 1 || isMaterialized || cte.Owner.Recursive || !isPlainSelect(cte.Query) {
		return nil
	}
	reader := readers[0]
	keepsNames := w.hasDistinctCTENames() && !w.isCorrelated(cte.Query) && cte.Renames == nil && reader.Renames == nil
	if !keepsNames || reader.In.Outer != nil || !isPlainSelect(reader.In) {
		return nil
	}
	query := strings.TrimSpace(w.Text(sqltree.Span{Start: cte.Mode.End, End: cte.Span.End}))
	sql, ok := w.Rebuild(sqltree.Edit{Span: w.PlaceInWith(cte)}, sqltree.Edit{Span: reader.Span, Text: query + " AS " + sqltext.Identifier(reader.Name())})
	if !ok {
		return nil
	}
	next := New(sql, w.schema)
	if next != nil {
		next.views = slices.Clip(w.views)
	}
	return next
}
