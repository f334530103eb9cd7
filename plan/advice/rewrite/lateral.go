package rewrite

import (
	"slices"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// Lateral has a grouped view or subquery worked out for each row that is joined to it, with the join's condition inside.
// The join keeps its own condition, and so its kind. OFFSET 0 keeps the planner from undoing the change.
func Lateral(w *Rewriter, aim Aim) (all []Rewrite) {
	for _, s := range w.Sources {
		if !w.isGrouped(s, aim) {
			continue
		}
		if edits := w.perRow(s); edits != nil {
			all = append(all, w.reshaping(Rewrite{Why: "The join's condition is only repeated inside."}, s.In, edits...)...)
		}
	}
	return all
}

// isGrouped reports whether a source is a subquery that makes each row of several of the aim's. A view is one once it is opened.
func (w *Rewriter) isGrouped(s *sqltree.Source, aim Aim) bool {
	inner := queryOf(s)
	if inner == nil || !w.reads(inner, aim) || w.isRowByRow(inner) {
		return false
	}
	changesRows := inner.Locks || inner.Kind == sqltree.Write
	return !changesRows && !hasLimit(inner) && w.isRepeatable(inner)
}

// perRow returns the edits that put a source under LATERAL, or nil.
func (w *Rewriter) perRow(s *sqltree.Source) []sqltree.Edit {
	others := w.neighbours(s)
	terms := w.joinedBy(s, others)
	if terms == nil {
		return nil
	}
	return w.asLateral(s, "SELECT * FROM "+w.Text(s.Span)+where(terms...)+" OFFSET 0")
}

// neighbours returns the sources that LATERAL could let this one see, if its rows that match none of theirs may be left out.
func (w *Rewriter) neighbours(s *sqltree.Source) []*sqltree.Source {
	switch q, join := s.In, s.Parent; {
	case !isPlainSelect(q) || s.Lateral || w.reliesOnPlan(q):
		return nil
	case q.Outer != nil:
		return nil // a name in a correlated subquery could come to mean one of its new neighbours
	case join == nil:
		return leaves(q.From[:slices.Index(q.From, s)]...)
	case s == join.Right && isFilteredByOn(s):
		return leaves(join.Left)
	case join.Join == sqltree.Inner && join.Right.Table != "" && w.canSwapSides(join):
		return leaves(join.Right)
	default:
		return nil
	}
}

// canSwapSides reports whether nothing depends on which side of a join is the left one.
// The order of the columns under * does, and so does the value of a column that USING merges.
func (w *Rewriter) canSwapSides(join *sqltree.Source) bool {
	differs := func(name string) bool {
		pair := w.columnsUsed(join, name)
		return pair == nil || pair[0].Inexact || pair[1].Inexact
	}
	for outer := join; outer != nil; outer = outer.Parent {
		if outer.Alias != "" || outer.Natural {
			return false
		}
	}
	return !slices.ContainsFunc(join.In.Targets, isBareStar) && !slices.ContainsFunc(join.Using, differs)
}

// asLateral returns the edits that put a query in a source's place. LATERAL looks only to the left, so the sides of a join may change places.
func (w *Rewriter) asLateral(s *sqltree.Source, query string) []sqltree.Edit {
	edits, text := w.withoutSchema(s), "LATERAL ("+query+") AS "+sqltext.Identifier(s.Name())
	if s.Parent == nil || s == s.Parent.Right {
		return append(edits, sqltree.Edit{Span: s.Span, Text: text})
	}
	right := s.Parent.Right.Span
	return append(edits, sqltree.Edit{Span: s.Span, Text: w.Text(right)}, sqltree.Edit{Span: right, Text: text})
}

// joinedBy returns the equalities between a source's columns and those of others.
func (w *Rewriter) joinedBy(s *sqltree.Source, others []*sqltree.Source) (terms []string) {
	conditions := s.In.Where
	if s.Parent != nil {
		conditions = s.Parent.On
		for _, name := range s.Parent.Using {
			own, other := w.columnAmong(name, s), w.columnAmong(name, others...)
			if other.source != nil && w.canPushInto(own, other) {
				terms = append(terms, own.qualified()+" = "+other.qualified())
			}
		}
	}
	for _, term := range conditions.Terms() {
		if !term.Is(sqltree.Operator, "=") {
			continue
		}
		own, other := w.column(term.Args[0]), w.column(term.Args[1])
		if own.source != s {
			own, other = other, own
		}
		isNeighbour := slices.Contains(others, other.source) && other.source.Name() != ""
		if own.source == s && isNeighbour && w.canPushInto(own, other) {
			terms = append(terms, own.qualified()+" = "+other.qualified())
		}
	}
	return terms
}
