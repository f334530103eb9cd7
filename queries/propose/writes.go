package propose

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/workload"
)

// A write is the rows that one statement adds to, changes in or deletes from its tables, over the whole workload.
type write struct {
	tables  []string // as SQL
	columns []string // that it changes, or nil if it inserts or deletes
	deletes bool
	rows    float64
	by      *workload.Outcome // nil for a statement that the server has only counted
}

func writesOf(set *workload.Set, outcomes []*workload.Outcome) (writes []write) {
	for _, statement := range set.Writes {
		writes = append(writes, writesIn(statement.SQL, statement.Rows, nil)...)
	}
	for _, o := range outcomes {
		if !o.Counted {
			writes = append(writes, writesIn(o.Query.Main.SQL, o.Calls*rowsWritten(o), o)...)
		}
	}
	return writes
}

func writesIn(sql string, rows float64, by *workload.Outcome) (writes []write) {
	if rows == 0 {
		return nil
	}
	effects, err := sqleffects.Classify(sql)
	if err != nil || effects.Write == "" {
		return nil
	}
	w := write{tables: effects.Targets, deletes: effects.OnlyDeletes, rows: rows, by: by}
	if effects.Write == "UPDATE" && len(effects.Targets) == 1 {
		w.columns = sqltree.Assigned(sql)
	}
	if by == nil || by.Run == nil {
		return []write{w}
	}
	// The plan also shows a DELETE that stands beside other writes, and the table behind a view.
	for _, n := range by.Run.Plan.Nodes {
		if n.Type == "ModifyTable" && n.Fields.Text("Operation") == "Delete" {
			table := sqltext.Identifier(n.Relation)
			if n.Schema != "" {
				table = sqltext.Identifier(n.Schema) + "." + table
			}
			writes = append(writes, write{tables: []string{table}, deletes: true, rows: by.Calls * rowsInto(n), by: by})
		}
	}
	if w.deletes {
		return writes
	}
	return append(writes, w)
}

// rowsWritten takes a write that could not be planned to be of one row.
func rowsWritten(o *workload.Outcome) (rows float64) {
	if o.Run == nil {
		return 1
	}
	for _, n := range o.Run.Plan.Nodes {
		if n.Type == "ModifyTable" {
			rows += rowsInto(n)
		}
	}
	return rows
}

func rowsInto(n *plan.Node) (rows float64) {
	for _, input := range n.Inputs() {
		if input.Actual.Known {
			rows += max(1, input.Rows().Value)
		} else {
			rows += max(1, input.Estimate.Rows)
		}
	}
	return rows
}

// blocksPerEntry is about what adding one row to an index reads. GIN and GiST take several entries for a row.
var blocksPerEntry = map[string]float64{"": 3, "btree": 3, "hash": 2, "brin": 2}

const blocksPerRowOtherwise = 10

// upkeep counts inserts, and the updates that change one of the index's columns. Other updates mostly leave indexes alone.
func upkeep(index catalog.Index, writes []write) (rows, blocks float64) {
	name := sqltext.Identifier(index.Table.Name)
	definition := index.Definition()
	tokens, _ := sqltext.Tokens(definition) // it is hotleaf's own
	indexed := func(column string) bool {
		return slices.ContainsFunc(tokens, func(t sqltext.Token) bool { return strings.Trim(definition[t.Start:t.End], `"`) == column })
	}
	for _, w := range writes {
		onTable := slices.Contains(w.tables, name) || slices.Contains(w.tables, sqltext.Identifier(index.Table.Schema)+"."+name)
		addsEntries := !w.deletes && (w.columns == nil || slices.ContainsFunc(w.columns, indexed))
		if onTable && addsEntries {
			rows += w.rows
		}
	}
	each, known := blocksPerEntry[index.Method]
	if !known {
		each = blocksPerRowOtherwise
	}
	return rows, rows * each
}
