package indexing

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
)

// MayBeLong reports whether the table may hold a value of a key that comes near the limit on a B-tree's entry.
func (t *Table) MayBeLong(key *sqltree.Expr) bool {
	if t.Root == nil || t.isShort(key) {
		return false
	}
	if key.Kind != sqltree.Column {
		return slices.ContainsFunc(key.Args, t.MayBeLong)
	}
	switch column := t.Column(key.Name); {
	case column.Width >= longAverageKeyBytes:
		return true
	case column.Longest != nil:
		return *column.Longest > longestKeyBytes
	default:
		// A value that is too long for an index is too long for its row too, and so is stored out of line.
		return t.Root.HasLongValues && !t.isInBTree(key.Name)
	}
}

var fixedTypes = []string{"boolean", "smallint", "integer", "bigint", "real", "double precision", "uuid", "date", timestamp, timestamptz}

// isShort reports whether an expression's type, or what it does to its arguments, limits its length.
func (t *Table) isShort(e *sqltree.Expr) bool {
	switch {
	case e.Kind == sqltree.Column:
		most := t.Column(e.Name).MostBytes
		return !t.Owns(e) || most > 0 && most <= catalog.MostEntryBytes
	case e.Is(sqltree.Call, "md5", "sha256", "jsonb_typeof", "json_typeof"):
		return true
	case e.Is(sqltree.Call, "left", "right"), e.Is(sqltree.Call, "substr", "substring") && len(e.Args) == 3:
		count, known := magnitude(e.Args[len(e.Args)-1])
		return known && count >= 0 && count <= shortTextCharacters
	default:
		return slices.Contains(fixedTypes, t.TypeOf(e)) || t.TypeOf(e) == "numeric"
	}
}

// isInBTree reports whether a B-tree has every value of a column already, and so keeps long ones out of the table.
func (t *Table) isInBTree(column string) bool {
	return slices.ContainsFunc(t.existing(), func(index parsedIndex) bool {
		isColumn := func(k key) bool { return k.Is(sqltree.Column, column) }
		holdsAllRows := index.existing.Valid && index.predicate == nil
		return holdsAllRows && index.method == "btree" && slices.ContainsFunc(index.keys, isColumn)
	})
}

// keysFit reports whether a B-tree's keys fit into one entry together, as far as their lengths are known. MayBeLong judges each alone.
func (t *Table) keysFit(index parsedIndex) bool {
	var bytes float64
	for _, k := range index.keys {
		if k.Kind != sqltree.Column {
			continue
		}
		if column := t.Column(k.Name); column.Longest != nil {
			bytes += float64(*column.Longest)
		} else {
			bytes += column.Width
		}
	}
	return bytes <= catalog.MostEntryBytes && len(index.keys)+len(index.include) <= mostIndexColumns
}

// carriesUnlimitedKeys reports whether an order has keys of unlimited length that hardly decide it, as that of SELECT DISTINCT t.* has.
// Those are the keys after a unique one, and all but the first few. Like an included column, such a key is not worth a write that fails.
func (t *Table) carriesUnlimitedKeys(keys []key) bool {
	unlimited, afterUnique := 0, false
	for _, k := range keys {
		if t.Root != nil && !t.isShort(k.Expr) {
			unlimited++
			if afterUnique || unlimited > mostUnlimitedKeys {
				return true
			}
		}
		afterUnique = afterUnique || t.isUnique(k)
	}
	return false
}

// isUnique reports whether no two rows tie on a key. NULLs tie even under a unique index.
func (t *Table) isUnique(k key) bool {
	return k.Kind == sqltree.Column && t.Column(k.Name).NullShare == 0 && slices.ContainsFunc(t.existing(), func(index parsedIndex) bool {
		coversAllRows := index.existing.Unique && index.existing.Valid && index.predicate == nil
		return coversAllRows && len(index.keys) == 1 && index.keys[0].Is(sqltree.Column, k.Name)
	})
}

// mostBytes returns the most that an entry's columns of limited length can take.
func (t *Table) mostBytes(index parsedIndex) (bytes int) {
	columns := slices.Clone(index.include)
	for _, k := range index.keys {
		columns = append(columns, t.Reads(k.Expr)...)
	}
	for _, name := range columns {
		bytes += t.Column(name).MostBytes
	}
	return bytes
}

// hash designs a hash index for an equality whose key may be too long for a B-tree, or returns nil. It holds only a hash code.
func (r *Requirements) hash(term *Term) *Candidate {
	if !term.isEquality() || !r.Indexable(term.Key) || !r.MayBeLong(term.Key) {
		return nil
	}
	name := strings.TrimSuffix(r.keyType(term), "[]")
	if !isText(name) && !slices.Contains([]string{"character", "bytea", "citext", "jsonb"}, name) {
		return nil
	}
	return r.estimate(parsedIndex{method: "hash", keys: []key{r.keyFor(term)}})
}
