package introspect

import (
	"context"
	"slices"

	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
)

// ForStatement says what the names in a statement, and in its views, stand for. That is what its rewrites are checked against.
func ForStatement(ctx context.Context, tx *db.Tx, sql string) (catalog.Schema, error) {
	const deepestView = 4
	relations, functions := rewrite.Names(sql)
	definitions := map[string]string{}
	for depth := 0; ; depth++ {
		schema, err := describe(ctx, tx, relations, functions)
		if err != nil {
			return schema, err
		}
		known := len(definitions)
		for i, r := range schema.Tables {
			if _, asked := definitions[r.SQL]; r.View && !asked && depth < deepestView {
				definition, err := db.SelectOne[string](ctx, tx, query("view.sql"), r.SQL)
				if err != nil {
					return schema, err
				}
				definitions[r.SQL] = definition
				tables, calls := rewrite.Names(definition)
				tables = slices.DeleteFunc(tables, func(name catalog.Name) bool { return slices.Contains(relations, name) })
				relations, functions = append(relations, tables...), append(functions, calls...)
			}
			schema.Tables[i].Definition = definitions[r.SQL]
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
	return db.SelectOne[catalog.Schema](ctx, tx, query("schema.sql"), db.Texts(schemas), db.Texts(names), db.Texts(functions))
}
