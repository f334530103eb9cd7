package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// isRecursive reports whether a CTE reads itself. WITH RECURSIVE only allows it to.
func (w *Rewriter) isRecursive(cte *sqltree.CTE) bool {
	return slices.ContainsFunc(w.readersOf(cte.Query), isSelfReference)
}

// isSelfReference reports whether a source names the CTE in which it stands.
func isSelfReference(s *sqltree.Source) bool { return s.CTE != nil && s.In.Within(s.CTE.Query) }

// isMaterialized reports whether the server computes a CTE apart from its readers, as its words or several readers ask.
func (w *Rewriter) isMaterialized(cte *sqltree.CTE) bool {
	mode := strings.ToUpper(w.Text(cte.Mode))
	if mode == "" {
		return len(w.readersOf(cte.Query)) > 1
	}
	return !strings.Contains(mode, "NOT")
}

// hasDistinctCTENames reports whether each CTE's name means that CTE wherever the statement has it.
func (w *Rewriter) hasDistinctCTENames() bool {
	return !slices.ContainsFunc(w.CTEs, func(cte *sqltree.CTE) bool {
		return slices.ContainsFunc(w.CTEs, func(other *sqltree.CTE) bool { return other != cte && other.Name == cte.Name }) ||
			slices.ContainsFunc(w.Sources, func(s *sqltree.Source) bool { return s.Table == cte.Name && s.CTE != cte })
	})
}

// outerCTEs returns the CTEs that a query reads and does not define, those of the innermost WITH last.
func (w *Rewriter) outerCTEs(q *sqltree.Query) (all []*sqltree.CTE) {
	for _, s := range w.sourcesUnder(q) {
		if s.CTE != nil && !s.CTE.Owner.Within(q) {
			all = lists.AppendNew(all, s.CTE)
		}
	}
	slices.SortFunc(all, func(a, b *sqltree.CTE) int {
		switch {
		case a.Owner == b.Owner:
			return a.Span.Start - b.Span.Start
		case a.Owner.Within(b.Owner):
			return 1
		default:
			return -1
		}
	})
	return all
}

// A newCTE is a CTE to be added, which is made from a query of the statement and reads what that does.
type newCTE struct {
	from       *sqltree.Query
	name, body string
}

// withCTEs returns the rewrite with its edits made and its CTEs added, or none if there are no edits or they fail.
// Each CTE goes right after the last one that it reads, or else to the start of the statement. So the query that it was made from can see it.
func (w *Rewriter) withCTEs(r Rewrite, ctes []newCTE, edits []sqltree.Edit) []Rewrite {
	if edits == nil {
		return nil
	}
	var added []sqltree.Edit
	opening := ""
	for _, cte := range ctes {
		text := cte.name + " AS MATERIALIZED (" + cte.body + ")"
		switch read := w.outerCTEs(cte.from); {
		case read != nil:
			added = append(added, insert(read[len(read)-1].Span.End, ",\n"+text))
		case w.Top.With != nil:
			added = append(added, insert(w.Top.With[0].Span.Start, text+",\n"))
		case opening == "":
			opening = "WITH " + text
		default:
			opening += ",\n" + text
		}
	}
	if opening != "" {
		added = append(added, insert(w.Start, opening+"\n"))
	}
	return r.withSQL(w.Rebuild(append(added, edits...)...))
}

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
	isInlinedOnce := len(readers) == 1 && !w.isMaterialized(cte)
	if !isInlinedOnce || cte.Owner.Recursive || !isPlainSelect(cte.Query) {
		return nil
	}
	reader := readers[0]
	keepsNames := w.hasDistinctCTENames() && !w.isCorrelated(cte.Query) && cte.Renames == nil && reader.Renames == nil
	if !keepsNames || reader.In.Outer != nil || !isPlainSelect(reader.In) {
		return nil
	}
	query := strings.TrimSpace(w.Text(sqltree.Span{Start: cte.Mode.End, End: cte.Span.End}))
	return w.restated(w.Rebuild(sqltree.Edit{Span: w.PlaceInWith(cte)}, sqltree.Edit{Span: reader.Span, Text: query + " AS " + nameOf(reader)}))
}
