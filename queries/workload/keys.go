package workload

import (
	"context"
	_ "embed"

	"example.com/hotleaf/queries/db"
)

//go:embed keys.sql
var keysSQL string

// ReferringKeys returns the foreign keys whose triggers a DELETE would fire, each with how many of its columns lead an index.
// For a DELETE that is not run, nothing else shows their work.
func (r Runner) ReferringKeys(ctx context.Context, o *Outcome) (map[string]int, error) {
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
	return db.Get(ctx, r.Site.Conn, r.Site.LookUpPolicy(r.request(o.Item)), func(tx *db.Tx) (map[string]int, error) {
		return db.SelectOne[map[string]int](ctx, tx, keysSQL, db.Texts(schemas), db.Texts(tables))
	})
}
