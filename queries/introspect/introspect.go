// Package introspect reads a server's catalog into the types of package catalog. Each caller gets only the facts that it needs:
// ForPlans those for the advice, ForStatement those for the rewrites, and ReadInventory those for the list of all indexes.
package introspect

import (
	"embed"
	"regexp"
)

//go:embed *.sql
var files embed.FS

var inclusion = regexp.MustCompile(`\{\{\w+\.sql}}`)

// query returns the SQL in a file, with each {{name.sql}} replaced by that file's.
// Queries share their parts in this way because one round trip is faster than two.
func query(file string) string {
	sql, err := files.ReadFile(file)
	if err != nil {
		panic(err) // the files are embedded, and are all read as the program starts
	}
	return inclusion.ReplaceAllStringFunc(string(sql), func(mark string) string { return query(mark[2 : len(mark)-2]) })
}
