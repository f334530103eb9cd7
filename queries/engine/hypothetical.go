package engine

import (
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
)

// HasHypoPG reports whether the run's database has that extension.
func (r *Run) HasHypoPG() bool {
	_, installed := r.Facts.Server.Extensions["hypopg"]
	return installed
}

// estimateIndexes asks the planner, where HypoPG is installed, whether it would use the proposed indexes, and advises again with its answers.
func (j *Job) estimateIndexes(ctx context.Context, run *Run) error {
	if !run.HasHypoPG() {
		return nil
	}
	byIndex := map[string]catalog.HypotheticalIndex{}
	for _, finding := range run.Findings {
		if finding.Fix == nil || len(finding.Fix.Indexes) == 0 {
			continue
		}
		indexes := sqltree.IndexesAmong(finding.Fix.Statements)
		plans, hypothetical, err := j.ExplainHypothetical(ctx, indexes)
		if err != nil {
			continue // a kind of index that HypoPG does not know, such as GIN, stays a likely fix
		}
		for i, h := range hypothetical {
			if !h.MaybeIgnored && !byIndex[indexes[i].Name].Used {
				byIndex[indexes[i].Name] = catalog.HypotheticalIndex{Used: h.Used, Cost: plans[0].Root.Estimate.TotalCost}
			}
		}
	}
	if len(byIndex) > 0 {
		run.Facts.Server.Hypothetical = byIndex
		run.Analysis = j.Analyse(run.Plan, run.Facts)
	}
	return ctx.Err()
}

// ExplainHypothetical plans the query with HypoPG's hypothetical indexes, and does not run it.
// It returns those in the order of the indexes, and says of each whether the first plan uses it.
func (j *Job) ExplainHypothetical(ctx context.Context, indexes []sqltree.CreateIndex) (Explained, []db.Hypothetical, error) {
	detail := j.Detail
	detail.NoAnalyze = true
	var raw []byte
	var hypothetical []db.Hypothetical
	err := j.Site.Conn.Do(ctx, j.Site.Policy(j.Request, j.Call), func(tx *db.Tx) error {
		return tx.WithHypothetical(ctx, indexes, func(created []db.Hypothetical) (err error) {
			hypothetical = created
			raw, err = tx.Explain(ctx, j.Call, detail)
			return err
		})
	})
	plans, err := j.ReadAnswer(raw, err)
	if err != nil {
		return nil, nil, err
	}
	// HypoPG applies an expression or a predicate only to a statement's first table, and never to a partition or below a view.
	scans := lists.Filter(plans[0].Nodes, (*plan.Node).IsScan)
	readsOneTable := len(scans) == 1 && scans[0].Relation == sqltree.OnlyTable(j.Query.Main.SQL)
	for i, h := range hypothetical {
		used := slices.ContainsFunc(plans[0].Nodes, func(n *plan.Node) bool { return n.Index == h.Name })
		hypothetical[i].Used, hypothetical[i].MaybeIgnored = used, !used && indexes[i].HasExpressions && !readsOneTable
	}
	return plans, hypothetical, nil
}
