package workload

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

// ReferringKeys returns the foreign keys whose triggers a DELETE would fire, each with how many of its columns lead an index.
// For a DELETE that is not run, nothing else shows their work.
func (r Runner) ReferringKeys(ctx context.Context, o *Outcome) (map[string]int, error) {
	var tables []string
	for _, run := range o.Runs() {
		for _, n := range run.Plan.Nodes {
			if isWrite(n) && n.Fields.Text("Operation") == "Delete" && n.Schema != "" {
				tables = append(tables, pgx.Identifier{n.Schema, n.Relation}.Sanitize())
			}
		}
	}
	if tables == nil {
		return nil, nil
	}
	fired, err := db.Get(ctx, r.Site.Conn, r.Site.LookUpPolicy(r.request(o.Item)), func(tx *db.Tx) ([]introspect.FiredKey, error) {
		return introspect.FiredKeys(ctx, tx, tables, nil)
	})
	keys := map[string]int{}
	for _, key := range fired {
		// Baselines store this name.
		keys[key.Table.Name+" ("+strings.Join(slices.Sorted(slices.Values(key.Columns)), ", ")+")"] = key.IndexedColumns
	}
	return keys, err
}
