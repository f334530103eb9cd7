package parse

import (
	"bytes"

	"example.com/hotleaf/plan/lazyregexp"
)

// ErrMySQL is the error for a plan of MySQL's or MariaDB's.
var ErrMySQL = &Error{Problem: "this is a plan from MySQL or MariaDB, and hotleaf reads only PostgreSQL's. " +
	"On PostgreSQL, get one with EXPLAIN (ANALYZE, BUFFERS)"}

var (
	// mysqlSign matches the table, the two forms of JSON and the tree.
	mysqlSign = lazyregexp.New(`(?s)\bselect_type\b.*\bpossible_keys\b|"(?:query_block|access_type)"\s*:|` +
		`-> (?:Table scan on|(?:Covering i|I)ndex (?:range |skip )?(?:scan|lookup) on|Single-row (?:covering )?index lookup on|Rows fetched before execution) `)
	postgresSign = lazyregexp.New(`width=\d|Node[ -]Type|QUERY PLAN|Query Text`)
)

func isFromMySQL(data []byte) bool {
	head := data[:min(len(data), headBytes)]
	// Looking for words first spares a plan of PostgreSQL's the patterns.
	for _, word := range []string{"_type", "query_block", "scan on ", "lookup on ", "Rows fetched"} {
		if bytes.Contains(head, []byte(word)) {
			return !postgresSign().Match(head) && mysqlSign().Match(head)
		}
	}
	return false
}
