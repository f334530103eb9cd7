package workload

import (
	"context"
	"slices"
	"strings"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

// ReferringKeys returns the foreign keys whose triggers a DELETE would fire, each with how many of its columns lead an index.
// For a DELETE that is not run, nothing else shows their work.
func (r Runner) ReferringKeys(ctx context.Context, o *Outcome) (map[string]int, error) {
	fired, err := r.firedKeys(ctx, o)
	if fired == nil {
		return nil, err
	}
	keys := map[string]int{}
	for _, key := range fired {
		// Baselines store this name.
		keys[key.Table.Name+" ("+strings.Join(slices.Sorted(slices.Values(key.Columns)), ", ")+")"] = key.IndexedColumns
	}
	return keys, err
}

// findUnindexedKeys gives a DELETE on generated rows its finding, whether or not it was run.
func (r Runner) findUnindexedKeys(ctx context.Context, o *Outcome) error {
	fired, err := r.firedKeys(ctx, o)
	var unindexed []catalog.ForeignKey
	for _, key := range fired {
		if key.IndexedColumns == 0 {
			unindexed = append(unindexed, key.ForeignKey)
		}
	}
	if unindexed == nil {
		return err
	}
	found := advice.UnindexedKeys(o.Run.Plan.Root, unindexed)
	others := slices.DeleteFunc(o.Run.Findings, func(f advice.Finding) bool { return f.Rule == found.Rule })
	o.Run.Findings = append(others, found)
	return nil
}

func (r Runner) firedKeys(ctx context.Context, o *Outcome) ([]introspect.FiredKey, error) {
	var tables []string
	for _, run := range o.Runs() {
		for _, n := range run.Plan.Nodes {
			if isWrite(n) && n.Fields.Text("Operation") == "Delete" && n.Schema != "" {
				tables = append(tables, catalog.NameOf(n).Qualified())
			}
		}
	}
	if tables == nil {
		return nil, nil
	}
	return db.Get(ctx, r.Site.Conn, r.Site.LookUpPolicy(r.request(o.Item)), func(tx *db.Tx) ([]introspect.FiredKey, error) {
		return introspect.FiredKeys(ctx, tx, tables, nil)
	})
}
