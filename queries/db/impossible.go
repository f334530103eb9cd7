package db

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/queries"
)

// Impossible asks the planner which of some conditions no row of a table's type could meet. The table is given as SQL.
// Nothing is run, and the table itself is not named as a relation, so its constraints and policies play no part.
func (tx *Tx) Impossible(ctx context.Context, table string, conditions []string) ([]bool, error) {
	tests := make([]string, len(conditions))
	for i, condition := range conditions {
		tests[i] = fmt.Sprintf("EXISTS (SELECT FROM pg_catalog.unnest(NULL::%s[]) AS q%d WHERE %s)", table, i, condition)
	}
	parsed, err := queries.Parse("conditions", "SELECT "+strings.Join(tests, ",\n")+OwnMark, nil)
	if err != nil {
		return nil, err
	}
	query, err := queries.One(parsed)
	if err != nil {
		return nil, err
	}
	var plans []struct{ Plan plannedNode }
	err = tx.Attempt(ctx, func() error {
		// With this setting, the planner leaves out a scan whose conditions contradict each other.
		if err := tx.exec(ctx, "SET LOCAL constraint_exclusion = on"); err != nil {
			return err
		}
		raw, err := tx.Explain(ctx, Call{Query: query}, Detail{NoAnalyze: true})
		if err != nil {
			return err
		}
		return json.Unmarshal(raw, &plans)
	})
	if err != nil {
		return nil, err
	}
	impossible := make([]bool, len(conditions))
	for i := range impossible {
		impossible[i] = !plans[0].Plan.scans(fmt.Sprintf("q%d", i))
	}
	return impossible, nil
}

type plannedNode struct {
	Alias string
	Plans []plannedNode
}

func (n plannedNode) scans(alias string) bool {
	return n.Alias == alias || slices.ContainsFunc(n.Plans, func(child plannedNode) bool { return child.scans(alias) })
}
