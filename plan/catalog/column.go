package catalog

// A Column is a column with the planner's statistics, which are zero if there are none.
type Column struct {
	Name      string  `json:"name"`
	Type      string  `json:"type"`
	Width     float64 `json:"width"` // average bytes
	NullShare float64 `json:"null_share"`
	Distinct  float64 `json:"distinct"`
	// Common holds the commonest values of a column that has only a few, or of a number or time that the plan tests.
	Common       []string  `json:"common,omitempty"`
	CommonShares []float64 `json:"common_shares,omitempty"`
	// Histogram holds the bounds of equally full buckets of the other values, for a number or time that the plan tests.
	Histogram []string `json:"histogram,omitempty"`
	// Correlation is 1 or -1 if the table's rows lie in the column's order, and 0 if at random.
	Correlation float64 `json:"correlation,omitempty"`
	Category    string  `json:"category,omitempty"` // of its type, as pg_type has it
	Bytewise    bool    `json:"bytewise,omitempty"` // its collation is C
	// Nondeterministic is true if its collation can take different texts for equal, as one that ignores case does.
	Nondeterministic bool `json:"nondeterministic,omitempty"`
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

// HasFewValues reports whether the column has only a handful of distinct values, as a status has.
func (c Column) HasFewValues() bool { return c.Analyzed() && c.Distinct <= 20 }

// IsQuantity reports whether the column holds numbers or times.
func (c Column) IsQuantity() bool { return c.Category == "N" || c.Category == "D" }
