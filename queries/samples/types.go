package samples

import (
	"context"
	_ "embed"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
)

// A paramType is the type that the server infers for a parameter.
type paramType struct {
	SQL     string
	Array   bool
	Boolean bool   // or an array of booleans
	Plain   string // a value of the type, or of its elements; "" if there is no obvious one
}

//go:embed types.sql
var typesSQL string

// paramTypes returns the type of each of the query's parameters, in their order.
func paramTypes(ctx context.Context, tx *db.Tx, q queries.Query) ([]paramType, error) {
	described, err := tx.Describe(ctx, q)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, name := range q.Main.Params {
		ids = append(ids, int64(described.Params[name]))
	}
	return db.Select(ctx, tx, pgx.RowTo[paramType], typesSQL, db.Ints(ids))
}

// plainValue reports false for a type that has no obvious value.
func (t paramType) plainValue() (string, bool) {
	if t.Array {
		return db.Texts([]string{t.Plain}), t.Plain != ""
	}
	return t.Plain, t.Plain != ""
}
