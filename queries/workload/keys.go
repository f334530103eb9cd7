package workload

import (
	"context"
	_ "embed"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

//go:embed keys.sql
var keysSQL string

// ReferringKeys returns the foreign keys whose triggers a DELETE would fire, each with how many of its columns lead an index.
// For a DELETE that is not run, nothing else shows their work.
func (r Runner) ReferringKeys(ctx context.Context, o *Outcome) (keys map[string]int, err error) {
	var schemas, tables []string
	for _, run := range o.Runs() {
		for _, n := range run.Plan.Nodes {
			if isWrite(n) && n.Fields.Text("Operation") == "Delete" {
				schemas, tables = append(schemas, n.Schema), append(tables, n.Relation)
			}
		}
	}
	if tables == nil {
		return nil, nil
	}
	err = r.Site.LookUp(ctx, r.request(o.Item), func(tx *db.Tx) error {
		found, err := db.Select(ctx, tx, pgx.RowTo[map[string]int], keysSQL, db.Texts(schemas), db.Texts(tables))
		if err == nil {
			keys = found[0]
		}
		return err
	})
	return keys, err
}
