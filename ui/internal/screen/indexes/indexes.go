// Package indexes is the screen of the index catalog.
package indexes

import (
	"context"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

type catalog struct {
	screen.Measured
	queries []queries.Query // nil for the dataset's own
}

// New makes the screen, which shows the indexes that these queries use.
func New(host screen.Host, all []queries.Query) screen.Spec {
	c := &catalog{Measured: screen.Measured{Host: host, Depends: screen.Dataset | screen.IndexSet | screen.Options}, queries: all}
	return screen.Spec{
		Title: "Indexes", Shortcut: key.Key("u").Does("Every index, with the queries that use it"),
		Keys: []key.Binding{screen.Mark},
		Terms: []screen.Term{
			{Name: "selectivity", Meaning: "High means that a search returns few rows. Low means that it returns much of the table."},
			{Name: "scans", Meaning: "How many times the index was searched since the server's statistics were last reset."},
		},
		Page: c.Offering("Indexes", c.propose, c.run), Run: c.run,
		Follows: func(changed screen.Inputs) bool { return changed != screen.Query }, // a new dataset brings its own queries
	}
}

func (c *catalog) propose() screen.Proposal {
	const about = "Lists every index with its size and scans, and flags those that are unused, redundant, invalid or missing on some partitions."
	if c.Session().Meets(screen.Private) && len(c.Session().Workload().Queries) > 0 {
		return screen.Proposal{About: about + " Each of the dataset's queries runs once, to show which indexes it uses."}
	}
	return screen.Proposal{About: about + " It runs no query of yours."}
}

func (c *catalog) run() {
	on := c.Session().Lab
	c.Measure("Indexes", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		result, err := on.Indexes(ctx, r, c.queries, progress)
		if err != nil {
			return screen.Result{}, err
		}
		c.Session().Mask(result)
		runAt := func(block, row int) *engine.Run {
			query, _, used := result.Witness(block, row)
			if !used {
				c.Say("None of the queries uses this index, so there is no plan to open.")
				return nil
			}
			return c.Session().Masked(result.Runs[query])
		}
		sheet := screen.NewRunSheet(c, result.Document(), runAt, key.Rerun.For("refresh"))
		sheet.Open = func(block, row int) {
			run := runAt(block, row)
			if run != nil {
				_, scan, _ := result.Witness(block, row)
				c.Send(screen.ShowPlan{Run: run, Node: run.Plan.Nodes[scan.ID]})
			}
		}
		return screen.Result{Body: sheet}, nil
	})
}
