package engine

import (
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/db"
)

// vet asks the planner, where HypoPG is installed, whether it would use the proposed indexes, and advises again with its answers.
func (j *Job) vet(ctx context.Context, run *Run) error {
	if _, installed := run.Facts.Server.Extensions["hypopg"]; !installed {
		return nil
	}
	byIndex := map[string]catalog.HypotheticalIndex{}
	for _, finding := range run.Findings {
		if finding.Fix == nil || len(finding.Fix.Indexes) == 0 {
			continue
		}
		// A kind of index that HypoPG does not know, such as GIN, stays a likely fix.
		answers, _ := j.askHypoPG(ctx, finding.Fix.Statements)
		for name, answer := range answers {
			if !byIndex[name].Used {
				byIndex[name] = answer
			}
		}
	}
	if len(byIndex) > 0 {
		run.Facts.Server.Hypothetical = byIndex
		run.Analysis = j.Analyse(run.Plan, run.Facts)
	}
	return ctx.Err()
}

// askHypoPG plans the query as if the indexes among the statements existed.
func (j *Job) askHypoPG(ctx context.Context, statements []string) (map[string]catalog.HypotheticalIndex, error) {
	indexes := sqltree.IndexesAmong(statements)
	plans, hypothetical, err := j.ExplainHypothetical(ctx, indexes)
	if err != nil {
		return nil, err
	}
	p := plans[0] // the one whose findings are vetted
	answers := map[string]catalog.HypotheticalIndex{}
	for i, h := range hypothetical {
		used := slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool { return n.Index == h.Name })
		answers[indexes[i].Name] = catalog.HypotheticalIndex{Used: used, Cost: p.Root.Estimate.TotalCost}
	}
	return answers, nil
}

// ExplainHypothetical plans the query with HypoPG's hypothetical indexes, and does not run it.
func (j *Job) ExplainHypothetical(ctx context.Context, indexes []sqltree.CreateIndex) (Explained, []db.Hypothetical, error) {
	detail := j.Detail
	detail.NoAnalyze = true
	var raw []byte
	var hypothetical []db.Hypothetical
	err := j.Site.Conn.Do(ctx, j.Site.Policy(j.Request, j.Call), func(tx *db.Tx) error {
		return tx.WithHypothetical(ctx, indexes, func(created []db.Hypothetical) (err error) {
			hypothetical = created
			raw, err = tx.Explain(ctx, j.Call, detail)
			return j.Locate(err)
		})
	})
	if err != nil {
		return nil, nil, err
	}
	plans, err := readPlans(raw)
	return plans, hypothetical, err
}
