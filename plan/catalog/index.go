package catalog

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
)

// An Index is one that a table has, or one that is proposed for it. index_json.go says how it is stored.
type Index struct {
	Name      string   `json:"name"`
	Method    string   `json:"method"` // "" stands for "btree"
	Keys      []Key    `json:",omitempty"`
	Include   []string `json:"include"`    // as SQL
	Options   string   `json:",omitempty"` // what WITH holds; known only for a proposed index
	Predicate string   `json:"predicate"`
	Unique    bool     `json:"unique"`

	// Table is zero for an index that is listed under its table.
	Table       Name `json:",omitzero"`
	Partitioned bool `json:",omitempty"`

	// These are set only for an index that exists.
	Root  string `json:"root"` // the partitioned index that it belongs to, or its own name
	Valid bool   `json:"valid"`

	// Deferrable is true if its uniqueness may be checked only at commit. It is read only for a Schema.
	Deferrable bool `json:"deferrable,omitempty"`

	// These are read only for an inventory.
	RootSchema      string `json:"root_schema,omitempty"`
	SQL             string `json:"sql,omitempty"` // the CREATE INDEX that the server gives for it
	Comment         string `json:"comment,omitempty"`
	Primary         bool   `json:"primary,omitempty"`
	Exclusion       bool   `json:"exclusion,omitempty"`
	ReplicaIdentity bool   `json:"replica_identity,omitempty"`
	Bytes           int64  `json:"bytes,omitempty"`
	Scans           int64  `json:"scans,omitempty"`
	Locked          bool   `json:"locked,omitempty"`     // another session has an exclusive lock on it or on its table
	Incomplete      bool   `json:"incomplete,omitempty"` // that lock hides its expressions or its predicate

	// These are set only for a proposed index.
	Equal     int     `json:",omitempty"` // how many of the first keys are tested for equality, and so may come in any order
	Omitted   float64 `json:",omitempty"` // the share of the rows that the Predicate is expected to leave out
	MostBytes int     `json:",omitempty"` // the most that its columns of limited length can take in one entry
	Extension string  `json:",omitempty"` // the extension that has to be created first, if any
}

// IsBTree reports whether the index keeps its keys in order.
func (i Index) IsBTree() bool { return i.Method == "" || i.Method == "btree" }

// KeyExpressions returns the keys as SQL, without their collations, classes and orders.
func (i Index) KeyExpressions() []string {
	expressions := make([]string, len(i.Keys))
	for at, key := range i.Keys {
		expressions[at] = key.Expression
	}
	return expressions
}

// Columns returns all that an entry holds, as SQL: the keys, and then the included columns.
func (i Index) Columns() []string { return append(i.KeyExpressions(), i.Include...) }

// Definition returns what follows the table's name in CREATE INDEX.
func (i Index) Definition() string {
	keys := lists.Map(i.Keys, Key.String)
	definition := "(" + strings.Join(keys, ", ") + ")"
	if !i.IsBTree() {
		definition = "USING " + i.Method + " " + definition
	}
	if len(i.Include) > 0 {
		definition += " INCLUDE (" + strings.Join(i.Include, ", ") + ")"
	}
	if i.Options != "" {
		definition += " WITH (" + i.Options + ")"
	}
	if i.Predicate != "" {
		definition += " WHERE " + i.Predicate
	}
	return definition
}

// Masked returns a copy whose expressions and predicate have been through mask.
func (i Index) Masked(mask func(sql string) string) Index {
	i.Keys, i.Predicate = slices.Clone(i.Keys), mask(i.Predicate)
	for at := range i.Keys {
		i.Keys[at].Expression = mask(i.Keys[at].Expression)
	}
	return i
}

// A Key is one key of an Index. Each part is SQL, and is "" where the default applies.
type Key struct {
	Expression string // as CREATE INDEX takes it: a column, a call, or anything else in brackets
	Collation  string
	Class      string // the operator class
	Order      string // "", "DESC", "NULLS FIRST" or "DESC NULLS LAST"
}

// String returns the key as CREATE INDEX takes it.
func (k Key) String() string {
	text := k.Expression
	if k.Collation != "" {
		text += " COLLATE " + k.Collation
	}
	for _, word := range [...]string{k.Class, k.Order} {
		if word != "" {
			text += " " + word
		}
	}
	return text
}

// OrderBy returns the key as ORDER BY takes it, which is without its class.
func (k Key) OrderBy() string {
	k.Class = ""
	return k.String()
}

// Column returns the unquoted name of the key's column, or "" if the key is an expression.
func (k Key) Column() string {
	if strings.HasSuffix(k.Expression, ")") {
		return ""
	}
	if quoted, ok := strings.CutPrefix(k.Expression, `"`); ok {
		return strings.ReplaceAll(strings.TrimSuffix(quoted, `"`), `""`, `"`)
	}
	return k.Expression
}

var reverseOrders = map[string]string{"": "DESC", "DESC": "", "NULLS FIRST": "DESC NULLS LAST", "DESC NULLS LAST": "NULLS FIRST"}

// Reversed returns the key with the order that a backward scan gives.
func (k Key) Reversed() Key {
	k.Order = reverseOrders[k.Order]
	return k
}
