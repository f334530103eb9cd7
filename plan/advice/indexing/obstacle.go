package indexing

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// A Reason is why an index that looks right does not serve a term.
type Reason int

// The reasons, the most telling first.
const (
	Invalid  Reason = iota
	Policy          // a row policy has to run before the term
	LateCast        // a constant is cast only as the query runs, so it cannot be set against the predicate
	Predicate
	Collation
	OtherType // the value's type makes the server cast the column
	Cast
	Coalesce
	Arithmetic
	Extraction // from a jsonb value that has a GIN index
	Function
	OtherExpression // the index is on another expression of the column
	ColumnOrder
)

// An Obstacle stands between a term and an index.
type Obstacle struct {
	Reason Reason
	Index  *catalog.Index // nil if the term is wrapped and the column is not known to have one
	Term   *Term          // nil if the index would only have given the order
}

// Obstacle returns the most telling reason why none of the table's indexes gives a design that would do, or nil.
func (a *Ask) Obstacle(wouldDo func(*Design) bool) (best *Obstacle) {
	for _, s := range a.existing() {
		found := a.obstacleTo(s, wouldDo)
		if found != nil && (best == nil || found.Reason < best.Reason) {
			best = found
		}
	}
	return best
}

// obstacleTo takes away one possible obstacle at a time, and sees whether the index would then do.
func (a *Ask) obstacleTo(s shape, wouldDo func(*Design) bool) *Obstacle {
	does := func(a *Ask, s shape) bool {
		d := a.price(s)
		return d != nil && wouldDo(d)
	}
	blame := func(reason Reason, s shape) *Obstacle {
		o := &Obstacle{Reason: reason, Index: s.existing}
		if at := slices.IndexFunc(a.Terms(), func(term *Term) bool { return term.Key != nil && term.Key.SQL == s.keys[0].SQL }); at >= 0 {
			o.Term = a.Terms()[at]
		}
		return o
	}
	switch {
	case does(a, s) && s.existing.Valid:
		return nil
	case does(a, s):
		return blame(Invalid, s)
	case !s.existing.Valid:
		return nil
	case a.Root != nil && a.Root.RowSecurity && does(a.withoutPolicies(), s):
		return blame(Policy, s)
	case s.predicate != nil && !a.mayMeet(a.Terms(), s.predicate):
		return nil
	case s.predicate != nil && !a.Meets(s.existing.Name) && does(a, whole(s)):
		if term := a.lateCast(a.Terms(), s.predicate); term != nil {
			return &Obstacle{Reason: LateCast, Index: s.existing, Term: term}
		}
		return blame(Predicate, s)
	}
	for _, term := range a.mostSelective(a.Terms()) {
		if reason, bare := a.freed(term, s); bare != nil && does(a.with(term, bare), s) {
			return &Obstacle{Reason: reason, Index: s.existing, Term: term}
		}
	}
	for i := 1; i < len(s.keys) && s.method == "btree"; i++ {
		turned := s
		turned.keys = slices.Concat(s.keys[i:i+1], s.keys[:i], s.keys[i+1:])
		if does(a, turned) {
			return blame(ColumnOrder, turned)
		}
	}
	return nil
}

// Meets reports whether the terms imply the named index's predicate.
func (a *Ask) Meets(index string) bool {
	s, known := a.named(index)
	if !known {
		return false
	}
	_, usable := a.searchOf(s)
	return usable
}

// whole returns a partial index as it would be over all rows, with what its predicate tests as further keys.
func whole(s shape) shape {
	s.keys = slices.Clone(s.keys)
	for _, term := range s.predicate {
		if term.Key != nil && s.method == "btree" {
			s.keys = append(s.keys, plainKey(term.Key))
		}
	}
	s.predicate = nil
	return s
}

func (a *Ask) withoutPolicies() *Ask {
	open, table, root := *a, *a.Table, *a.Root
	root.RowSecurity = false
	table.Root, open.Table = &root, &table
	return &open
}

// with returns the ask with every term on one's key made to test another key.
func (a *Ask) with(term *Term, k *key) *Ask {
	changed := *a
	changed.Clauses = slices.Clone(a.Clauses)
	for i, c := range changed.Clauses {
		c.Terms = slices.Clone(c.Terms)
		for j, old := range c.Terms {
			if old.Key == nil || old.Key.SQL != term.Key.SQL {
				continue
			}
			// Its value no longer fits the key, so the statistics must not be asked about it.
			c.Terms[j] = &Term{Expr: old.Expr, Test: OneOf, Key: k.Expr, Operator: "=", Value: &sqltree.Expr{}, Collation: k.collation, Reads: old.Reads}
			if k.class == memberClass {
				c.Terms[j].Test, c.Terms[j].Operator = Member, "@>"
			}
		}
		changed.Clauses[i] = c
	}
	return &changed
}

