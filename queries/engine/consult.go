package engine

import (
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/request"
)

// A Consultant reads plans that came from a file against a database's catalog.
type Consultant struct {
	Catalog catalog.Catalog
	where   string
}

// Consultant looks up the tables of the plans in the request's database.
func (e *Engine) Consultant(ctx context.Context, r request.Request, plans []*plan.Plan, progress Reporter) (*Consultant, error) {
	return OnSite(ctx, e, r, progress, func(s *Site) (*Consultant, error) {
		known, err := s.catalog(ctx, r, plans, false)
		if err != nil {
			return nil, err
		}
		return &Consultant{known, s.Origin.String()}, nil
	})
}

// Read returns a copy of the run, analysed with the catalog.
func (c *Consultant) Read(run *Run) *Run {
	read := *run
	read.Facts, read.Analysis = c.Catalog, analysis.OfQuery(run.Plan, c.Catalog, run.SQL)
	read.Notices = append(slices.Clone(run.Notices), catalogNotice(read.Analysis, c.where))
	return &read
}

// catalogNotice says whose catalog was read, and which of the plan's tables it lacks.
func catalogNotice(a *analysis.Analysis, where string) string {
	var unknown []string
	seen := map[catalog.Name]bool{}
	for _, n := range a.Plan.Nodes {
		name := catalog.NameOf(n)
		readsLocalTable := n.IsScan() && !n.Remote
		if readsLocalTable && a.Catalog[name] == nil && !seen[name] {
			seen[name] = true
			unknown = append(unknown, n.Relation)
		}
	}
	notice := "Checked against the current catalog of " + where + ". Nothing was run."
	if len(unknown) > 0 {
		notice += " The catalog does not have " + units.List(unknown, 3) + ", or the name is ambiguous: it is in several schemas, and none of them is on the search path."
	}
	return notice
}
