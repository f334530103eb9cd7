package lab

import (
	"context"
	"maps"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/internal/archive"
	"example.com/hotleaf/queries/internal/engine"
	"example.com/hotleaf/queries/internal/origin"
	"example.com/hotleaf/queries/internal/request"
	"example.com/hotleaf/queries/internal/workload"
)

type (
	// A Request is everything that decides one run.
	Request = request.Request
	// Data names a dataset under one index set.
	Data = request.Data
	// A Run is one plan with where it came from: a server, or a file.
	Run = engine.Run
	// An Origin is the database or file that a result came from.
	Origin = origin.Origin
	// Progress is how far a long operation has come.
	Progress = engine.Progress
	// A Reporter is told of progress, from any goroutine but by one at a time.
	Reporter = engine.Reporter
	// A Param is a parameter with the type that the server infers for it.
	Param = engine.Param
	// An Offer is values that would suit a parameter. They are real data, from the planner's statistics.
	Offer = engine.Offer
	// Offered is one of an Offer's values.
	Offered = engine.Offered
	// A MissingParamsError lists the parameters that need a value before a query can run.
	MissingParamsError = engine.MissingParamsError
	// An UnfinishedError is a query that timed out, with the plan that the planner expected of it.
	UnfinishedError = engine.UnfinishedError
)

// UsualRequest returns the defaults on the private database, without data or a query.
func UsualRequest() Request { return request.Usual() }

// Run warms the query up, explains it, and reads the catalog behind its plan. A timeout is an UnfinishedError.
func (l *Lab) Run(ctx context.Context, r Request, progress Reporter) (*Run, error) {
	return l.engine.Run(ctx, r, progress)
}

// Offers returns values for those of the query's parameters whose columns have statistics. The query is not run.
func (l *Lab) Offers(ctx context.Context, r Request) map[string]Offer {
	offers, _ := engine.OnSite(ctx, l.engine, r, engine.Silent, func(s *engine.Site) (map[string]Offer, error) {
		return s.Offers(ctx, r), nil
	}) // whatever runs the query will tell of a failure to connect
	return offers
}

// Consult reads plans that came from a file against the catalog of the request's database. It runs none of them.
func (l *Lab) Consult(ctx context.Context, r Request, runs Runs, progress Reporter) (Runs, error) {
	return l.engine.Consult(ctx, r, runs, progress)
}

// ConsultLog is Consult for a log, whose plans it changes.
func (l *Lab) ConsultLog(ctx context.Context, r Request, log *Log, progress Reporter) error {
	return archive.Consult(ctx, l.engine, r, log, progress)
}

// FromPlan wraps a plan that was read from a file.
func FromPlan(where string, p *plan.Plan) *Run { return engine.FromPlan(where, p) }

// Diff aligns two runs.
func Diff(before, after *Run) report.Diff { return engine.Diff(before, after) }

// WithQuery returns the request for a query. A parameter that has no value of its own takes the one in the query's comments.
func WithQuery(r Request, q queries.Query) Request {
	outdated := workload.CommentedValues(r.Query)
	own := maps.Clone(r.Params)
	maps.DeleteFunc(own, func(name, value string) bool {
		was, commented := outdated[name]
		return commented && value == was
	})
	r.Query, r.Params = q, own
	commented := workload.CommentedValues(q)
	if len(commented) == 0 {
		return r
	}
	return r.With(commented).With(own)
}