// memberClass marks a freed key that is to be searched by containment.
const memberClass = "@>"

// freed returns the key of an index that a term comes close to testing, and what keeps it from that.
func (a *Ask) freed(term *Term, s shape) (Reason, *key) {
	if term.Key == nil || len(term.Reads) != 1 || term.Test == Unsearchable {
		return 0, nil
	}
	at := slices.IndexFunc(s.keys, func(k key) bool { return slices.Equal(a.Reads(k.Expr), term.Reads) })
	if at < 0 {
		return 0, nil
	}
	k := s.keys[at]
	inverted := s.method == "gin" || s.method == "gist"
	if inverted {
		k.class = memberClass
	}
	switch {
	case k.SQL == term.Key.SQL && !inverted && (term.Test == Prefix && isText(a.TypeOf(k.Expr)) || term.Collation != k.collation):
		return Collation, &k
	case k.SQL == term.Key.SQL || !inverted && term.Test > Prefix:
		return 0, nil
	case k.Kind != sqltree.Column:
		return OtherExpression, &k
	case inverted && a.TypeOf(k.Expr) == "jsonb":
		return Extraction, &k
	case inverted:
		return 0, nil
	default:
		return a.Wrapping(term), &k
	}
}

// Wrapping names what a term does to its column.
func (t *Table) Wrapping(term *Term) Reason {
	switch k := term.Key; {
	case k.Kind == sqltree.Cast && k.Args[0].Kind == sqltree.Column && t.isPromotion(k):
		return OtherType
	case k.Kind == sqltree.Cast:
		return Cast
	case k.Kind == sqltree.Form && k.Name == "COALESCE":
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
	return cast.Type == "numeric" && !isText(from) || cast.Type == "double precision" && !isText(from) ||
		cast.Type == "text" && (from == "character" || strings.HasSuffix(from, "citext"))
}

// AwaitsValue reports whether an index might serve a term if its parameter had a value: as a prefix, or to meet a predicate.
func (a *Ask) AwaitsValue(term *Term) bool {
	prefix := *term
	prefix.Test = Prefix
	onKey := func(other *Term) bool { return other.Key != nil && other.Key.SQL == term.Key.SQL }
	return slices.ContainsFunc(a.existing(), func(s shape) bool {
		return s.existing.Valid && (slices.ContainsFunc(s.predicate, onKey) || term.Operator == "~~" && s.method == "btree" && a.serves(s.method, s.keys[0], &prefix))
	})
}

// LedBy returns a valid index whose first key is the column, or nil.
func (t *Table) LedBy(column string) *catalog.Index {
	for _, s := range t.existing() {
		if s.existing.Valid && s.keys[0].Kind == sqltree.Column && s.keys[0].Name == column {
			return s.existing
		}
	}
	return nil
}

// HasIndexWith reports whether any index, of whatever kind and in whatever order, has all the keys.
func (t *Table) HasIndexWith(keys []*sqltree.Expr) bool {
	return slices.ContainsFunc(t.existing(), func(s shape) bool {
		lacks := func(e *sqltree.Expr) bool {
			return !slices.ContainsFunc(s.keys, func(k key) bool { return k.SQL == t.keyOf(sqltree.SortKey{Expr: e}).SQL })
		}
		return !slices.ContainsFunc(keys, lacks)
	})
}

// ObstacleTo returns what keeps the named index from serving anything, or nil if it comes nowhere near.
func (a *Ask) ObstacleTo(index string) *Obstacle {
	s, ok := a.named(index)
	if !ok {
		return nil
	}
	return a.obstacleTo(s, func(*Design) bool { return true })
}

// ArmServedBy returns a term inside an OR that the named index can search by, or nil.
func (a *Ask) ArmServedBy(index string) *Term {
	s, ok := a.named(index)
	for _, term := range a.Terms() {
		for _, part := range slices.Concat(term.Arms...) {
			if ok && a.serves(s.method, s.keys[0], part) {
				return part
			}
		}
	}
	return nil
}
