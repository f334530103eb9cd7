package catalog

// A Schema is what the names in a statement's text stand for. A rewrite's conditions are checked against it.
type Schema struct {
	TimeZone   string     `json:"time_zone"`             // "" if nothing was looked up
	TextSearch string     `json:"text_search,omitempty"` // the default configuration
	Tables     []Table    `json:"tables,omitempty"`      // those that it names, and its views
	Routines   []Routine  `json:"routines,omitempty"`
	Overloads  []Overload `json:"overloads,omitempty"`
	// Shadowed is true if the search path gives the name of a built-in type to another type.
	Shadowed bool `json:"shadowed,omitempty"`
}

// A Reference is a validated and enforced foreign key of one column, to a table that the role may read whole.
type Reference struct {
	Column string  `json:"column"`
	SQL    string  `json:"sql"`  // the name of the table that it refers to, as the session would write it
	Key    string  `json:"key"`  // the column that it refers to
	Rows   float64 `json:"rows"` // in that table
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
	Volatile bool `json:"volatile,omitempty"` // its function is volatile, or returns a set
}

// The names of the overloads that are casts.
const (
	WrittenCast  = "::"
	ImplicitCast = "implicit"
)

// A Type is named as a Column's BaseType is.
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
	Pages    float64  `json:"pages"`              // in the tables that its plan is sure to read whole
	Searched []string `json:"searched,omitempty"` // the indexes that its plan searches
	// JITSteps counts the steps of JIT that its cost turns on: compiling, inlining and optimizing.
	JITSteps int `json:"jit_steps,omitempty"`
	// Indexes are those that the advice proposes for its plan, and Spared is the share of the Cost in the scans that they would serve.
	Indexes []Index `json:"indexes,omitempty"`
	Spared  float64 `json:"spared,omitempty"`
}
