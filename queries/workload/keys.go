package workload

import (
	"context"
	"slices"
	"strings"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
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

// findUnindexedKeys finds a DELETE's foreign keys that lack an index, without the help of times. On generated rows it always looks.
// Elsewhere it looks if the triggers took most of the buffers or stopped early, but not for a baseline, which records the keys itself.
func (r Runner) findUnindexedKeys(ctx context.Context, o *Outcome) error {
	costly := !r.Steady && (o.Written.Rejected || advice.TriggersTakeMostBuffers(o.Run.Plan))
	if !costly && !r.Site.Generated {
		return nil
	}
	fired, err := r.firedKeys(ctx, o)
	keys := lists.Map(fired, func(key introspect.FiredKey) catalog.ForeignKey { return key.ForeignKey })
	found, ok := advice.UnindexedKeys(o.Run.Plan, keys, r.Site.Generated)
	if !ok {
		return err
	}
	// A finding by time that has no fix is about another trigger, and so stays.
	others := slices.DeleteFunc(o.Run.Findings, func(f advice.Finding) bool { return f.Rule == found.Rule && f.Fix != nil })
	o.Run.Findings = append(others, found)
	return err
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
