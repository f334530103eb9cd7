package propose

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/workload"
)

// A write is the rows that one statement adds to, or changes in, its tables over the whole workload.
type write struct {
	tables  []string // as SQL
	columns []string // that it changes, or nil if it may insert
	rows    float64
}

func writesOf(set *workload.Set, outcomes []*workload.Outcome) (writes []write) {
	counted := slices.Clone(set.Writes)
	for _, o := range outcomes {
		if !o.Counted {
			counted = append(counted, workload.Write{SQL: o.Query.Main.SQL, Rows: o.Calls * rowsWritten(o)})
		}
	}
	for _, statement := range counted {
		if statement.Rows == 0 {
			continue
		}
		effects, err := sqleffects.Classify(statement.SQL)
		if err != nil || effects.Write == "" || effects.OnlyDeletes {
			continue
		}
		w := write{tables: effects.Targets, rows: statement.Rows}
		if effects.Write == "UPDATE" && len(effects.Targets) == 1 {
			w.columns = sqltree.Assigned(statement.SQL)
		}
		writes = append(writes, w)
	}
	return writes
}

// rowsWritten takes a write that could not be planned to be of one row.
func rowsWritten(o *workload.Outcome) (rows float64) {
	if o.Run == nil {
		return 1
	}
	for _, n := range o.Run.Plan.Nodes {
		if n.Type != "ModifyTable" {
			continue
		}
		for _, input := range n.Inputs() {
			if input.Actual.Known {
				rows += max(1, input.Rows().Value)
			} else {
				rows += max(1, input.Estimate.Rows)
			}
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
		if onTable && (w.columns == nil || slices.ContainsFunc(w.columns, indexed)) {
			rows += w.rows
		}
	}
	each, known := blocksPerEntry[index.Method]
	if !known {
		each = blocksPerRowOtherwise
	}
	return rows, rows * each
}
