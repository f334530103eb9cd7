package indexing

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// A Reason is why an index that looks right does not serve a term.
type Reason int

// The reasons, the most telling first.
const (
	Invalid         Reason = iota // a concurrent build of the index failed
	Policy                        // a row policy has to run before the term
	LateCast                      // a constant is cast only as the query runs, so the planner cannot compare it with the predicate
	Predicate                     // the terms do not imply the index's predicate
	Collation                     // the index sorts by another collation
	OtherType                     // the value's type makes the server cast the column
	Cast                          // the query casts the column
	Coalesce                      // the column is inside COALESCE
	Arithmetic                    // the query calculates with the column
	Extraction                    // the query takes a field out of a jsonb column that has a GIN index
	Function                      // the column is inside any other expression
	OtherExpression               // the index is on another expression of the column
	ColumnOrder                   // the column is in the index, but not first
)

// A Mismatch says why an index does not serve a term.
type Mismatch struct {
	Reason Reason
	Index  *catalog.Index // nil if the term is wrapped and the column is not known to have one
	Term   *Term          // nil if the index would only have given the order
}

// BestMismatch returns the most telling reason why none of the table's indexes gives a candidate that the caller accepts, or nil.
func (r *Requirements) BestMismatch(accepts func(*Candidate) bool) (best *Mismatch) {
	for _, index := range r.existing() {
		found := r.mismatchOf(index, accepts)
		if found != nil && (best == nil || found.Reason < best.Reason) {
			best = found
		}
	}
	return best
}

// BlockedByPolicy returns an index that would search for a value that one of the terms asks for, if the table had no row policies. It may be nil.
// Policies also hide the statistics, without which no estimate can show what that index would gain.
func (r *Requirements) BlockedByPolicy(terms []*Term) *Mismatch {
	blocked := lists.Filter(terms, func(term *Term) bool { return seeksValue(term) && r.waitsForPolicy(term) })
	if m := r.BestMismatch(func(c *Candidate) bool { return c.ServesAny(blocked) }); m != nil && m.Reason == Policy {
		return m
	}
	return nil
}

// mismatchOf takes away one possible cause at a time, and sees whether the index would then be accepted.
func (r *Requirements) mismatchOf(index parsedIndex, accepts func(*Candidate) bool) *Mismatch {
	isAccepted := func(r *Requirements, index parsedIndex) bool {
		c := r.estimate(index)
		return c != nil && accepts(c)
	}
	blame := func(reason Reason, index parsedIndex) *Mismatch {
		mismatch := &Mismatch{Reason: reason, Index: index.existing}
		if at := slices.IndexFunc(r.Terms(), func(term *Term) bool { return term.hasKey(index.keys[0].Expr) }); at >= 0 {
			mismatch.Term = r.Terms()[at]
		}
		return mismatch
	}
	switch {
	case isAccepted(r, index) && index.existing.Valid:
		return nil
	case isAccepted(r, index):
		return blame(Invalid, index)
	case !index.existing.Valid:
		return nil
	case r.Root != nil && r.Root.RowSecurity && isAccepted(r.withoutPolicies(), index):
		return blame(Policy, index)
	case index.predicate != nil && !r.mayMeet(r.Terms(), index.predicate):
		return nil
	case index.predicate != nil && !r.ImpliesPredicateOf(index.existing.Name) && isAccepted(r, withoutPredicate(index)):
		if term := r.lateCast(r.Terms(), index.predicate); term != nil {
			return &Mismatch{Reason: LateCast, Index: index.existing, Term: term}
		}
		return blame(Predicate, index)
	}
	for _, term := range r.mostSelective(r.Terms()) {
		if reason, bare := r.sargableKey(term, index); bare != nil && isAccepted(r.withKeyReplaced(term, bare), index) {
			return &Mismatch{Reason: reason, Index: index.existing, Term: term}
		}
	}
	for i := 1; i < len(index.keys) && index.method == "btree"; i++ {
		reordered := index
		reordered.keys = slices.Concat(index.keys[i:i+1], index.keys[:i], index.keys[i+1:])
		if isAccepted(r, reordered) {
			return blame(ColumnOrder, reordered)
		}
	}
	return nil
}

// ImpliesPredicateOf reports whether the terms imply the named index's predicate.
func (r *Requirements) ImpliesPredicateOf(name string) bool {
	index, known := r.indexNamed(name)
	if !known {
		return false
	}
	_, usable := r.searchOf(index)
	return usable
}

// withoutPredicate returns a partial index as it would be over all rows, with what its predicate tests as further keys.
func withoutPredicate(index parsedIndex) parsedIndex {
	index.keys = slices.Clone(index.keys)
	for _, term := range index.predicate {
		if term.Key != nil && index.method == "btree" {
			index.keys = append(index.keys, plainKey(term.Key))
		}
	}
	index.predicate = nil
	return index
}

func (r *Requirements) withoutPolicies() *Requirements {
	changed, table, root := *r, *r.Table, *r.Root
	root.RowSecurity = false
	table.Root, changed.Table = &root, &table
	return &changed
}

