package indexing

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// textbook designs a B-tree with every key that it can use: those that are tested for equality, then the order if one
// is given, and then the ranges. It returns nil if there is no such index. The first required keys are needed for the order.
func (r *Requirements) textbook(order []key, predicate []*Term) (c *Candidate, required int) {
	if !r.canSortAll(order) {
		return nil, 0
	}
	index := parsedIndex{method: "btree", predicate: predicate}
	terms := r.mostSelective(slices.DeleteFunc(r.Terms(), func(term *Term) bool {
		return slices.Contains(predicate, term) || !r.canBeKey(term)
	}))
	addTests := func(tests ...Test) {
		for _, term := range terms {
			if slices.Contains(tests, term.Test) {
				index.addKey(r.keyFor(term))
			}
		}
	}
	addTests(Equal)
	for _, k := range order {
		index.addKey(k)
		required = len(index.keys)
	}
	addTests(IsNull, OneOf)
	firstRange := len(index.keys)
	addTests(Range, Prefix, IsNotNull)
	if len(index.keys) == 0 && len(predicate) > 0 {
		// The predicate does all the finding, but an index needs a key.
		if column := r.spareKey(predicate[0]); column != nil {
			index.addKey(plainKey(column))
		}
	}
	if len(index.keys) == 0 {
		return nil, 0
	}
	return r.bestRangeFirst(index, firstRange), required
}

// likeliestBTree is the textbook index without the keys that do not pay. It includes columns only where the visits to the table are the cost.
func (r *Requirements) likeliestBTree(order []key) *Candidate {
	c := r.withoutWeakKeys(r.textbook(order, r.predicate()))
	if c == nil || !r.keysFit(c.index) {
		return nil
	}
	if c.HeapBlocks < includeLeastHeapBlocks {
		return c
	}
	if wider := r.withIncluded(c); wider != nil && r.includesLittle(wider.index) && wider.Blocks*includeGain < c.Blocks {
		return wider
	}
	return c
}

// allBTrees returns every B-tree that likeliestBTree chooses from, and one on each condition alone. Some may be nil, or the same.
func (r *Requirements) allBTrees() (all []*Candidate) {
	orders, predicates := [][]key{nil}, [][]*Term{nil}
	if r.Order != nil {
		orders = append(orders, r.orderKeys())
	}
	if likeliest := r.predicate(); likeliest != nil {
		predicates = append(predicates, likeliest)
	}
	for _, term := range r.mostSelective(r.Terms()) {
		if r.canBeKey(term) {
			all = append(all, r.estimate(parsedIndex{method: "btree", keys: []key{r.keyFor(term)}}))
		}
		if r.isFixedState(term) {
			predicates = append(predicates, []*Term{term})
		}
	}
	all = append(all, r.partialInOrder())
	for _, order := range orders {
		for _, predicate := range predicates {
			full, required := r.textbook(order, predicate)
			lean := r.withoutWeakKeys(full, required)
			all = append(all, lean, full, r.withIncluded(lean), r.withIncluded(full))
		}
	}
	return slices.DeleteFunc(all, func(c *Candidate) bool { return c != nil && !r.keysFit(c.index) })
}

// PartialInOrder returns an index on the order alone, with the query's fixed tests as its predicate, or nil.
// It lies in the table's order as much as an index on those keys that is walked now, so the planner always prices it lower.
func (r *Requirements) PartialInOrder() *Candidate { return r.withDefinition(r.partialInOrder()) }

func (r *Requirements) partialInOrder() *Candidate {
	index := parsedIndex{method: "btree", keys: r.orderKeys()}
	for _, term := range r.Terms() {
		isState := term.Test == IsNull && term.IsOnColumn() || term.isEquality() && r.picksOfFewValues(term)
		isSettled := term.Implied || isState && r.canBePredicate(term)
		if r.Root != nil && isSettled {
			index.predicate = append(index.predicate, term)
		}
	}
	isSafe := index.keys != nil && r.canSortAll(index.keys) && r.keysFit(index)
	if !isSafe || r.selectivityOf(setOf(index.predicate...)) > rareShare {
		return nil
	}
	return r.estimate(index)
}

// BTreeOn returns the B-tree for a caller that knows its keys already. It reports false if that is not safe to build.
func (t *Table) BTreeOn(keys []catalog.Key) (catalog.Index, bool) {
	index, ok := t.parseIndex(&catalog.Index{Method: "btree", Keys: keys})
	if !ok || !t.canSortAll(index.keys) {
		return catalog.Index{}, false
	}
	return t.define(index), t.keysFit(index)
}

func (t *Table) canSortAll(keys []key) bool {
	return lists.Every(keys, func(k key) bool { return t.Sortable(k.Expr) })
}

// canBeKey reports whether a B-tree could hold a term's key, and search by the term.
func (t *Table) canBeKey(term *Term) bool {
	if term.Test < Equal || term.Test > Prefix || !t.Sortable(term.Key) {
		return false
	}
	// IS NOT NULL gains too little to risk a later value that is too long.
	return term.Test != IsNotNull || t.isShort(term.Key)
}

// spareKey returns a column to be the key of an index that is searched only by its predicate, or nil.
// It is one that the predicate tests, unless a later value of that could be too long for an entry.
func (t *Table) spareKey(predicate *Term) *sqltree.Expr {
	if own := predicate.Find(t.Owns); own != nil && t.Sortable(own) {
		hasKnownValues := predicate.Test == IsNull || predicate.constants() != nil
		if hasKnownValues || t.Root == nil || t.isShort(own) {
			return own
		}
	}
	if t.Root == nil {
		return nil
	}
	for _, column := range t.Root.Columns {
		key := &sqltree.Expr{Kind: sqltree.Column, Name: column.Name, SQL: sqltext.Identifier(column.Name)}
		if column.IsQuantity() && t.isShort(key) && t.Sortable(key) {
			return key
		}
	}
	return nil
}

