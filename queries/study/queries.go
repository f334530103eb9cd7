package study

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/hotleaf/queries"
)

//go:embed sql
var files embed.FS

// The built-in queries are parsed on first use, so that a command without them starts quickly.
var (
	variants       = sync.OnceValue(func() []queries.Query { return queries.Load(files, "sql/variants") })
	gatewayQueries = sync.OnceValue(func() []queries.Query { return queries.Load(files, "sql/gateway") })
	issueQueries   = sync.OnceValue(func() []queries.Query { return queries.Load(files, "sql/issues") })
)

// Variants returns the ways to page a subscription that the study compares, in order of name.
func Variants() []queries.Query { return slices.Clone(variants()) }

// Variant finds a variant by name, in any letter case.
func Variant(name string) (queries.Query, error) {
	for _, q := range variants() {
		if q.IsNamed(name) {
			return q, nil
		}
	}
	return queries.Query{}, fmt.Errorf("there is no variant %q. The variants are %s", name, strings.Join(Names(variants()), ", "))
}

// Builtin finds a variant or another built-in query by name.
func Builtin(name string) (queries.Query, error) {
	for _, q := range slices.Concat(gatewayQueries(), issueQueries()) {
		if q.IsNamed(name) {
			return q, nil
		}
	}
	return Variant(name)
}

// Names returns the names of queries.
func Names(all []queries.Query) (names []string) {
	for _, q := range all {
		names = append(names, q.Name)
	}
	return names
}

// TakesCursors reports whether a query pages a subscription, as the variants do.
func TakesCursors(q queries.Query) bool {
	return q.Uses("cursor_topics", "cursor_node_ids", "cursor_seq_ids", "cursor_sequence_ids")
}

// perTopic reports whether a query has a cursor for each topic, and not one for all of them.
func perTopic(q queries.Query) bool { return q.Uses("cursor_topics") }

// WithBlobTable returns a variant that reads the blobs from a table of another name. The user's own SQL is left alone.
func WithBlobTable(q queries.Query, name string) queries.Query {
	const usual = "gateway_envelope_blobs"
	if q.Builtin() {
		q.Source, q.Main.SQL = strings.ReplaceAll(q.Source, usual, name), strings.ReplaceAll(q.Main.SQL, usual, name)
	}
	return q
}
