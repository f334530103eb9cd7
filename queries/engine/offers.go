package engine

import (
	"context"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samples"
)

// An Offer is values that would suit a parameter. They are real data, from the planner's statistics.
type Offer struct {
	Column string // with its table, or "LIMIT" or "OFFSET"
	Values []Offered
}

// An Offered value has a few words on how many rows it would find.
type Offered struct{ Text, About string }

// Uses finds the column that each parameter is tested against, with values for it.
func (s *Site) Uses(ctx context.Context, r request.Request) []samples.Use {
	generic := s.GenericPlan(ctx, r)
	if generic == nil {
		return nil
	}
	uses, _ := db.Get(ctx, s.Conn, s.LookUpPolicy(r), func(tx *db.Tx) ([]samples.Use, error) { return samples.In(ctx, tx, generic) })
	return uses
}

// GenericPlan returns the plan that shows where a query uses its parameters.
// It returns nil for a query that cannot be planned, whose fault is met again when it is run.
func (s *Site) GenericPlan(ctx context.Context, r request.Request) *plan.Plan {
	r.Generic, r.NoAnalyze, r.Params = true, true, nil
	// Pruning could leave no partition whose conditions name the column.
	j := s.Unbound(r.Under(map[string]string{"enable_partition_pruning": "off"}))
	j.Call.Values = nil
	plans, err := j.Explain(ctx)
	if err != nil {
		return nil
	}
	return plans[0]
}

// offers returns nothing for a parameter that it cannot place, since the user can always type a value.
func (s *Site) offers(ctx context.Context, r request.Request) map[string]Offer {
	uses := s.Uses(ctx, r)
	offers := map[string]Offer{}
	limits, offsets := sqltree.PagingParams(r.Query.Main.SQL)
	for i, name := range r.Query.Main.Params {
		at := slices.IndexFunc(uses, func(use samples.Use) bool { return use.Param == i+1 && use.Values != nil })
		switch {
		case at >= 0:
			offers[name] = offerOf(uses, at)
		case slices.Contains(limits, i+1):
			offers[name] = Offer{"LIMIT", []Offered{{"50", "a page"}}}
		case slices.Contains(offsets, i+1):
			offers[name] = Offer{"OFFSET", []Offered{{"0", "the first page"}}}
		}
	}
	return offers
}

func offerOf(uses []samples.Use, i int) Offer {
	offer := Offer{Column: uses[i].Table + "." + uses[i].Column}
	for _, v := range samples.Offer(uses, i) {
		about := v.Kind
		if v.Share > 0 {
			about += ", " + units.Percent(v.Share) + " of the rows"
		}
		offer.Values = append(offer.Values, Offered{v.Text, about})
	}
	return offer
}

// Offers returns values for those of the query's parameters whose columns have statistics. The query is not run.
func (e *Engine) Offers(ctx context.Context, r request.Request) map[string]Offer {
	offers, _ := OnSite(ctx, e, r, Silent, func(s *Site) (map[string]Offer, error) {
		return s.offers(ctx, r), nil
	}) // whatever runs the query will tell of a failure to connect
	return offers
}
