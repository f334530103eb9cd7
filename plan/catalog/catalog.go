// Package catalog holds what a server's catalog says about the tables in a plan.
// The JSON names are part of the format of saved runs.
package catalog

import (
	"slices"
	"time"

	"example.com/hotleaf/plan"
)

// A Catalog is the tables that one plan reads. It is empty for a plan from a file.
type Catalog struct {
	Tables []Table `json:"tables"`
	Server Server  `json:"server,omitzero"`
}

// A Name is a table or index with its schema.
type Name struct {
	Schema string `json:"schema"`
	Name   string `json:"name"`
}

// NameOf returns the table that a node reads.
func NameOf(n *plan.Node) Name { return Name{Schema: n.Schema, Name: n.Relation} }

// A Table is a table or a partition, or in a Schema also a view. A fact that was not read is zero:
// the tables of a Schema and of an inventory have only their names, kinds and rows, and the facts that are marked as theirs.
type Table struct {
	Name
	Root   Name   `json:"root"`   // the top of its partition tree, or itself
	Branch string `json:"branch"` // the root's partition that holds it, which may be itself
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
	// HeldBy is what may be keeping the dead rows. It is looked for only where there are many.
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
	HasLongValues bool         `json:"has_long_values,omitempty"` // some are stored out of line
	TreeBytes     int64        `json:"tree_bytes,omitempty"`      // with all its partitions; only if it has long values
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

// A Column is a column with the planner's statistics, which are zero if there are none.
type Column struct {
	Name      string  `json:"name"`
	Type      string  `json:"type"`
	Width     float64 `json:"width"` // average bytes
	NullShare float64 `json:"null_share"`
	Distinct  float64 `json:"distinct"`
	// Common holds the commonest values of a column that has only a few, or of a quantity that the plan tests.
	Common       []string  `json:"common,omitempty"`
	CommonShares []float64 `json:"common_shares,omitempty"`
	// Histogram holds the bounds of equally full buckets of the other values, for a quantity that the plan tests.
	Histogram []string `json:"histogram,omitempty"`
	// Correlation is 1 or -1 if the table's rows lie in the column's order, and 0 if at random.
	Correlation float64 `json:"correlation,omitempty"`
	Category    string  `json:"category,omitempty"` // of its type, as pg_type has it
	Bytewise    bool    `json:"bytewise,omitempty"` // its collation is C
	// MostBytes is the most that its type, or a CHECK on its length, lets a value take. It is 0 if there is no limit.
	MostBytes int `json:"most_bytes,omitempty"`
	// Longest is the bytes of its longest value, or nil if that was not measured.
	Longest *int `json:"longest,omitempty"`
	Virtual bool `json:"virtual,omitempty"` // it is generated as it is read, and no index can name it
	// Unanalyzed is true if it has no statistics, and ANALYZE would give it some.
	Unanalyzed bool `json:"unanalyzed,omitempty"`

	// These are read only for a Schema, which of the others has Name, Category, Distinct and Virtual.

	// BaseType is the name in pg_type, after its schema unless it is built in or citext. A domain has its base type's name.
	BaseType string   `json:"base_type,omitempty"`
	NotNull  bool     `json:"not_null,omitempty"`
	Labels   []string `json:"labels,omitempty"` // of an enum
	// Inexact is true if two values can be equal and yet differ, as 1.0 and 1.00 do, or two texts under a collation that ignores case.
	Inexact bool `json:"loose,omitempty"`
	// Unordered is true if the session's =, < and > may not be the operators by which its type sorts and groups.
	Unordered bool `json:"unordered,omitempty"`
}

// MostEntryBytes is what the values in one entry of a B-tree may take. The limit is a third of a page, less headers and padding.
const MostEntryBytes = 2600

// Analyzed reports whether the column has statistics.
func (c Column) Analyzed() bool { return c.Distinct != 0 || c.NullShare != 0 }

// HasFewValues reports whether the column has only a handful, as a status has.
func (c Column) HasFewValues() bool { return c.Analyzed() && c.Distinct <= 20 }

// IsQuantity reports whether the column holds numbers or times.
func (c Column) IsQuantity() bool { return c.Category == "N" || c.Category == "D" }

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

// A Lookup finds tables by the names that a plan gives them.
type Lookup map[Name]*Table

// Lookup indexes the catalog. A name without a schema is found if only one table has it.
func (c Catalog) Lookup() Lookup {
	lookup := make(Lookup, 2*len(c.Tables))
	for i := range c.Tables {
		table := &c.Tables[i]
		lookup[table.Name] = table
		bare := Name{Name: table.Name.Name}
		if _, taken := lookup[bare]; taken {
			table = nil
		}
		lookup[bare] = table
	}
	return lookup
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