func (t *Table) keyFor(term *Term) key {
	k := plainKey(term.Key)
	k.collation = term.Collation
	if term.Test == Prefix && !t.bytewise(term.Key) {
		k.class = "text_pattern_ops"
		if t.TypeOf(term.Key) == "character" {
			k.class = "bpchar_pattern_ops"
		}
	}
	return k
}

// bestRangeFirst tries each range key in the place of the first, since only one range narrows a search.
func (r *Requirements) bestRangeFirst(index parsedIndex, first int) *Candidate {
	best := r.estimate(index)
	for i := first + 1; i < len(index.keys); i++ {
		other := index
		other.keys = slices.Clone(index.keys)
		other.keys[first], other.keys[i] = other.keys[i], other.keys[first]
		best = cheaper(best, r.estimate(other))
	}
	return best
}

// withoutWeakKeys drops each key after the required ones that the index does nearly as well without, the last first.
func (r *Requirements) withoutWeakKeys(c *Candidate, required int) *Candidate {
	if c == nil {
		return nil
	}
	most := c.Blocks*weakKeyFactor + weakKeySlack
	for i := len(c.index.keys) - 1; i >= required && len(c.index.keys) > 1; i-- {
		index := c.index
		index.keys = slices.Delete(slices.Clone(index.keys), i, i+1)
		if without := r.estimate(index); without != nil && without.Blocks <= most && keepsJoinKey(c, without) {
			c = without
		}
	}
	return c
}

// keepsJoinKey reports whether a leaner index still has every column of a composite join key, as a foreign key's index should.
func keepsJoinKey(full, lean *Candidate) bool {
	return !slices.ContainsFunc(full.Served, func(term *Term) bool {
		return term.Test == Equal && term.IsJoined() && !slices.Contains(lean.Served, term)
	})
}

// withIncluded adds the columns that an index-only scan would lack. It returns nil if none is lacking, or if they are not safe to include.
func (r *Requirements) withIncluded(c *Candidate) *Candidate {
	columnsKnown := r.Outputs != nil && r.Root != nil
	if c == nil || c.Covers || !columnsKnown {
		return nil
	}
	index := c.index
	found, _ := r.searchOf(index)
	index.include, index.existing = slices.Concat(index.include, r.uncovered(index, found)), nil
	// One long value in an included column would fail its insert, however short today's values are.
	isUnsafe := func(name string) bool { return r.Column(name).MostBytes == 0 || r.Column(name).Virtual }
	if slices.ContainsFunc(index.include, isUnsafe) || r.mostBytes(index) > catalog.MostEntryBytes || !r.keysFit(index) {
		return nil
	}
	return r.estimate(index)
}

// includesLittle reports whether the statistics show an index's included columns to be few and narrow.
func (t *Table) includesLittle(index parsedIndex) bool {
	var bytes float64
	for _, name := range index.include {
		if t.Column(name).Width == 0 {
			return false
		}
		bytes += t.Column(name).Width
	}
	return len(index.include) <= includeMostColumns && bytes <= min(includeMostBytes, max(includeSmallBytes, t.RowBytes()/2))
}

// predicate returns the terms that a partial index should settle: those of the index in use, or one that is fixed and rarely met.
func (r *Requirements) predicate() []*Term {
	terms := r.Terms()
	if implied := lists.Filter(terms, func(term *Term) bool { return term.Implied }); len(implied) > 0 {
		return implied
	}
	// Without statistics, a test for NULL may be what discards the rows, and as a predicate it costs nothing if not.
	guessesNull := r.Root == nil && !slices.ContainsFunc(terms, seeksValue)
	for _, term := range r.mostSelective(terms) {
		if guessesNull && term.Test == IsNull && term.IsOnColumn() {
			return []*Term{term}
		}
		if r.isFixedState(term) && r.selectivityOf(setOf(term)) <= rareShare {
			return []*Term{term}
		}
	}
	return nil
}

// isFixedState reports whether the catalog shows that a term is fit to be a partial index's predicate.
func (t *Table) isFixedState(term *Term) bool {
	return t.Root != nil && t.isState(term) && t.canBePredicate(term)
}

// isState reports whether a term picks out rows in some state, rather than by a value that the next call would change.
func (t *Table) isState(term *Term) bool {
	switch term.Test {
	case IsNull, IsNotNull:
		return term.IsOnColumn()
	case Equal, OneOf:
		return t.picksOfFewValues(term) && !t.Column(term.Key.Name).IsQuantity()
	case Unsearchable:
		comparesColumns := !term.Has(sqltree.Constant)
		excludesValues := term.Operator == "<>" || term.Kind == sqltree.All
		return len(term.Reads) > 0 && (comparesColumns || excludesValues)
	default:
		return false
	}
}

// picksOfFewValues reports whether a term compares constants with a column that has only a few values, as status = 'open' does.
func (t *Table) picksOfFewValues(term *Term) bool {
	return term.IsOnColumn() && term.constants() != nil && t.Column(term.Key.Name).HasFewValues()
}

func (t *Table) canBePredicate(term *Term) bool {
	return t.Indexable(term.Expr) && t.IsFixed(term)
}
