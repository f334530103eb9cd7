package screen

import (
	"maps"
	"slices"

	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/study"
)

// Typed is the name of a query that was written in the editor.
const Typed = "SQL"

// related reports whether two runs answer the same question, so that comparing them makes sense.
func related(before, after *engine.Run) bool {
	switch {
	case !after.At.IsZero() && after.At.Before(before.At):
		return false // an older run that is reopened would show a regression as a gain
	case after.SQL != "" && sqltext.Shape(before.SQL) == sqltext.Shape(after.SQL):
		return true
	case before.Request == nil || after.Request == nil:
		return false
	case study.TakesCursors(before.Request.Query) && study.TakesCursors(after.Request.Query):
		return true
	default:
		// The editor holds both rewrites and new queries. A rewrite gets as many columns from the same tables.
		return after.Request.Query.Name == Typed && columns(before) == columns(after) && SameTables(before, after)
	}
}

// isEdit reports whether a query from the editor looks like an edit of the one before: they have a table in common.
func isEdit(was, is queries.Query) bool {
	old, _ := sqleffects.Classify(was.Main.SQL) // what does not parse names no table
	edited, _ := sqleffects.Classify(is.Main.SQL)
	return is.Name == Typed && slices.ContainsFunc(edited.Relations, func(table string) bool { return slices.Contains(old.Relations, table) })
}

// SameTables reports whether two runs read the same tables.
func SameTables(before, after *engine.Run) bool { return maps.Equal(tables(before), tables(after)) }

// columns counts the columns of a run's result.
func columns(run *engine.Run) int {
	for _, n := range run.Plan.Nodes { // an Append names none, but its first child does
		if output, ok := n.Fields.Get("Output"); ok {
			return len(output.Items)
		}
	}
	return 0
}

func tables(run *engine.Run) map[string]bool {
	names := map[string]bool{}
	for _, n := range run.Plan.Nodes {
		leaf := run.Partitions.LeafOf(n)
		if leaf != nil {
			names[leaf.Table.Name] = true
		} else if n.Relation != "" {
			names[n.Relation] = true
		}
	}
	return names
}
