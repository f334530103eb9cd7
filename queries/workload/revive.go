package workload

import (
	"context"
	"errors"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/statements"
)

// mayLackTypes is true of a rejected query whose text came from a server, or may have:
// all its parameters are numbered, and nobody has written a value for one.
func (o *Outcome) mayLackTypes() bool {
	if !hasCode(o.Err, faultyText) || len(o.Query.Main.Params) == 0 && !o.nested {
		return false
	}
	mayBePasted := o.Query.Main.SQL == o.Query.Source && (len(o.Values) == 0 || o.ValuesFrom == FromBaseline)
	return o.Observed() || mayBePasted
}

// revive reports whether it has given the query a text that the server takes. If not, the first fault stands, with its place in the file.
func (b *batch) revive(ctx context.Context, o *Outcome) bool {
	q, err := db.Get(ctx, b.Site.Conn, b.Site.LookUpPolicy(b.request(o.Item)), func(tx *db.Tx) (queries.Query, error) {
		return statements.Revive(ctx, tx, o.Name, o.Query.Source, o.nested)
	})
	if _, untyped := errors.AsType[*statements.UntypedError](err); untyped && o.Observed() {
		o.Err = err
	}
	renumbersValues := o.ValuesFrom == fromLog && len(q.Main.Params) != len(o.Query.Main.Params)
	if err != nil || q.Source == o.Query.Source || renumbersValues {
		return false
	}
	o.firstDigest, o.Query, o.Unrun = o.Digest(), q, nil
	if !o.Observed() {
		o.notice("The server does not accept the query's text as it is, so hotleaf guessed the types of its parameters.")
	}
	return true
}
