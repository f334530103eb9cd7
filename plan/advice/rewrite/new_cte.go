package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltree"
)

// outerCTEs returns the CTEs that a query reads and does not define, those of the innermost WITH last.
func (w *Rewriter) outerCTEs(q *sqltree.Query) (all []*sqltree.CTE) {
	for _, s := range w.Sources {
		isOuter := s.CTE != nil && !s.CTE.Owner.Within(q)
		if isOuter && s.In.Within(q) && !slices.Contains(all, s.CTE) {
			all = append(all, s.CTE)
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
	sql, ok := w.Rebuild(append(added, edits...)...)
	if !ok {
		return nil
	}
	r.SQL = sql
	return []Rewrite{r}
}
