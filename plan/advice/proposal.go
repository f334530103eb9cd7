package advice

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/facts"
	"example.com/hotleaf/plan/sqltext"
)

// A key is one key of a B-tree.
type key struct {
	column   string
	function string // applied to the column, if any
	order    string // such as " DESC"
}

func (k key) expression() string {
	if k.function != "" {
		return k.function + "(" + sqltext.Identifier(k.column) + ")"
	}
	return sqltext.Identifier(k.column)
}

// A proposal is an index that would serve some needs.
type proposal struct {
	needs     *needs
	keys      []key
	equal     int // how many of the first keys are tested for equality, and so may come in any order
	include   []string
	predicate string
	// settled is the column that the predicate tests, which the index then does not have to hold.
	settled string
}

const (
	// maxIncludedBytes keeps an index much smaller than its table, and far from the limit on an entry's size.
	maxIncludedBytes   = 120
	maxIncludedColumns = 5
	// rareShare is the most rows that a partial index may hold and still pay.
	rareShare = 0.1
)

// propose designs a B-tree: the equality columns, then the order if one is given or else one
// range, then INCLUDE for what else is read. It returns nil if there is nothing to search by.
func (w *needs) propose(order []key) *proposal {
	p := &proposal{needs: w}
	var equal, ranged []sqltext.Condition
	for _, c := range w.all() {
		switch predicate := w.rarePredicate(c); {
		case predicate != "" && p.predicate == "":
			p.predicate, p.settled = predicate, c.Column
		case c.Test == sqltext.Equal || c.Test == sqltext.IsNull && order == nil:
			equal = append(equal, c)
		case c.Test == sqltext.OneOf && order == nil:
			ranged = slices.Insert(ranged, 0, c)
		case c.Test == sqltext.Range:
			ranged = append(ranged, c)
		}
	}
	// The most selective first, so that other queries can use a prefix.
	slices.SortStableFunc(equal, func(a, b sqltext.Condition) int {
		return cmp.Compare(w.column(b.Column).Distinct, w.column(a.Column).Distinct)
	})
	for _, c := range equal {
		p.add(key{column: c.Column, function: c.Function})
	}
	p.equal = len(p.keys)
	for _, k := range order {
		p.add(k)
	}
	for _, c := range ranged {
		if order == nil {
			if p.add(key{column: c.Column, function: c.Function}); c.Test == sqltext.Range {
				break // nothing after a range narrows the search
			}
		}
	}
	if len(p.keys) == 0 && p.settled != "" {
		p.add(key{column: p.settled})
	}
	if len(p.keys) == 0 || slices.ContainsFunc(p.keys, func(k key) bool { return !w.sortable(k.column) }) {
		return nil
	}
	p.cover()
	return p
}

func (w *needs) sortable(name string) bool {
	const maxKeyBytes = 500
	column := w.column(name)
	return w.root == nil || column.Name != "" && column.Width < maxKeyBytes
}

func (p *proposal) add(k key) {
	if !slices.ContainsFunc(p.keys, func(other key) bool { return other.expression() == k.expression() }) {
		p.keys = append(p.keys, k)
	}
}

// cover includes the other columns that are read, if they are few and narrow. It reports whether the index then covers the scan.
func (p *proposal) cover() bool {
	w := p.needs
	var include []string
	var included, whole float64
	for _, name := range w.reads {
		if name != p.settled && !slices.Contains(include, name) && !slices.ContainsFunc(p.keys, func(k key) bool { return k.column == name && k.function == "" }) {
			column := w.column(name)
			if w.root == nil || column.Width == 0 {
				return false // its size is not known
			}
			include, included = append(include, name), included+column.Width
		}
	}
	if w.root != nil {
		for _, column := range w.root.Columns {
			whole += column.Width
		}
	}
	if w.reads == nil || len(include) > maxIncludedColumns || included > maxIncludedBytes || included > 32 && included > whole/2 {
		return false
	}
	p.include = include
	return true
}

