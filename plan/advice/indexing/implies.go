package indexing

import (
	"slices"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// Only the planner can say whether it would see that a condition implies an index's predicate. It is asked whether any
// row could meet the one and fail the other, which it decides by the same proof. catalog.Table.Impossible has its answers.

// Questions returns the conditions on which the planner's answer is wanted, to set the terms against the table's partial indexes.
func (t *Table) Questions(terms []*Term) (conditions []string) {
	for _, term := range terms {
		conditions = append(conditions, t.Questions(slices.Concat(term.Arms...))...)
		for _, index := range t.existing() {
			for _, needed := range index.predicate {
				if t.isWorthAsking(term, needed) {
					plain := withPlainValue(term)
					conditions = append(conditions, metButNot(plain, needed), metButNot(needed, plain), bothMet(plain, needed))
				}
			}
		}
	}
	return conditions
}

func (t *Table) isWorthAsking(term, needed *Term) bool {
	related := term.SQL != needed.SQL && sharesColumn(term, needed)
	return related && t.Immutable(withPlainValue(term).Expr) && !needed.Has(sqltree.Opaque)
}

func sharesColumn(a, b *Term) bool {
	return slices.ContainsFunc(a.Reads, func(name string) bool { return slices.Contains(b.Reads, name) })
}

func metButNot(met, failed *Term) string {
	return "(" + met.SQL + ") AND (" + failed.SQL + ") IS NOT TRUE"
}

func bothMet(a, b *Term) string { return "(" + a.SQL + ") AND (" + b.SQL + ")" }

// implies reports whether the planner sees that every row which meets the term meets the other too.
func (t *Table) implies(term, other *Term) bool {
	switch {
	case term.SQL == other.SQL:
		return true
	case other.Test == IsNotNull && term.hasKey(other.Key) && term.Test != Unsearchable:
		// No operator that an index can search by is true of NULL, whatever the parameter or the other table's row.
		return term.Test != IsNull
	default:
		return t.Leaf != nil && t.Leaf.Impossible[metButNot(term, other)]
	}
}

// mayMeet reports whether the rows that the terms ask for could lie in a partial index. Where the planner's answer is missing, they do not.
func (t *Table) mayMeet(terms, predicate []*Term) bool {
	for _, term := range terms {
		for _, needed := range predicate {
			impossible, answered := t.Leaf.Impossible[bothMet(withPlainValue(term), needed)]
			if t.isWorthAsking(term, needed) && (impossible || !answered) {
				return false
			}
		}
	}
	return true
}

// lateCast returns a term that would imply part of the predicate, if its constant were not cast only as the query runs. It may be nil.
func (t *Table) lateCast(terms, predicate []*Term) *Term {
	for _, term := range terms {
		plain := withPlainValue(term)
		if plain != term && slices.ContainsFunc(predicate, func(needed *Term) bool { return t.implies(plain, needed) && !t.implies(term, needed) }) {
			return term
		}
	}
	return nil
}

// withPlainValue writes a text that is cast to an enum or a time as a constant of that type. Such a cast is not
// immutable, so the planner leaves it in the plan, as 'a'::cstring::kind. Any other term is returned as it is.
func withPlainValue(term *Term) *Term {
	value := term.Value
	castsText := value.Is(sqltree.Cast) && value.Args[0].Kind == sqltree.Constant && value.Args[0].Type == "cstring"
	if term.Kind != sqltree.Operator || !castsText {
		return term
	}
	text := value.Args[0].Name
	plain := *term
	plain.Value = &sqltree.Expr{Kind: sqltree.Constant, Name: text, Type: value.Type, SQL: sqltext.Quote(text) + "::" + value.Type}
	plain.Expr = &sqltree.Expr{
		Kind: sqltree.Operator, Name: term.Operator, Args: []*sqltree.Expr{term.Key, plain.Value},
		SQL: term.Key.Operand() + " " + term.Operator + " " + plain.Value.SQL,
	}
	return &plain
}
