package catalog

import (
	"encoding/json"
	"slices"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// UnmarshalJSON also reads the Schema that the second release stored, from which the rewrites of its runs are worked out again.
func (s *Schema) UnmarshalJSON(data []byte) error {
	type fields Schema // without this method
	var stored struct {
		fields
		Relations []storedRelation `json:"relations"`
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	*s = Schema(stored.fields)
	for _, relation := range stored.Relations {
		s.Tables = append(s.Tables, relation.table())
	}
	return nil
}

// A storedRelation is a Table as the second release stored it in a Schema.
type storedRelation struct {
	Table
	Kind       string
	Rows       float64
	Attributes []Column
	Keys       [][]string // the columns of each unique index that is enforced at once
	Orders     [][]struct {
		Column     string
		Descending bool
		NullsFirst bool `json:"nulls_first"`
	}
}

func (r storedRelation) table() Table {
	t := r.Table
	t.Partitioned, t.View, t.Foreign = r.Kind == "p", r.Kind == "v", r.Kind == "f"
	t.EstimatedRows, t.ConstraintsHold = r.Rows, r.Keys != nil
	for _, column := range r.Attributes {
		column.BaseType, column.Type = column.Type, ""
		t.Columns = append(t.Columns, column)
	}
	for _, keys := range r.Orders {
		index := Index{Valid: true}
		var names []string
		for _, key := range keys {
			order := sqltree.SortKey{Descending: key.Descending, NullsFirst: key.NullsFirst}.Order()
			index.Keys, names = append(index.Keys, Key{Expression: sqltext.Identifier(key.Column), Order: order}), append(names, key.Column)
		}
		index.Unique = slices.ContainsFunc(r.Keys, func(unique []string) bool { return slices.Equal(unique, names) })
		t.Indexes = append(t.Indexes, index)
	}
	return t
}
