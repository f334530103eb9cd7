package advice

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
)

// Slimmer returns the fixes that are one step leaner: without an index, or an index without its INCLUDE or its last key.
func (f *Fix) Slimmer() (fixes []*Fix) {
	for i, index := range f.Indexes {
		if len(f.Indexes) > 1 {
			fixes = append(fixes, f.WithIndexes(slices.Delete(slices.Clone(f.Indexes), i, i+1)))
		}
		switch {
		case len(index.Include) > 0:
			index.Include = nil
		case len(index.Keys) > 1:
			index.Keys = index.Keys[:len(index.Keys)-1]
			index.Equal = min(index.Equal, len(index.Keys))
		default:
			continue
		}
		fixes = append(fixes, f.WithIndexes(slices.Replace(slices.Clone(f.Indexes), i, i+1, named(index))))
	}
	return fixes
}

// WithIndexes returns the fix with other indexes, and all else that it does.
func (f *Fix) WithIndexes(indexes []catalog.Index) *Fix {
	rest := *f
	if own := IndexesFix(f.Indexes...); own != nil {
		rest.Statements = slices.DeleteFunc(slices.Clone(f.Statements), func(s string) bool { return slices.Contains(own.Statements, s) })
		// The other statements keep their own steps, whose locks are lighter.
		steps := "\n" + f.steps()
		for _, index := range own.Indexes {
			_, step := buildSteps(index.Name, index.Table, index.Partitioned, index.Definition())
			steps = strings.ReplaceAll(steps, "\n"+step, "")
		}
		for _, statement := range own.Statements {
			steps = strings.ReplaceAll(steps, "\n"+statement+";", "")
		}
		rest.Script, rest.Indexes = script(strings.TrimPrefix(steps, "\n")), nil
	}
	return cmp.Or(IndexesFix(indexes...), &Fix{}).And(&rest)
}

// And returns the fix that applies both. Of two rewrites, it takes the other's.
func (f *Fix) And(other *Fix) *Fix {
	both := &Fix{
		Query: cmp.Or(other.Query, f.Query), Replaces: cmp.Or(f.Replaces, other.Replaces), Why: sentences(lists.AppendNew(nil, f.Why, other.Why)...),
		Statements: slices.Clone(f.Statements), Settings: map[string]string{}, Certainty: likely,
	}
	var steps []string
	for _, part := range []*Fix{f, other} {
		maps.Copy(both.Settings, part.Settings)
		if step := part.steps(); step != "" {
			steps = append(steps, step)
		}
	}
	for _, statement := range other.Statements {
		// An ANALYZE has to follow the last of the statements that need it.
		both.Statements = append(slices.DeleteFunc(both.Statements, func(s string) bool {
			return s == statement && strings.HasPrefix(s, "ANALYZE")
		}), statement)
	}
	both.Indexes = slices.Concat(f.Indexes, other.Indexes)
	if f.Script != "" || other.Script != "" {
		both.Script = script(steps...)
	}
	return both
}
