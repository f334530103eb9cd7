package introspect

import (
	"context"
	_ "embed"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

//go:embed schema.sql
var schemaSQL string

//go:embed view.sql
var viewSQL string

// ForStatement says what the names in a statement, and in its views, stand for. That is what its rewrites are checked against.
func ForStatement(ctx context.Context, tx *db.Tx, sql string) (catalog.Schema, error) {
	const deepestView = 4
	relations, functions := advice.Names(sql)
	definitions := map[string]string{}
	for depth := 0; ; depth++ {
		schema, err := describe(ctx, tx, relations, functions)
		if err != nil {
			return schema, err
		}
		known := len(definitions)
		for i, r := range schema.Relations {
			if _, asked := definitions[r.SQL]; r.Kind == "v" && !asked && depth < deepestView {
				found, err := db.Select(ctx, tx, pgx.RowTo[string], viewSQL, r.SQL)
				if err != nil {
					return schema, err
				}
				definitions[r.SQL] = found[0]
				tables, calls := advice.Names(found[0])
				tables = slices.DeleteFunc(tables, func(name catalog.Name) bool { return slices.Contains(relations, name) })
				relations, functions = append(relations, tables...), append(functions, calls...)
			}
			schema.Relations[i].Definition = definitions[r.SQL]
		}
		if len(definitions) == known {
			return schema, nil
		}
	}
}

func describe(ctx context.Context, tx *db.Tx, relations []catalog.Name, functions []string) (catalog.Schema, error) {
	var schemas, names []string
	for _, relation := range relations {
		schemas, names = append(schemas, relation.Schema), append(names, relation.Name)
	}
	found, err := db.Select(ctx, tx, pgx.RowTo[catalog.Schema], schemaSQL, db.Texts(schemas), db.Texts(names), db.Texts(functions))
	if err != nil {
		return catalog.Schema{}, err
	}
	return found[0], nil
}
