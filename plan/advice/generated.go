package advice

import (
	"slices"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
)

// keepTrueOfAnyRows leaves out, on generated rows, each finding that depends on how the values are spread.
// What stays is a cause in the schema, or an equality or a join that no index can serve.
func keepTrueOfAnyRows(r *review, findings []Finding) (kept []Finding) {
	if !r.Server.Generated {
		return findings
	}
	for _, f := range findings {
		var indexes []catalog.Index
		if f.Fix != nil {
			indexes = forEqualities(r, f.Fix.Indexes)
		}
		switch {
		case f.rule().inSchema && (f.Fix != nil || f.rewrites != nil):
		case indexes != nil:
			f.Title = "If " + indexes[0].Table.Name + " grows, it needs an index on " + r.keysOf(indexes[:1])
			f.Message = "The query searches for rows by " + r.keysOf(indexes[:1]) + ". No index starts with any of these columns, so the query reads all of " + indexes[0].Table.Name + "."
			f.Fix, f.Alternatives, f.rewrites = &Fix{Indexes: indexes}, nil, nil
			f.indexAdvice, f.titleWithoutIndex, f.needsRewrite = "", "", false
		default:
			continue
		}
		kept = append(kept, f)
	}
	return kept
}

// forEqualities returns the indexes for which the table has no substitute, with only the keys that are tested for equality.
// Whether a predicate, an INCLUDE or a further key pays depends on the data.
func forEqualities(r *review, proposed []catalog.Index) (needed []catalog.Index) {
	for _, index := range proposed {
		table := r.Catalog[index.Table]
		if table == nil || !index.IsBTree() {
			continue
		}
		keys := index.Keys[:min(index.Equal, len(index.Keys))]
		selective := slices.DeleteFunc(slices.Clone(keys), func(key catalog.Key) bool {
			return slices.ContainsFunc(table.Columns, func(c catalog.Column) bool { return sqltext.Identifier(c.Name) == key.Expression && c.HasFewValues() })
		})
		isServed := slices.ContainsFunc(table.Indexes, func(existing catalog.Index) bool {
			return existing.Valid && slices.ContainsFunc(selective, func(key catalog.Key) bool { return key.Expression == existing.Keys[0].Expression })
		})
		if len(selective) > 0 && !isServed {
			needed = append(needed, named(catalog.Index{Table: index.Table, Partitioned: index.Partitioned, Keys: selective, Equal: len(selective)}))
		}
	}
	return needed
}
