// Package introspect reads a server's catalog into the types of package catalog. Each caller gets only the facts that it needs:
// ForPlans those for the advice, ForStatement those for the rewrites, and ReadInventory those for the list of all indexes.
package introspect

import (
	"embed"
	"strings"
)

//go:embed *.sql
var files embed.FS

// query returns the SQL in a file, with each {{name.sql}} replaced by that file's.
// Queries share their parts in this way because one round trip is faster than two.
func query(file string) string {
	sql, err := files.ReadFile(file)
	if err != nil {
		panic(err) // The files are embedded, so only a misspelled name leads here.
	}
	pieces := strings.Split(string(sql), "{{")
	for i, piece := range pieces[1:] {
		name, rest, _ := strings.Cut(piece, "}}")
		pieces[i+1] = query(name) + rest
	}
	return strings.Join(pieces, "")
}