// rarePredicate returns the condition as SQL if it is fixed in the query's text and few rows meet it.
func (w *needs) rarePredicate(c sqltext.Condition) string {
	column := w.column(c.Column)
	name := sqltext.Identifier(c.Column)
	switch {
	case column.Distinct == 0 || c.Function != "":
		return ""
	case c.Test == sqltext.IsNull && column.NullShare <= rareShare:
		return name + " IS NULL"
	case c.Test == sqltext.IsNotNull && 1-column.NullShare <= rareShare:
		return name + " IS NOT NULL"
	case c.Test != sqltext.Equal || !c.IsConstant || w.mentions == nil || len(column.Common) == 0:
		return ""
	}
	value, predicate := c.Constant, name+" = "+sqltext.Quote(c.Constant)
	if column.Type == "boolean" {
		value, predicate = value[:min(1, len(value))], map[bool]string{true: name, false: "NOT " + name}[value == "true"]
	} else if !slices.Contains(w.mentions.Constants, value) {
		return "" // it came from a parameter, and the next call may have another
	}
	if at := slices.Index(column.Common, value); at >= 0 && at < len(column.CommonShares) && column.CommonShares[at] > rareShare {
		return ""
	}
	return predicate
}

// servedBy reports whether an index already has the proposal's keys, and if covering is asked for, its other columns.
func (p *proposal) servedBy(index facts.Index, covering bool) bool {
	if !index.Valid || index.Method != "btree" || index.Predicate != "" && bare(index.Predicate) != bare(p.predicate) {
		return false
	}
	keys := index.Keys
	if index.Predicate == "" && p.settled != "" && p.keys[0].column != p.settled {
		// A full index serves as well as a partial one if it leads with the predicate's column.
		at := slices.Index(keys[:min(len(keys), p.equal+1)], sqltext.Identifier(p.settled))
		if at < 0 {
			return false
		}
		keys = slices.Delete(slices.Clone(keys), at, at+1)
	}
	if len(keys) < len(p.keys) {
		return false
	}
	var reversed []bool
	for i, k := range p.keys {
		same := func(other string) bool { return bare(strings.TrimSuffix(other, " DESC")) == bare(k.expression()) }
		if i < p.equal && !slices.ContainsFunc(keys[:p.equal], same) || i >= p.equal && !same(keys[i]) {
			return false
		}
		if i >= p.equal {
			reversed = append(reversed, strings.HasSuffix(keys[i], " DESC") != strings.HasPrefix(k.order, " DESC"))
		}
	}
	held := func(column string) bool {
		name := sqltext.Identifier(column)
		return slices.Contains(index.Include, name) || slices.Contains(index.Keys, name) || slices.Contains(index.Keys, name+" DESC")
	}
	// An index is read forwards or backwards, but not both.
	return len(slices.Compact(reversed)) <= 1 && (!covering || !slices.ContainsFunc(p.include, func(column string) bool { return !held(column) }))
}

// bare removes the brackets, casts and quotes that the server adds to or drops from an expression.
func bare(expression string) string {
	return strings.NewReplacer("(", "", ")", "", "'", "", "::text", "", "::bpchar", "", "::character varying", "").Replace(expression)
}

func (p *proposal) exists(covering bool) bool {
	return p.needs.leaf != nil && slices.ContainsFunc(p.needs.leaf.Indexes, func(index facts.Index) bool { return p.servedBy(index, covering) })
}

func (p *proposal) definition() string {
	keys := make([]string, len(p.keys))
	for i, k := range p.keys {
		keys[i] = k.expression() + k.order
	}
	index := facts.Index{Keys: keys, Predicate: p.predicate}
	for _, column := range p.include {
		index.Include = append(index.Include, sqltext.Identifier(column))
	}
	return index.Definition()
}

// fix returns the statements for the proposal, or nil if there is none or the index exists.
func (p *proposal) fix(covering bool) *Fix {
	if p == nil || p.exists(covering) {
		return nil
	}
	words := []string{p.needs.table.Name}
	for _, k := range p.keys {
		words = append(words, k.column)
	}
	return p.needs.indexFix(words, p.definition())
}

// indexFix names an index after the words, apart from the table's other indexes.
func (w *needs) indexFix(words []string, definition string) *Fix {
	name := indexName(words...)
	for w.root.Index(name) != nil {
		name = indexName("new", strings.TrimSuffix(name, "_idx"))
	}
	return IndexFix(name, w.table, w.partitioned, definition)
}
