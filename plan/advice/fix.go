package advice

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
)

// SQL returns the fix as statements to read or paste. It is "" for a fix that is nil, or only a Query.
func (f *Fix) SQL() string {
	if f == nil || len(f.Statements)+len(f.Settings) == 0 {
		return ""
	}
	lines := slices.Clone(f.Statements)
	for _, name := range slices.Sorted(maps.Keys(f.Settings)) {
		lines = append(lines, "SET "+name+" = "+sqltext.Quote(f.Settings[name]))
	}
	return strings.Join(lines, ";\n") + ";"
}

// nameOf returns a scan's table. A plan without VERBOSE names no schema, but the catalog does, if it has the table.
func nameOf(scan *plan.Node, known *catalog.Table) catalog.Name {
	if known != nil {
		return known.Name
	}
	return catalog.NameOf(scan)
}

func isExpression(key catalog.Key) bool { return strings.HasSuffix(key.Expression, ")") }

// buildsIndexes reports whether the fix has any index. The fix may be nil.
func (f *Fix) buildsIndexes() bool { return f != nil && len(f.Indexes) > 0 }

// maintain returns the fix that runs a command, such as VACUUM, on tables.
func maintain(command string, tables ...catalog.Name) *Fix {
	names := lists.Map(tables, catalog.Name.Qualified)
	return &Fix{Statements: []string{command + " " + strings.Join(names, ", ")}}
}

// identity returns text that is the same for two fixes with the same statements, even before they are written out.
func (f *Fix) identity() string {
	if f == nil {
		return ""
	}
	names := slices.Clone(f.Statements)
	for _, index := range f.Indexes {
		names = append(names, index.Table.Schema, index.Name)
	}
	return strings.Join(names, "\n")
}

// IndexFix returns the fix that builds an index. The definition is what follows the table's name. With no name, it chooses one.
func IndexFix(name string, table catalog.Name, partitioned bool, definition string) *Fix {
	if name == "" {
		name = indexing.ObjectName(table, nil, definition, "idx")
	}
	statement, step := buildSteps(name, table, partitioned, definition)
	return &Fix{Statements: []string{statement}, Script: script(step), Certainty: likely}
}

// IndexesFix returns the fix that builds the indexes, or nil for none. It names those that have no name.
func IndexesFix(indexes ...catalog.Index) *Fix {
	indexes = slices.Clone(indexes)
	for i, index := range indexes {
		if index.Name == "" {
			indexes[i] = named(index)
		}
	}
	return buildAll(indexes)
}

// named returns the index with a name that is made from its table and keys.
func named(index catalog.Index) catalog.Index {
	index.Name = indexing.ObjectName(index.Table, index.KeyExpressions(), index.Definition(), "idx")
	return index
}

// indexFix returns the likely fix that builds the indexes, masked if the advice is. For no index, the fix is empty.
func (r *review) indexFix(indexes []catalog.Index) *Fix {
	var masked []catalog.Index
	for _, index := range indexes {
		masked = append(masked, index.Masked(r.mask))
	}
	fix := cmp.Or(buildAll(masked), &Fix{})
	fix.Certainty = likely
	return fix
}

// rewriteFix returns the fix that replaces a statement, and builds the indexes that the new one needs.
func (r *review) rewriteFix(source string, found rewrite.Rewrite, indexes []catalog.Index) *Fix {
	fix := r.indexFix(indexes)
	fix.Query, fix.Replaces, fix.Why = r.mask(found.SQL), r.mask(source), found.Why
	return fix
}

// WithoutStatements returns the fix's rewrite and settings alone.
func (f *Fix) WithoutStatements() *Fix { return &Fix{Query: f.Query, Why: f.Why, Settings: f.Settings} }

// buildAll writes the statements and the script for indexes that have names. It returns nil for none.
func buildAll(indexes []catalog.Index) *Fix {
	if len(indexes) == 0 {
		return nil
	}
	fix := &Fix{Indexes: indexes}
	var steps []string
	add := func(statement, step string) {
		if !slices.Contains(fix.Statements, statement) {
			fix.Statements, steps = append(fix.Statements, statement), append(steps, step)
		}
	}
	for _, index := range indexes {
		if index.Extension != "" {
			create := "CREATE EXTENSION IF NOT EXISTS " + index.Extension
			add(create, create+";")
		}
		add(buildSteps(index.Name, index.Table, index.Partitioned, index.Definition()))
	}
	// The planner knows nothing of an expression's values until the next ANALYZE.
	for _, index := range indexes {
		if slices.ContainsFunc(index.Keys, isExpression) {
			analyze := "ANALYZE " + index.Table.Qualified()
			add(analyze, analyze+";")
		}
	}
	fix.Script = script(steps...)
	return fix
}