// withKeyReplaced returns the requirements in which all the terms on the given term's key test k instead.
func (r *Requirements) withKeyReplaced(term *Term, k *key) *Requirements {
	changed := *r
	changed.Clauses = slices.Clone(r.Clauses)
	for i, c := range changed.Clauses {
		c.Terms = slices.Clone(c.Terms)
		for j, old := range c.Terms {
			if !old.hasKey(term.Key) {
				continue
			}
			// The term's value no longer fits the key, so the statistics must not be asked about it.
			c.Terms[j] = &Term{Expr: old.Expr, Test: OneOf, Key: k.Expr, Operator: "=", Value: &sqltree.Expr{}, Collation: k.collation, Reads: old.Reads}
			if k.class == containmentClass {
				c.Terms[j].Test, c.Terms[j].Operator = Containment, "@>"
			}
		}
		changed.Clauses[i] = c
	}
	return &changed
}

// containmentClass marks a key from sargableKey that is to be searched by containment.
const containmentClass = "@>"

// sargableKey returns the key of an index that is on the same column as a term, and why the term cannot use it. The key is nil if there is none.
func (r *Requirements) sargableKey(term *Term, index parsedIndex) (Reason, *key) {
	if term.Key == nil || len(term.Reads) != 1 || term.Test == Unsearchable {
		return 0, nil
	}
	at := slices.IndexFunc(index.keys, func(k key) bool { return slices.Equal(r.Reads(k.Expr), term.Reads) })
	if at < 0 {
		return 0, nil
	}
	k := index.keys[at]
	inverted := index.method == "gin" || index.method == "gist"
	if inverted {
		k.class = containmentClass
	}
	sameKey, isTextPrefix := term.hasKey(k.Expr), term.Test == Prefix && isText(r.TypeOf(k.Expr))
	sortsOtherwise := isTextPrefix || term.Collation != k.collation
	switch {
	case sameKey && !inverted && sortsOtherwise:
		return Collation, &k
	case sameKey || !inverted && term.Test > Prefix:
		return 0, nil
	case k.Kind != sqltree.Column:
		return OtherExpression, &k
	case inverted && r.TypeOf(k.Expr) == "jsonb":
		return Extraction, &k
	case inverted:
		return 0, nil
	default:
		return r.Wrapping(term), &k
	}
}

// Wrapping names what a term does to its column.
func (t *Table) Wrapping(term *Term) Reason {
	switch k := term.Key; {
	case k.Kind == sqltree.Cast && k.Args[0].Kind == sqltree.Column && t.isPromotion(k):
		return OtherType
	case k.Kind == sqltree.Cast:
		return Cast
	case k.Is(sqltree.Form, "COALESCE"):
		return Coalesce
	case k.Kind == sqltree.Operator && strings.Contains("+-*/%", k.Name):
		return Arithmetic
	default:
		return Function
	}
}

// isPromotion reports whether the server makes a cast by itself, to compare a column with a value of a wider type.
func (t *Table) isPromotion(cast *sqltree.Expr) bool {
	from := t.TypeOf(cast.Args[0])
	if cast.Type == "text" {
		return from == "character" || strings.HasSuffix(from, "citext")
	}
	return (cast.Type == "numeric" || cast.Type == "double precision") && !isText(from)
}

// NeedsParameterValue reports whether an index might serve a term if its parameter had a value: as a prefix, or to meet a predicate.
func (r *Requirements) NeedsParameterValue(term *Term) bool {
	prefix := *term
	prefix.Test = Prefix
	onKey := func(other *Term) bool { return other.hasKey(term.Key) }
	return slices.ContainsFunc(r.existing(), func(index parsedIndex) bool {
		servesPrefix := term.Operator == "~~" && index.method == "btree" && r.serves(index.method, index.keys[0], &prefix)
		return index.existing.Valid && (servesPrefix || slices.ContainsFunc(index.predicate, onKey))
	})
}

// IndexStartingWith returns a valid index whose first key is the column, or nil.
func (t *Table) IndexStartingWith(column string) *catalog.Index {
	for _, index := range t.existing() {
		if index.existing.Valid && index.keys[0].Is(sqltree.Column, column) {
			return index.existing
		}
	}
	return nil
}

// HasIndexWith reports whether any index, of whatever kind and in whatever order, has all the keys.
func (t *Table) HasIndexWith(keys []*sqltree.Expr) bool {
	return slices.ContainsFunc(t.existing(), func(index parsedIndex) bool {
		lacks := func(e *sqltree.Expr) bool {
			return !slices.ContainsFunc(index.keys, func(k key) bool { return k.SQL == t.keyOf(sqltree.SortKey{Expr: e}).SQL })
		}
		return !slices.ContainsFunc(keys, lacks)
	})
}

// MismatchOf returns what keeps the named index from serving anything, or nil if it comes nowhere near.
func (r *Requirements) MismatchOf(name string) *Mismatch {
	index, ok := r.indexNamed(name)
	if !ok {
		return nil
	}
	return r.mismatchOf(index, func(*Candidate) bool { return true })
}

// ArmServedBy returns a term inside an OR that the named index can search by, or nil.
func (r *Requirements) ArmServedBy(name string) *Term {
	index, ok := r.indexNamed(name)
	for _, term := range r.Terms() {
		for _, part := range slices.Concat(term.Arms...) {
			if ok && r.serves(index.method, index.keys[0], part) {
				return part
			}
		}
	}
	return nil
}
