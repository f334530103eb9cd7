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
	p := &proposal{needs: w, predicate: w.implied}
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

// unordered lists the built-in types that have = or <, but no B-tree operator class.
var unordered = []string{"box", "circle", "line", "lseg", "path", "xid", "cid", "aclitem"}

func (w *needs) sortable(name string) bool {
	const maxKeyBytes = 500
	column := w.column(name)
	return w.root == nil || column.Name != "" && column.Width < maxKeyBytes && !slices.Contains(unordered, strings.TrimSuffix(column.Type, "[]"))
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
		if !p.spares(name) && !slices.Contains(include, name) &&
			!slices.ContainsFunc(p.keys, func(k key) bool { return k.column == name && k.function == "" }) {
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

// spares reports whether the predicate is the column's only use.
func (p *proposal) spares(column string) bool {
	uses := slices.DeleteFunc(p.needs.all(), func(c sqltext.Condition) bool { return !slices.Contains(c.Reads, column) })
	return column == p.settled && len(uses) == 1 && !slices.Contains(p.needs.outputs, column)
}

// serves reports whether the index would search by the condition.
func (p *proposal) serves(c sqltext.Condition) bool {
	return c.Test != sqltext.Opaque && c.Test != sqltext.Like && (c.Column == p.settled ||
		slices.ContainsFunc(p.keys, func(k key) bool { return k.column == c.Column && k.function == c.Function }))
}

func (p *proposal) servesAll(conditions []sqltext.Condition) bool {
	return !slices.ContainsFunc(conditions, func(c sqltext.Condition) bool { return !p.serves(c) })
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
	var words []string
	for _, k := range p.keys {
		words = append(words, k.column)
	}
	return p.needs.indexFix(words, p.definition())
}

// indexFix names an index after the words. An invalid index may have taken the name already.
func (w *needs) indexFix(words []string, definition string) *Fix {
	name := objectName(w.table, words, definition, "idx")
	for salt := definition; w.root.Index(name) != nil; salt += "+" {
		name = objectName(w.table, words, salt, "idx")
	}
	return IndexFix(name, w.table, w.partitioned, definition)
}
