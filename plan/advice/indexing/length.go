package indexing

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// MayBeLong reports whether the table may hold a value of a key that comes near the limit on a B-tree's entry.
func (t *Table) MayBeLong(key *sqltree.Expr) bool {
	// These leave room for other keys, and for values somewhat longer than today's.
	const longest, longOnAverage = 1000, 500
	if t.Root == nil || t.isShort(key) {
		return false
	}
	if key.Kind != sqltree.Column {
		return slices.ContainsFunc(key.Args, t.MayBeLong)
	}
	switch column := t.Column(key.Name); {
	case column.Width >= longOnAverage:
		return true
	case column.Longest != nil:
		return *column.Longest > longest
	default:
		// A value that is too long for an index is too long for its row too, and so is stored out of line.
		return t.Root.HasLongValues && !t.isInBTree(key.Name)
	}
}

var fixedTypes = []string{"boolean", "smallint", "integer", "bigint", "real", "double precision", "uuid", "date", timestamp, timestamptz}

// isShort reports whether an expression's type, or what it does to its arguments, limits its length.
func (t *Table) isShort(e *sqltree.Expr) bool {
	const mostCharacters = 250
	switch {
	case e.Kind == sqltree.Column:
		most := t.Column(e.Name).MostBytes
		return !t.Owns(e) || most > 0 && most <= catalog.MostEntryBytes
	case e.Kind == sqltree.Call && slices.Contains([]string{"md5", "sha256", "jsonb_typeof", "json_typeof"}, e.Name):
		return true
	case e.Kind == sqltree.Call && (e.Name == "left" || e.Name == "right" || strings.HasPrefix(e.Name, "substr") && len(e.Args) == 3):
		count, known := magnitude(e.Args[len(e.Args)-1])
		return known && count >= 0 && count <= mostCharacters
	default:
		return slices.Contains(fixedTypes, t.TypeOf(e)) || t.TypeOf(e) == "numeric"
	}
}

// isInBTree reports whether a B-tree has every value of a column already, and so keeps long ones out of the table.
func (t *Table) isInBTree(column string) bool {
	return slices.ContainsFunc(t.existing(), func(s parsedIndex) bool {
		isColumn := func(k key) bool { return k.Kind == sqltree.Column && k.Name == column }
		return s.existing.Valid && s.method == "btree" && s.predicate == nil && slices.ContainsFunc(s.keys, isColumn)
	})
}

// mostBytes returns the most that an entry's columns of limited length can take.
func (t *Table) mostBytes(s parsedIndex) (bytes int) {
	columns := slices.Clone(s.include)
	for _, k := range s.keys {
		columns = append(columns, t.Reads(k.Expr)...)
	}
	for _, name := range columns {
		bytes += t.Column(name).MostBytes
	}
	return bytes
}

// hash designs a hash index for an equality whose key may be too long for a B-tree, or returns nil. It holds only a hash code.
func (r *Requirements) hash(term *Term) *Candidate {
	if term.Test != Equal && term.Test != OneOf || !r.Indexable(term.Key) || !r.MayBeLong(term.Key) {
		return nil
	}
	name := strings.TrimSuffix(r.keyType(term), "[]")
	if !isText(name) && !slices.Contains([]string{"character", "bytea", "citext", "jsonb"}, name) {
		return nil
	}
	return r.estimate(parsedIndex{method: "hash", keys: []key{r.keyFor(term)}})
}
