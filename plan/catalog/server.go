package catalog

import "example.com/hotleaf/plan/sqltext"

// The major versions of PostgreSQL between which hotleaf is tested.
const (
	OldestTested = 13
	NewestTested = 18
)

// A Server is what the catalog says beyond the plan's tables.
type Server struct {
	// Version is PostgreSQL's major version, or 0 if it is not known.
	Version int `json:"version,omitempty"`
	// Standby is true where the counts of dead and changed rows, and the times of VACUUM and ANALYZE, are not kept.
	Standby bool `json:"standby,omitempty"`
	// Generated is true where hotleaf made up rows, whose values say nothing of real data.
	Generated bool `json:"generated,omitempty"`
	// SearchPath is the schemas in which the session finds names, as SQL. It is "" for public alone, and where it is not known.
	SearchPath string `json:"search_path,omitempty"`
	// Extensions gives the schema of each installed one as SQL, or "" if it is on the search path.
	Extensions  map[string]string `json:"extensions,omitempty"`
	Functions   []Function        `json:"functions,omitempty"`    // those with a name that the plan calls
	ForeignKeys []ForeignKey      `json:"foreign_keys,omitempty"` // those whose triggers the plan fired
	// Hypothetical holds what the planner made of each proposed index, by the index's name.
	Hypothetical map[string]HypotheticalIndex `json:"supposed,omitempty"`
	// Schema is looked up only for a statement that a rewrite might fix.
	Schema Schema `json:"schema,omitzero"`
	// Forecasts holds what the planner made of each rewrite, by its text.
	Forecasts map[string]Forecast `json:"forecasts,omitempty"`
}

// A Function is one overload.
type Function struct {
	Name       string   `json:"name"`
	Arguments  []string `json:"arguments"`
	Result     string   `json:"result"`
	Volatility string   `json:"volatility"` // "immutable", "stable" or "volatile"
	Builtin    bool     `json:"builtin"`
	// Interpreted is true for a user's function in SQL or a procedural language.
	Interpreted bool `json:"interpreted,omitempty"`
}

// A ForeignKey is a constraint, seen from the table that refers to the other.
type ForeignKey struct {
	Name        string   `json:"name"`
	Table       Name     `json:"table"`
	References  Name     `json:"references"`
	Partitioned bool     `json:"partitioned"`
	Columns     []string `json:"columns"`

	// IndexedColumns is how many of the columns an index can search by, on the partition where that is fewest.
	// Indexed is true if it is at least one. The runs that earlier releases saved have only that.
	IndexedColumns int  `json:"indexed_columns,omitempty"`
	Indexed        bool `json:"indexed"`
	// UnindexedRows counts the rows that no index finds by all the columns. PartlyServedBy names an index that has some of them.
	UnindexedRows  float64 `json:"unindexed_rows,omitempty"`
	PartlyServedBy string  `json:"partly_served_by,omitempty"`
}

// Index returns the index that would serve the key, without a name.
func (k ForeignKey) Index() Index {
	index := Index{Table: k.Table, Partitioned: k.Partitioned, Equal: len(k.Columns)}
	for _, column := range k.Columns {
		index.Keys = append(index.Keys, Key{Expression: sqltext.Identifier(column)})
	}
	return index
}

// A HypotheticalIndex is the planner's answer to an index that exists only in HypoPG.
type HypotheticalIndex struct {
	Used bool    `json:"used"`
	Cost float64 `json:"cost"` // of the whole plan, with all the hypothetical indexes together
}
