// Package catalog holds what a server's catalog says about tables, columns and indexes, and says whether one index covers another.
// The JSON names are part of the format of saved runs.
package catalog

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltext"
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

// Qualified returns the name as SQL, after its schema if it has one.
func (n Name) Qualified() string { return sqltext.Qualified(n.Schema, n.Name) }

// Short returns the name for a reader, who needs no quotes and takes the schema public for granted.
func (n Name) Short() string {
	if n.Name == "" || n.Schema == "" || n.Schema == "public" {
		return n.Name
	}
	return n.Schema + "." + n.Name
}

// NameOf returns the table that a node reads.
func NameOf(n *plan.Node) Name { return Name{Schema: n.Schema, Name: n.Relation} }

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
