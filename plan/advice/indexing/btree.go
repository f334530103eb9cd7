package indexing

import (
	"slices"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// btree designs a B-tree: the keys that are tested for equality, then the order if it is asked for, or else the ranges.
// It then drops the keys that do not pay, and includes columns only where the visits to the table are the cost.
func (r *Requirements) btree(ordered bool) *Candidate {
	s := parsedIndex{method: "btree", predicate: r.predicate()}
	terms := slices.DeleteFunc(r.Terms(), func(term *Term) bool {
		return slices.Contains(s.predicate, term) || term.Test < Equal || term.Test > Prefix || !r.Sortable(term.Key) ||
			term.Test == IsNotNull && !r.isShort(term.Key)
	})
	terms = r.mostSelective(terms)
	add := func(k key) {
		if !slices.ContainsFunc(s.keys, func(other key) bool { return other.SQL == k.SQL }) {
			s.keys = append(s.keys, k)
		}
	}
	addTests := func(tests ...Test) {
		for _, term := range terms {
			if slices.Contains(tests, term.Test) {
				add(r.keyFor(term))
			}
		}
	}
	addTests(Equal)
	if ordered {
		for _, k := range r.orderKeys() {
			if !r.Sortable(k.Expr) {
				return nil
			}
			add(k)
		}
	}
	required := len(s.keys)
	if !ordered {
		required = 0
	}
	addTests(IsNull, OneOf)
	first := len(s.keys)
	addTests(Range, Prefix, IsNotNull)
	if len(s.keys) == 0 && len(s.predicate) > 0 {
		// The predicate does all the finding, but an index needs a key.
		column := r.spareKey(s.predicate[0])
		if column == nil {
			return nil
		}
		add(plainKey(column))
	}
	if len(s.keys) == 0 {
		return nil
	}
	return r.covered(r.withoutWeakKeys(r.bestRangeFirst(s, first), required))
}

// spareKey returns a column to be the key of an index that is searched only by its predicate, or nil.
// It is one that the predicate tests, unless a later value of that could be too long for an entry.
func (r *Requirements) spareKey(predicate *Term) *sqltree.Expr {
	pinned := predicate.Test == IsNull || predicate.constants() != nil
	if own := predicate.Find(r.Owns); own != nil && r.Sortable(own) && (pinned || r.Root == nil || r.isShort(own)) {
		return own
	}
	if r.Root == nil {
		return nil
	}
	for _, column := range r.Root.Columns {
		key := &sqltree.Expr{Kind: sqltree.Column, Name: column.Name, SQL: sqltext.Identifier(column.Name)}
		if column.IsQuantity() && r.isShort(key) && r.Sortable(key) {
			return key
		}
	}
	return nil
}

func (r *Requirements) keyFor(term *Term) key {
	k := plainKey(term.Key)
	k.collation = term.Collation
	if term.Test == Prefix && !r.bytewise(term.Key) {
		k.class = "text_pattern_ops"
		if r.TypeOf(term.Key) == "character" {
			k.class = "bpchar_pattern_ops"
		}
	}
	return k
}

// bestRangeFirst tries each of the keys from first on in that place, since only one range narrows a search.
func (r *Requirements) bestRangeFirst(s parsedIndex, first int) *Candidate {
	best := r.estimate(s)
	for i := first + 1; i < len(s.keys); i++ {
		other := s
		other.keys = slices.Clone(s.keys)
		other.keys[first], other.keys[i] = other.keys[i], other.keys[first]
		best = cheaper(best, r.estimate(other))
	}
	return best
}

// withoutWeakKeys drops each key after the required ones that the index does nearly as well without, the last first.
func (r *Requirements) withoutWeakKeys(d *Candidate, required int) *Candidate {
	// A key has to spare more than a few buffers.
	const slack, mostLoss = 4, 1.3
	if d == nil {
		return nil
	}
	most := d.Blocks*mostLoss + slack
	for i := len(d.index.keys) - 1; i >= required && len(d.index.keys) > 1; i-- {
		s := d.index
		s.keys = slices.Delete(slices.Clone(s.keys), i, i+1)
		if without := r.estimate(s); without != nil && without.Blocks <= most && r.keepsJoin(d, without) {
			d = without
		}
	}
	return d
}

// keepsJoin reports whether a leaner index still has every column of a composite join key, as a foreign key's should.
func (r *Requirements) keepsJoin(full, lean *Candidate) bool {
	return !slices.ContainsFunc(full.Served, func(term *Term) bool {
		return term.Test == Equal && term.IsJoined() && !slices.Contains(lean.Served, term)
	})
}

func (r *Requirements) covered(d *Candidate) *Candidate {
	// A page of rows that could come from the index alone is worth a wider index.
	const leastHeapBlocks, leastGain = 40, 2.5
	if d == nil || d.Covers || d.HeapBlocks < leastHeapBlocks {
		return d
	}
	if wider := r.withIncluded(d.index); wider != nil && wider.Blocks*leastGain < d.Blocks {
		return wider
	}
	return d
}

// predicate returns the terms that a partial index should settle: those of the index in use, or one that is fixed and rarely met.
func (r *Requirements) predicate() []*Term {
	// rareShare is the most rows that a partial index may hold and still pay.
	const rareShare = 0.1
	terms := r.Terms()
	if implied := slices.DeleteFunc(slices.Clone(terms), func(term *Term) bool { return !term.Implied }); len(implied) > 0 {
		return implied
	}
	for _, term := range r.mostSelective(terms) {
		// Without statistics, a test for NULL may be what discards the rows, and as a predicate it costs nothing if not.
		if r.Root == nil && term.Test == IsNull && term.IsOnColumn() && !slices.ContainsFunc(terms, seeksValue) {
			return []*Term{term}
		}
		if r.isState(term) && r.Root != nil && r.canBePredicate(term) && r.selectivityOf(map[*Term]bool{term: true}) <= rareShare {
			return []*Term{term}
		}
	}
	return nil
}

// isState reports whether a term picks out rows in some state, rather than by a value that the next call would change.
func (r *Requirements) isState(term *Term) bool {
	switch term.Test {
	case IsNull, IsNotNull:
		return term.IsOnColumn()
	case Equal, OneOf:
		column := r.Column(term.Key.Name)
		return term.IsOnColumn() && term.constants() != nil && column.HasFewValues() && !column.IsQuantity()
	case Unsearchable:
		// Two columns compared, or a column that differs from a constant.
		return len(term.Reads) > 0 && (!term.Has(sqltree.Constant) || term.Operator == "<>" || term.Kind == sqltree.All)
	default:
		return false
	}
}
