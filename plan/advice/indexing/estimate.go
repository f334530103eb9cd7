package indexing

import (
	"maps"
	"math"
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// Requirements are what one scan needs of its table: the access requirements that an index is designed for.
type Requirements struct {
	*Table
	Clauses []Clause
	// Order is the order that lets a search stop after Limit rows. With Limit alone, any order does.
	Order []sqltree.SortKey
	Limit float64
	// Outputs lists the columns that the scan returns. It is nil if they are not known.
	Outputs []string

	// Searches is how many times the scan is started, as on the inner side of a nested loop.
	Searches float64
	// Leaves is the number of partitions that each search looks in, or 1. Rows and Pages are their total size.
	Leaves, Rows, Pages float64
}

// A Candidate is one way to meet the Requirements, with its estimated cost over all the searches.
type Candidate struct {
	Indexes  []catalog.Index // the new indexes that it needs
	Existing *catalog.Index  // the index that it uses, if that exists already
	Served   []*Term         // the terms that the index tests
	// Entries are read from the index, and Fetched of them lead to a row.
	Entries, Fetched float64
	// Blocks are all the buffers that it takes. HeapBlocks are those in the table, unless the scan is index-only.
	Blocks, HeapBlocks float64
	Ordered            bool // the rows come in the required Order
	Covers             bool // the index holds every column that is read
	SeeksNulls         bool // it searches for NULLs, which are estimated as scattered but may lie together

	index parsedIndex // empty for an OR
}

// Keys returns what the candidate's index is on. An OR of several has none.
func (c *Candidate) Keys() (keys []*sqltree.Expr) {
	for _, k := range c.index.keys {
		keys = append(keys, k.Expr)
	}
	return keys
}

// ServesAny reports whether the candidate searches by any of the terms.
func (c *Candidate) ServesAny(terms []*Term) bool {
	return slices.ContainsFunc(c.Served, func(served *Term) bool {
		return slices.ContainsFunc(terms, func(term *Term) bool { return term.Expr == served.Expr })
	})
}

// Terms returns the terms of all the clauses.
func (r *Requirements) Terms() (terms []*Term) {
	for _, c := range r.Clauses {
		terms = append(terms, c.Terms...)
	}
	return terms
}

func setOf(terms ...*Term) map[*Term]bool {
	set := map[*Term]bool{}
	for _, term := range terms {
		set[term] = true
	}
	return set
}

// selectivityOf returns the part of the table's rows that meet some of the terms.
func (r *Requirements) selectivityOf(served map[*Term]bool) float64 {
	share := 1.0
	for _, c := range r.Clauses {
		share *= r.clauseSelectivity(c, served)
	}
	return share
}

// Selectivity returns the part of the table's rows that meet every clause.
func (r *Requirements) Selectivity() float64 {
	kept := 1.0
	for _, c := range r.Clauses {
		if len(c.Terms) > 0 {
			kept *= c.Selectivity
		}
	}
	return kept
}

// A search is how one index meets the terms.
type search struct {
	settled map[*Term]bool // the terms that the index's predicate makes true
	bound   map[*Term]bool // the terms that narrow the entries that are read, with the settled ones
	checked map[*Term]bool // the terms that are tested before the table is visited, with the bound ones
	ordered bool

	// picksByLaterKey is true if a key after the first selects or orders the rows.
	picksByLaterKey bool
}

// searchOf returns how an index would be searched, or false if its predicate rules it out.
func (r *Requirements) searchOf(index parsedIndex) (search, bool) {
	terms := r.Terms()
	found := search{settled: map[*Term]bool{}}
	for _, needed := range index.predicate {
		at := slices.IndexFunc(terms, func(term *Term) bool { return r.implies(term, needed) })
		if at < 0 {
			return found, false
		}
		if r.implies(needed, terms[at]) {
			found.settled[terms[at]] = true
		}
	}
	found.bound, found.checked = maps.Clone(found.settled), maps.Clone(found.settled)
	narrowing, fixed := true, map[string]bool{}
	for i, k := range index.keys {
		exact := false
		for _, term := range terms {
			if !r.serves(index.method, k, term) {
				continue
			}
			found.checked[term] = true
			if narrowing {
				found.bound[term] = true
			}
			found.picksByLaterKey = found.picksByLaterKey || i > 0 && narrowing
			exact = exact || term.Test <= OneOf
			fixed[k.SQL] = fixed[k.SQL] || term.Test == Equal
		}
		narrowing = narrowing && exact || index.method != "btree"
	}
	found.ordered = r.Order != nil && r.givesOrder(index, fixed)
	found.picksByLaterKey = found.picksByLaterKey || found.ordered && fixed[index.keys[0].SQL]
	return found, true
}

// seeksNulls reports whether the search is for a key's NULLs. A column's correlation leaves NULLs out, so they may lie anywhere.
func (s search) seeksNulls(k key) bool {
	for term := range s.bound {
		if term.Test == IsNull && term.Key.SQL == k.SQL {
			return true
		}
	}
	return false
}

// givesOrder reports whether an index has the rows in the wanted order, forwards or backwards, once the fixed keys have one value.
func (r *Requirements) givesOrder(index parsedIndex, fixed map[string]bool) bool {
	if near := r.nearest(); near != nil {
		return index.method == "gist" && index.keys[0].SQL == near.SQL
	}
	keys := slices.DeleteFunc(slices.Clone(index.keys), func(k key) bool { return fixed[k.SQL] })
	order := slices.DeleteFunc(r.orderKeys(), func(k key) bool { return fixed[k.SQL] })
	if index.method != "btree" || len(keys) < len(order) {
		return false
	}
	forwards, backwards := true, true
	for i, wanted := range order {
		if keys[i].SQL != wanted.SQL || keys[i].collation != wanted.collation || keys[i].class != "" {
			return false
		}
		forwards = forwards && keys[i].Order() == wanted.Order()
		backwards = backwards && keys[i].Order() == wanted.Reversed().Order()
	}
	return forwards || backwards
}

// orderKeys leaves out a key that the order repeats, as ORMs do. It ends before a key that an index should not carry,
// since an incremental sort can do the rest.
func (r *Requirements) orderKeys() (keys []key) {
	for _, sort := range r.Order {
		k := r.keyOf(sort)
		if !slices.ContainsFunc(keys, func(earlier key) bool { return earlier.SQL == k.SQL && earlier.collation == k.collation }) {
			keys = append(keys, k)
		}
	}
	for r.carriesUnlimitedKeys(keys) {
		keys = keys[:len(keys)-1]
	}
	return keys
}

// estimate returns the cost of meeting the requirements with an index, or nil if that is of no use.
func (r *Requirements) estimate(index parsedIndex) *Candidate {
	found, usable := r.searchOf(index)
	if !usable || len(found.bound) == 0 && !found.ordered {
		return nil
	}
	c := &Candidate{index: index, Existing: index.existing, Ordered: found.ordered, Covers: r.covers(index, found)}
	c.SeeksNulls = found.seeksNulls(index.keys[0])
	for _, term := range r.Terms() {
		if found.checked[term] {
			c.Served = append(c.Served, term)
		}
	}
	entries, rows := r.Rows*r.selectivityOf(found.bound), r.Rows*r.selectivityOf(found.checked)
	canStopEarly := found.ordered || r.Order == nil && index.method == "btree"
	if r.Limit > 0 && canStopEarly {
		part := min(1, r.Limit/max(1e-9, r.Rows*r.Selectivity()))
		entries, rows = entries*part, rows*part
	}
	heap := r.heapBlocks(index, found, rows)
	descents := r.Leaves
	for term := range found.bound {
		descents *= float64(max(1, term.ListLength()))
	}
	inIndex := descents*descent(r.Rows/r.Leaves) + entries*r.entryBytes(index)/PageBytes
	if index.method == "brin" {
		inIndex = r.Leaves * brinSearchPages
	}
	c.Entries, c.Fetched, c.HeapBlocks = r.Searches*entries, r.Searches*rows, r.Searches*heap
	c.Blocks = r.Searches*inIndex + c.HeapBlocks
	if c.Covers {
		c.Blocks -= c.HeapBlocks * r.AllVisibleShare()
	}
	return c
}

// descent returns the pages from the root of an index to a leaf.
func descent(rows float64) float64 {
	return max(2, math.Ceil(math.Log(max(1, rows))/math.Log(fanOut)))
}

// heapBlocks returns the visits to the table for the rows of one search.
func (r *Requirements) heapBlocks(index parsedIndex, found search, rows float64) float64 {
	together := rows*r.Pages/r.Rows + min(1, rows)
	// A bitmap visits each page once, but a walk in order may come back to it.
	scattered := r.Pages * -math.Expm1(-rows/r.Pages)
	if found.ordered {
		scattered = rows
	}
	var clustering float64
	// Rows that lie together by the first key are scattered again once a later one picks among them.
	byFirstKey := index.method == "btree" && !found.picksByLaterKey || index.method == "brin"
	if byFirstKey && !found.seeksNulls(index.keys[0]) {
		clustering = math.Pow(r.correlation(index.keys[0].Expr), 2)
	}
	if index.method == "brin" {
		return min(r.Pages, together+index.rangePages+r.Pages*min(1, 100*(1-clustering)))
	}
	return scattered + clustering*(min(together, scattered)-scattered)
}

// correlation returns how closely the table's physical order follows a key. A time's day or month has the correlation of the time.
func (r *Requirements) correlation(e *sqltree.Expr) float64 {
	if e.Kind == sqltree.Column {
		column := r.Column(e.Name)
		// PostgreSQL counts equal values as being in order, so a very common value raises the correlation wherever the other rows lie.
		var ties float64
		for _, share := range column.CommonShares {
			ties += math.Pow(share/max(0.01, 1-column.NullShare), 2)
		}
		return max(0, math.Abs(column.Correlation)-ties) / max(0.01, 1-ties)
	}
	columns := r.Reads(e)
	if len(columns) == 1 && e.Kind != sqltree.Form && slices.Contains([]string{"date", timestamp, timestamptz}, r.TypeOf(e)) {
		return r.Column(columns[0]).Correlation
	}
	return 0
}

func (r *Requirements) entryBytes(index parsedIndex) float64 {
	if index.method == "gin" {
		return ginPostingBytes
	}
	if index.method == "hash" {
		return entryHeaderBytes + leastKeyBytes
	}
	bytes := float64(entryHeaderBytes)
	for _, k := range index.keys {
		bytes += max(leastKeyBytes, r.Column(k.Name).Width)
	}
	for _, name := range index.include {
		bytes += r.Column(name).Width
	}
	return bytes
}

// uncovered returns the columns that are read and that the index lacks.
func (r *Requirements) uncovered(index parsedIndex, found search) []string {
	held := map[string]bool{}
	for _, name := range index.include {
		held[name] = true
	}
	for _, k := range index.keys {
		held[k.Name] = held[k.Name] || k.Kind == sqltree.Column
	}
	reads := slices.Clone(r.Outputs)
	for _, term := range r.Terms() {
		if !found.settled[term] {
			reads = append(reads, term.Reads...)
		}
	}
	var lacking []string
	for _, name := range reads {
		if !held[name] {
			held[name] = true
			lacking = append(lacking, name)
		}
	}
	return lacking
}

func (r *Requirements) covers(index parsedIndex, found search) bool {
	return index.method == "btree" && r.Outputs != nil && len(r.uncovered(index, found)) == 0
}

// EstimateExisting estimates a search of the named index. It returns nil if the catalog lacks it, or it serves nothing.
func (r *Requirements) EstimateExisting(name string) *Candidate {
	if index, ok := r.indexNamed(name); ok {
		return r.estimate(index)
	}
	return nil
}

// BestExisting returns the cheapest candidate that needs no new index, or nil.
func (r *Requirements) BestExisting() (best *Candidate) {
	for _, index := range r.existing() {
		if index.existing.Valid {
			best = cheaper(best, r.estimate(index))
		}
	}
	for _, c := range r.bitmapOrs() {
		if len(c.Indexes) == 0 {
			best = cheaper(best, c)
		}
	}
	return best
}

func cheaper(a, b *Candidate) *Candidate {
	if a == nil || b != nil && b.Blocks < a.Blocks {
		return b
	}
	return a
}
