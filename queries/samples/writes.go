package samples

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries"
)

// A write is a row that the query inserts, or its SET.
type write struct {
	sqltree.WrittenRow
	table *table // nil if it cannot be read
}

func writesOf(statement *sqltree.Statement) (all []write) {
	if statement == nil {
		return nil
	}
	rows := statement.WrittenRows()
	for _, row := range rows[:min(len(rows), mostUses)] {
		all = append(all, write{WrittenRow: row})
	}
	return all
}

func (w write) name() string { return sqltext.Qualified(w.Schema, w.Table) }

func (c *chooser) isStored(param int) bool {
	return slices.ContainsFunc(c.writes, func(w write) bool {
		return slices.ContainsFunc(w.Stores, func(store sqltree.Store) bool { return store.Param == param })
	})
}

// addUpdated has each SET take the value that its row holds already, which no constraint refuses.
func (c *chooser) addUpdated() {
	for _, w := range c.writes {
		j, target := c.scanOf(w)
		if w.Insert || target == nil {
			continue
		}
		for _, store := range w.Stores {
			test := sqltree.ColumnTest{Alias: target.alias, Column: store.Column, Param: store.Param, List: store.List, Hex: store.Hex}
			j.uses = append(j.uses, Use{ColumnTest: test, Scan: target.scan, stored: true})
		}
	}
}

// scanOf returns the member that reads the written table. It prefers the last, as a plan lists a statement's CTEs first.
func (c *chooser) scanOf(w write) (*join, *member) {
	for _, j := range slices.Backward(c.joins) {
		for _, m := range j.members {
			isTarget := m.table != nil && w.table != nil && m.table.SQL == w.table.SQL
			if isTarget && writerAbove(m.scan) != nil {
				return j, m
			}
		}
	}
	return nil, nil
}

// writerAbove returns the nearest ModifyTable that a node feeds, or nil.
func writerAbove(n *plan.Node) *plan.Node {
	for n != nil && n.Type != "ModifyTable" {
		n = n.Parent
	}
	return n
}

// A newRow is a row that is being made for an INSERT: a copy of a real one, which passes the table's constraints, with fresh keys.
type newRow struct {
	*chooser
	table  *table
	values map[string]*string // by column
	open   []string           // the columns whose values may be changed
}

// chooseInserted gives values to the parameters of one row that is written. Several rows are copies of different ones.
func (c *chooser) chooseInserted(ctx context.Context, i int) {
	w := c.writes[i]
	if w.table == nil {
		return
	}
	stores := w.namedStores()
	if !slices.ContainsFunc(stores, func(store sqltree.Store) bool { return c.lacks(store.Param) }) {
		return
	}
	var columns []string
	for _, store := range stores {
		columns = append(columns, asText(sqltext.Identifier(store.Column)))
	}
	earlier := len(lists.Filter(c.writes[:i], func(other write) bool { return other.name() == w.name() }))
	copied := c.firstRow(ctx, fmt.Sprintf("SELECT %s FROM %s LIMIT 1 OFFSET %d", strings.Join(columns, ", "), w.table.SQL, earlier))
	if copied == nil {
		return
	}
	row := newRow{chooser: c, table: w.table, values: map[string]*string{}}
	for k, store := range stores {
		row.values[store.Column] = copied[k]
		value, _ := c.value(store.Param)
		switch {
		case c.lacks(store.Param):
			row.open = append(row.open, store.Column)
		case value != queries.Null && !store.List && !store.Hex:
			row.values[store.Column] = &value
		}
	}
	if w.Insert {
		row.makeKeysFresh(ctx, earlier)
	}
	for _, store := range stores {
		c.give(storedValue(row.values[store.Column], Form{List: store.List, Hex: store.Hex}), store.Param)
	}
}

// namedStores returns the stores with the names of their columns, which an INSERT may leave out.
func (w write) namedStores() (stores []sqltree.Store) {
	for _, store := range w.Stores {
		if store.Column == "" && store.Position < len(w.table.Columns) {
			store.Column = w.table.Columns[store.Position].Name
		}
		if store.Column != "" {
			stores = append(stores, store)
		}
	}
	return stores
}

// storedValue makes a choice of a column's value, which is nil for NULL.
func storedValue(held *string, form Form) Choice {
	choice := Choice{Text: queries.Null, Source: FromRow}
	switch {
	case held != nil:
		choice.Text, _ = form.apply(*held)
	case form.List:
		choice.Text = "{NULL}"
	}
	return choice
}
