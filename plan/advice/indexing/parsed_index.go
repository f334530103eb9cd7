package indexing

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// A parsedIndex is a catalog.Index, existing or new, whose keys and predicate are trees that terms can be matched with.
type parsedIndex struct {
	method    string
	keys      []key
	include   []string
	predicate []*Term
	// rangePages is how many pages a BRIN index sums up in one entry.
	rangePages float64
	existing   *catalog.Index
}

type key struct {
	sqltree.SortKey
	class, collation string
}

// addKey appends a key, unless the index has its expression already.
func (index *parsedIndex) addKey(k key) {
	if !slices.ContainsFunc(index.keys, func(other key) bool { return other.SQL == k.SQL }) {
		index.keys = append(index.keys, k)
	}
}

func plainKey(e *sqltree.Expr) key { return key{SortKey: sqltree.SortKey{Expr: e}} }

// keyOf moves a COLLATE from the expression to the key.
func (t *Table) keyOf(sort sqltree.SortKey) key {
	k := key{SortKey: sort}
	if k.Kind == sqltree.Collate {
		k.collation, k.Expr = k.Name, k.Args[0]
	}
	k.Expr = t.withoutRelabel(k.Expr)
	return k
}

// existing returns the table's indexes, invalid ones too. One whose definition cannot be read serves nothing.
func (t *Table) existing() []parsedIndex {
	if t.parsed != nil || t.Leaf == nil {
		return t.parsed
	}
	t.parsed = []parsedIndex{}
	for i := range t.Leaf.Indexes {
		if index, ok := t.parseIndex(&t.Leaf.Indexes[i]); ok {
			t.parsed = append(t.parsed, index)
		}
	}
	return t.parsed
}

func (t *Table) parseIndex(index *catalog.Index) (parsedIndex, bool) {
	s := parsedIndex{method: index.Method, existing: index, rangePages: brinDefaultRangePages}
	for _, stored := range index.Keys {
		parsed, err := sqltree.ParseExpression(stored.Expression + " " + stored.Order)
		if err != nil {
			return s, false
		}
		k := t.keyOf(parsed)
		k.class, k.collation = stored.Class, stored.Collation
		s.keys = append(s.keys, k)
	}
	for _, text := range index.Include {
		if column, err := sqltree.ParseExpression(text); err == nil {
			s.include = append(s.include, column.Name)
		}
	}
	if index.Predicate != "" {
		predicate, err := sqltree.ParseExpression(index.Predicate)
		if err != nil {
			return s, false
		}
		s.predicate = t.Terms(predicate.Expr)
	}
	return s, len(s.keys) > 0
}

func (t *Table) indexNamed(name string) (parsedIndex, bool) {
	at := slices.IndexFunc(t.existing(), func(index parsedIndex) bool { return index.existing.Name == name })
	if at < 0 {
		return parsedIndex{}, false
	}
	return t.existing()[at], true
}

// OrderOf returns the keys of a B-tree, or nil if the catalog does not have it.
func (t *Table) OrderOf(name string) (order []sqltree.SortKey) {
	if index, ok := t.indexNamed(name); ok && index.method == "btree" {
		for _, k := range index.keys {
			order = append(order, k.SortKey)
		}
	}
	return order
}

// PredicateOf returns the terms that a partial index settles for a scan that uses it.
func (t *Table) PredicateOf(name string) (terms []*Term) {
	// Most indexes have none, and need not be parsed.
	if known := t.Leaf.Index(name); known == nil || known.Predicate == "" {
		return nil
	}
	index, _ := t.indexNamed(name)
	for _, term := range index.predicate {
		implied := *term
		implied.Implied = true
		terms = append(terms, &implied)
	}
	return terms
}

// serves reports whether an index of the method can search this key by the term.
func (t *Table) serves(method string, k key, term *Term) bool {
	if !term.hasKey(k.Expr) || t.waitsForPolicy(term) {
		return false
	}
	trigrams, patterns := strings.HasSuffix(k.class, "_trgm_ops"), strings.HasSuffix(k.class, "_pattern_ops")
	isNondeterministic := func(column string) bool { return t.Column(column).Nondeterministic }
	switch {
	case (term.Test == Pattern || term.Test == Prefix) && slices.ContainsFunc(t.Reads(k.Expr), isNondeterministic):
		return false // no operator class matches patterns as such a collation does
	case term.Test == Pattern || term.Test == Prefix && trigrams:
		return trigrams && hasTrigram(term)
	case term.Test == Containment:
		hasOperator := !strings.HasSuffix(k.class, "jsonb_path_ops") || term.Operator[0] == '@'
		return slices.Contains([]string{"gin", "gist", "spgist"}, method) && !trigrams && hasOperator
	case term.Test == Prefix:
		name := t.TypeOf(k.Expr)
		mayBeText := isText(name) || name == "character" || name == ""
		sortsByBytes := k.collation == `"C"` || k.collation == "" && t.bytewise(k.Expr)
		return method == "btree" && mayBeText && (patterns || sortsByBytes)
	case term.Test == Unsearchable || term.Collation != k.collation || trigrams:
		return false
	case method == "hash":
		return term.isEquality()
	case method == "btree" || method == "brin":
		return term.Test != Range || !patterns
	default:
		// With btree_gin or btree_gist, GIN and GiST hold plain values too.
		return term.Test == Equal && t.containmentMethod(term) == ""
	}
}

// waitsForPolicy reports whether row security keeps a term from being an index condition.
func (t *Table) waitsForPolicy(term *Term) bool {
	if t.Root == nil || !t.Root.RowSecurity {
		return false
	}
	return !term.Implied && !t.Leakproof(term) && t.PolicyOf(term) == ""
}

// bytewise reports whether a text sorts as its bytes do, so that a plain B-tree serves a prefix.
func (t *Table) bytewise(e *sqltree.Expr) bool {
	columns := t.Reads(e)
	return len(columns) > 0 && t.Column(columns[0]).Bytewise
}

// PolicyOf returns the name of the row policy that a term comes from, or "".
func (t *Table) PolicyOf(term *Term) string {
	if t.Root == nil {
		return ""
	}
	for _, policy := range t.Root.Policies {
		using, err := sqltree.ParseExpression(policy.Using)
		if err != nil {
			continue
		}
		// The planner inlines functions in the value, so only the table's side is sure to read the same.
		found := using.Find(func(part *sqltree.Expr) bool {
			other := t.classify(part)
			sameTest := term.Key != nil && other.hasKey(term.Key) && other.Operator == term.Operator
			return part.SQL == term.SQL || sameTest && !term.Value.Is(sqltree.Constant)
		})
		if found != nil {
			return policy.Name
		}
	}
	return ""
}
