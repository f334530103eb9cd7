package indexes

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
)

// duty says what the index does beside speeding queries up. One with a duty is never called unused or redundant.
func (x *index) duty() string {
	switch {
	case x.ReplicaIdentity:
		return "is unique, and is the table's replica identity"
	case x.Exclusion:
		return "enforces an exclusion constraint"
	case x.Unique:
		return "enforces uniqueness"
	default:
		return ""
	}
}

// judge notes where each of the table's indexes is missing or invalid, and which others make it needless.
func (t *table) judge() {
	for i, x := range t.indexes {
		for _, leaf := range t.leaves {
			// A part whose definition a lock hides may be the one that seems to be missing.
			if x.parts[leaf.Name] == nil && !t.incomplete {
				x.missingOn = append(x.missingOn, leaf.Name.Name)
			} else if x.parts[leaf.Name] != nil && !x.isValidOn(leaf) {
				x.invalidOn = append(x.invalidOn, leaf.Name.Name)
			}
		}
		if x.duty() != "" {
			continue
		}
		x.constantKey = x.keyIsConstant()
		for j, other := range t.indexes {
			switch {
			case i == j:
			case other.canReplace(x):
				// Of two equal indexes, one has to stay: that with a duty, or else the first.
				if j < i || other.duty() != "" || !x.canReplace(other) {
					x.redundantWith = append(x.redundantWith, other.Name)
				}
			case other.overlapsWith(x) && other.isUsableFor(x):
				x.overlaps = append(x.overlaps, other.Name)
			}
		}
	}
}

func (x *index) canReplace(other *index) bool { return x.Covers(other.Index) && x.isUsableFor(other) }

// overlapsWith reports whether two B-trees hold the same rows under the same first key, and x has all the other's columns.
func (x *index) overlapsWith(other *index) bool {
	startAlike := x.IsBTree() && other.IsBTree() && x.Keys[0] == other.Keys[0]
	return startAlike && x.Predicate == other.Predicate && len(x.Lacks(other.Index)) == 0
}

// isUsableFor reports whether both definitions are known, and x is valid on every leaf that the other is on.
func (x *index) isUsableFor(other *index) bool {
	lacksLeaf := func(leaf *catalog.Table) bool { return other.parts[leaf.Name] != nil && !x.isValidOn(leaf) }
	return !x.Incomplete && !other.Incomplete && !slices.ContainsFunc(x.table.leaves, lacksLeaf)
}

func (x *index) isValidOn(leaf *catalog.Table) bool {
	part := x.parts[leaf.Name]
	return part != nil && part.Valid
}

// keyIsConstant reports whether the partition bounds alone give all that the index holds.
func (x *index) keyIsConstant() bool {
	columns := x.Columns()
	varies := func(leaf *catalog.Table) bool {
		return slices.ContainsFunc(columns, func(sql string) bool {
			return !slices.Contains(leaf.ConstantColumns, catalog.Key{Expression: sql}.Column())
		})
	}
	return x.Predicate == "" && len(x.table.leaves) > 0 && !slices.ContainsFunc(x.table.leaves, varies)
}

func (x *index) redundant() bool { return x.constantKey || len(x.redundantWith) > 0 }
func (x *index) invalid() bool   { return !x.Valid || len(x.invalidOn) > 0 }
