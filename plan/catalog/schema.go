package catalog

// A Schema is what the names in a statement's text stand for. A rewrite's conditions are checked against it.
type Schema struct {
	TimeZone   string     `json:"time_zone"`             // "" if nothing was looked up
	TextSearch string     `json:"text_search,omitempty"` // the default configuration
	Relations  []Relation `json:"relations,omitempty"`
	Routines   []Routine  `json:"routines,omitempty"`
	Overloads  []Overload `json:"overloads,omitempty"`
	// Shadowed is true if the search path gives the name of a built-in type to another type.
	Shadowed bool `json:"shadowed,omitempty"`
}

// A Relation is a table or a view that a statement names.
type Relation struct {
	Name
	Written Name   `json:"written"` // as the statement has it, which may be with no schema
	SQL     string `json:"sql"`     // its name as the session would write it
	Kind    string `json:"kind"`    // as pg_class has it
	// Picks is true for a view that has a LIMIT, a DISTINCT ON, a window or a sample, at any depth.
	Picks bool `json:"picks,omitempty"`
	// Definition is a view's query, if the role would get the same rows by running that.
	Definition string `json:"definition,omitempty"`
	// Whole is true if the role may read every row and column.
	Whole      bool        `json:"whole"`
	Rows       float64     `json:"rows"`
	Attributes []Attribute `json:"attributes"`
	// Keys lists the sets of columns whose values are never repeated, NULL aside.
	Keys [][]string `json:"keys,omitempty"`
	// Orders lists the keys of each valid B-tree that holds every row, up to the first that is not a plain column.
	Orders  [][]Ordering `json:"orders,omitempty"`
	Parents []Parent     `json:"parents,omitempty"`
}

// Attribute returns the column of a name, which is empty if there is none.
func (r *Relation) Attribute(name string) Attribute {
	for _, a := range r.Attributes {
		if a.Name == name {
			return a
		}
	}
	return Attribute{}
}

// An Attribute is a column of a Relation.
type Attribute struct {
	Name string `json:"name"`
	// Type is named as in pg_type, after its schema unless it is built in or citext. A domain has its base type's name.
	Type     string `json:"type"`
	Category string `json:"category"` // as pg_type has it
	NotNull  bool   `json:"not_null,omitempty"`
	// Loose is true if two values can be equal and yet differ, as 1.0 and 1.00 do, or two texts under a collation that ignores case.
	Loose bool `json:"loose,omitempty"`
	// Unordered is true if the session's =, < and > may not be the operators by which its type sorts and groups.
	Unordered bool `json:"unordered,omitempty"`
	// Virtual is true for a generated column that is worked out each time that it is read.
	Virtual  bool     `json:"virtual,omitempty"`
	Labels   []string `json:"labels,omitempty"`   // of an enum
	Distinct float64  `json:"distinct,omitempty"` // how many values the statistics expect; 0 if there are none
}

// An Ordering is one key of a B-tree.
type Ordering struct {
	Column     string `json:"column"`
	Descending bool   `json:"descending,omitempty"`
	NullsFirst bool   `json:"nulls_first,omitempty"`
}

// A Parent is a table that a validated and enforced foreign key of one column refers to, and that the role may read whole.
type Parent struct {
	Column string  `json:"column"`
	SQL    string  `json:"sql"` // its name as the session would write it
	Key    string  `json:"key"`
	Rows   float64 `json:"rows"`
}

// A Routine is all the functions of one name. Each flag is true if it holds for any of them.
type Routine struct {
	Name      string `json:"name"`
	Volatile  bool   `json:"volatile,omitempty"`
	Aggregate bool   `json:"aggregate,omitempty"`
	Set       bool   `json:"set,omitempty"`    // it returns a set
	Custom    bool   `json:"custom,omitempty"` // it is on the search path, and is neither built in nor citext's
}

// An Overload is an operator or a cast that a user or an extension has added, and whose meaning is therefore not known.
type Overload struct {
	Name string `json:"name"` // of an operator, or one of the two below
	// Left and Right are the types of an operator's operands, or those that a cast is from and to.
	Left     Type `json:"left"`
	Right    Type `json:"right"`
	Volatile bool `json:"volatile,omitempty"` // or it returns a set
}

// The names of the overloads that are casts.
const (
	WrittenCast  = "::"
	ImplicitCast = "implicit"
)

// A Type is named as an Attribute's is.
type Type struct {
	Name     string `json:"name"`
	Category string `json:"category"`
}

// A Forecast is the planner's answer to a rewritten statement.
type Forecast struct {
	// Rejected is true if the server refuses it, or describes its columns or parameters otherwise than the original's.
	Rejected bool    `json:"rejected,omitempty"`
	Cost     float64 `json:"cost"`
	// FullCost is that of all the rows, were there no LIMIT on top.
	FullCost float64  `json:"full_cost,omitempty"`
	Scans    int      `json:"scans"`
	Pages    float64  `json:"pages"`              // of the tables that it is sure to read whole
	Searched []string `json:"searched,omitempty"` // the indexes that its plan searches
	// Indexes are those that its plan lacks, and Spared is the part of the cost that they are for.
	Indexes []Index `json:"indexes,omitempty"`
	Spared  float64 `json:"spared,omitempty"`
}
