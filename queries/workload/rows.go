package workload

import (
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/engine"
)

// Rows returns how many rows the query returned, or changed if it returns none.
func (o *Outcome) Rows() plan.Figure {
	rows := plan.Figure{Known: o.Measured()}
	for _, run := range o.Runs() {
		rows.Value += rowsOf(run.Plan.Root)
	}
	changed := o.Written.Changed
	if !changed.Known || !isWrite(o.Run.Plan.Root) || returns(o.Run.Plan.Root) {
		return rows
	}
	// A row that reaches the write is not changed if a BEFORE trigger drops it, or if a join brings it twice.
	// No change at all and no trigger means a foreign table, for which the server counts nothing.
	if changed.Value > 0 || len(o.Run.Plan.Fields.Items("Triggers")) > 0 {
		rows.Value = min(rows.Value, changed.Value)
	}
	return rows
}

func isWrite(n *plan.Node) bool { return n.Type == "ModifyTable" }

func returns(n *plan.Node) bool {
	_, has := n.Fields.Get("Output")
	return has
}

func rowsOf(n *plan.Node) float64 {
	if !isWrite(n) || returns(n) {
		return n.Rows().Value
	}
	count := func(field string) float64 { return n.Fields.Number(field).Value }
	switch {
	case n.Fields.Text("Operation") == "Merge":
		return count("Tuples Inserted") + count("Tuples Updated") + count("Tuples Deleted")
	case n.Fields.Text("Conflict Resolution") == "NOTHING":
		return count("Tuples Inserted")
	}
	rows := -count("Rows Removed by Conflict Filter")
	for _, input := range n.Inputs() {
		rows += input.Rows().Value
	}
	return rows
}

// Found reports whether the query returned or changed a row that stems from the data.
func (o *Outcome) Found() bool {
	return o.Measured() && slices.ContainsFunc(o.Runs(), func(run *engine.Run) bool {
		wrote := slices.ContainsFunc(run.Plan.Nodes, func(n *plan.Node) bool { return isWrite(n) && rowsOf(n) > 0 })
		giving, tables := tablesGivingRows(run)
		tablesGaveRows := giving > 0 || tables == 0
		return wrote || matches(run.Plan.Root) && tablesGaveRows
	})
}

// Empty reports whether the query ran and met no data to work on, so that its buffers say nothing of its real cost.
func (o *Outcome) Empty() bool {
	if !o.Measured() || o.Found() {
		return false
	}
	// With the user's own values, no row may be the right answer after real work, as in a search for orphans.
	return o.Chosen() || o.guessed || !slices.ContainsFunc(o.Runs(), func(run *engine.Run) bool {
		giving, tables := tablesGivingRows(run)
		discards := slices.ContainsFunc(run.Plan.Nodes, func(n *plan.Node) bool { return n.RowsRemoved() > 0 })
		allTablesGaveRows := giving > 0 && giving == tables
		return allTablesGaveRows || discards && len(run.Findings) > 0
	})
}

// tablesGivingRows counts a plan's tables, and those for which some scan or partition gave a row.
func tablesGivingRows(run *engine.Run) (giving, tables int) {
	all, gave := map[catalog.Name]bool{}, map[catalog.Name]bool{}
	for _, n := range run.Plan.Nodes {
		if !n.IsScan() {
			continue
		}
		name := catalog.NameOf(n)
		if table := run.Catalog[name]; table != nil {
			name = table.Root
		}
		all[name] = true
		if mayGiveRows(n) {
			gave[name] = true
		}
	}
	return len(gave), len(all)
}

// matches reports whether a node gives rows that stem from data. count(*) and EXISTS give one even from none.
func matches(n *plan.Node) bool {
	if !mayGiveRows(n) {
		return false
	}
	sources := n.Inputs()
	if len(sources) == 0 {
		sources = n.Children
	}
	return len(sources) == 0 || n.IsScan() || slices.ContainsFunc(sources, matches)
}

// mayGiveRows allows for the rounding of rows per loop, which hides a few rows over many loops.
func mayGiveRows(n *plan.Node) bool {
	return n.Rows().Value > 0 || n.RowsMargin() >= 1 && n.Buffers.Shared() > 0
}

// Exercised reports whether the query ran and met data, so that its buffers mean something.
func (o *Outcome) Exercised() bool { return o.Measured() && !o.Empty() }

// ReadsTables reports whether the query reads a table, itself or in a function. A plain INSERT does not, and works on an empty one.
func (o *Outcome) ReadsTables() bool {
	return slices.ContainsFunc(o.Runs(), func(run *engine.Run) bool {
		return !isWrite(run.Plan.Root) && run.Plan.Total.Buffers.Shared() > 0 || slices.ContainsFunc(run.Plan.Nodes, (*plan.Node).IsScan)
	})
}
