package catalog

import (
	"slices"
	"time"
)

// A Table is a table or a partition, or in a Schema also a view. A fact that was not read is zero:
// the tables of a Schema and of an inventory have only their names, kinds and rows, and the facts that are marked as theirs.
type Table struct {
	Name
	Root   Name   `json:"root"`   // the top of its partition tree, or itself
	Branch string `json:"branch"` // the root's direct partition that holds this table, which may be the table itself
	Parent string `json:"parent"`
	Bounds string `json:"bounds"`

	Partitioned bool `json:"partitioned"` // it holds no rows itself

	Bytes         int64     `json:"bytes"`
	Pages         int64     `json:"pages"`          // as of the last VACUUM or ANALYZE, like the next two
	AllVisible    int64     `json:"all_visible"`    // pages that an index-only scan can skip
	EstimatedRows float64   `json:"estimated_rows"` // what the planner believes; -1 if never counted
	LiveRows      int64     `json:"live_rows"`
	DeadRows      int64     `json:"dead_rows"`
	ChangedRows   int64     `json:"changed_rows"` // since the last ANALYZE
	LastVacuum    time.Time `json:"last_vacuum,omitzero"`
	LastAnalyze   time.Time `json:"last_analyze,omitzero"`
	// HeldBy is what may be keeping VACUUM from removing the dead rows. It is looked for only where there are many.
	HeldBy *Holder `json:"held_by,omitempty"`

	Indexes []Index `json:"indexes"`
	// RowSecurity is true if policies bind the role that is connected.
	RowSecurity bool `json:"row_security,omitempty"`

	// Unanalyzed is true if it holds rows, and the planner has no statistics for any column.
	Unanalyzed bool `json:"unanalyzed,omitempty"`
	// Impossible says, for some conditions on its columns, whether the planner sees that no row could meet them.
	Impossible map[string]bool `json:"impossible,omitempty"`

	// These are known only for a table that is not a partition, or that Inherits.
	Indexable     bool         `json:"indexable,omitempty"`
	Columns       []Column     `json:"columns,omitempty"`
	Attachments   []Attachment `json:"attachments,omitempty"`
	PartitionKey  string       `json:"partition_key,omitempty"`   // as PARTITION BY has it
	Fillfactor    float64      `json:"fillfactor,omitempty"`      // 0 for the default
	HasLongValues bool         `json:"has_long_values,omitempty"` // some values are stored out of line (TOAST)
	TreeBytes     int64        `json:"tree_bytes,omitempty"`      // its size with all its partitions, read only if it HasLongValues
	Policies      []Policy     `json:"policies,omitempty"`
	// StatisticsHidden is true if the role may not see the statistics of the columns.
	StatisticsHidden bool `json:"statistics_hidden,omitempty"`

	// These are read only for a Schema, which also has the Columns and Indexes.
	Written Name   `json:"written,omitzero"` // its name as the statement has it, which may be with no schema
	SQL     string `json:"sql,omitempty"`    // its name as the session would write it
	View    bool   `json:"view,omitempty"`
	Foreign bool   `json:"foreign,omitempty"`
	// Definition is a view's query, if the role would get the same rows by running that.
	Definition string `json:"definition,omitempty"`
	// Nondeterministic is true for a view that has a LIMIT, a DISTINCT ON, a window or a sample, at any depth.
	Nondeterministic bool `json:"picks,omitempty"`
	// FullyReadable is true if the role may read every row and column.
	FullyReadable bool `json:"whole,omitempty"`
	// ConstraintsHold is false if some rows lie where its constraints do not reach: in a foreign table, or in a child under INHERITS.
	ConstraintsHold bool        `json:"constraints_hold,omitempty"`
	References      []Reference `json:"parents,omitempty"`

	// ConstantColumns are those that a partition's list bounds fix to one value. They are read only for an inventory.
	ConstantColumns []string `json:"constant_columns,omitempty"`
}

// Column returns the table's column with the name, which is empty if there is none.
func (t *Table) Column(name string) Column {
	for _, column := range t.Columns {
		if column.Name == name {
			return column
		}
	}
	return Column{}
}

// A Policy is a row policy that filters what is read.
type Policy struct {
	Name  string `json:"name"`
	Using string `json:"using"`
}

// An Attachment is a partitioned index that stays invalid until every leaf's is attached to it.
type Attachment struct {
	Table string `json:"table"`
	Root  string `json:"root"`
	Index string `json:"index"` // as SQL
}

// IsPartition reports whether the table is part of a larger one.
func (t *Table) IsPartition() bool { return t.Root != t.Name }

// Inherits reports whether the table is a child under INHERITS, which no index on its parent reaches.
func (t *Table) Inherits() bool { return t.IsPartition() && t.Bounds == "" }

// HasPartialIndex reports whether any index has a predicate.
func (t *Table) HasPartialIndex() bool {
	return slices.ContainsFunc(t.Indexes, func(index Index) bool { return index.Predicate != "" })
}

// Index returns the table's index with the name, or nil. The table may be nil.
func (t *Table) Index(name string) *Index {
	if t == nil {
		return nil
	}
	for i := range t.Indexes {
		if t.Indexes[i].Name == name {
			return &t.Indexes[i]
		}
	}
	return nil
}
