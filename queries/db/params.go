package db

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/queries"
)

const typeNamesSQL = `SELECT pg_catalog.format_type(id, NULL)
FROM pg_catalog.unnest($1::pg_catalog.oid[]) WITH ORDINALITY AS given (id, position) ORDER BY position`

// A Description is what the server tells a driver of a statement before it runs.
type Description struct {
	Columns []ResultColumn
	Params  map[string]uint32 // the oid of each one's type, by its name
}

// A ResultColumn is one column of a statement's result.
type ResultColumn struct {
	Name     string
	Type     uint32
	Modifier int32 // such as the length of a varchar
}

// Equal reports whether a program could tell no difference between the two statements.
func (d Description) Equal(other Description) bool {
	return slices.Equal(d.Columns, other.Columns) && maps.Equal(d.Params, other.Params)
}

// Describe asks the server for a query's columns, and for the types that it infers for Main.Params. The query is neither planned nor run.
func (tx *Tx) Describe(ctx context.Context, q queries.Query) (Description, error) {
	effects, err := tx.effects(ctx, q.Main.SQL)
	if err != nil {
		return Description{}, err
	}
	if err := refusal(effects, false, false); err != nil {
		return Description{}, err
	}
	described, err := tx.describe(ctx, q.Main.SQL)
	if err != nil {
		return Description{}, err
	}
	d := Description{Params: map[string]uint32{}}
	for _, field := range described.Fields {
		d.Columns = append(d.Columns, ResultColumn{field.Name, field.DataTypeOID, field.TypeModifier})
	}
	for i, name := range q.Main.Params[:min(len(q.Main.Params), len(described.ParamOIDs))] {
		d.Params[name] = described.ParamOIDs[i]
	}
	return d, nil
}

// ParamTypes returns the name of the type that the server infers for each of Main.Params.
func (tx *Tx) ParamTypes(ctx context.Context, q queries.Query) ([]string, error) {
	described, err := tx.Describe(ctx, q)
	if err != nil || len(described.Params) == 0 {
		return nil, err
	}
	var ids []int64
	for _, name := range q.Main.Params {
		ids = append(ids, int64(described.Params[name]))
	}
	return Select(ctx, tx, pgx.RowTo[string], typeNamesSQL, Ints(ids))
}

// describe has the server parse a statement.
func (tx *Tx) describe(ctx context.Context, sql string) (described *pgconn.StatementDescription, err error) {
	err = tx.send(ctx, func(ctx context.Context) (err error) {
		described, err = tx.conn.pg.Prepare(ctx, "", sql, nil) // unnamed, so the next statement replaces it
		return err
	})
	if err != nil {
		return nil, locate(err, "", sql)
	}
	return described, nil
}
