package lab

import (
	"context"
	"maps"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/workload"
)

// Run warms the query up, explains it, and reads the catalog behind its plan. A timeout is an UnfinishedError.
func (l *Lab) Run(ctx context.Context, r request.Request, progress engine.Reporter) (*engine.Run, error) {
	return l.engine.Run(ctx, r, progress)
}

// Offers returns values for those of the query's parameters whose columns have statistics. The query is not run.
func (l *Lab) Offers(ctx context.Context, r request.Request) map[string]engine.Offer {
	offers, _ := engine.OnSite(ctx, l.engine, r, engine.Silent, func(s *engine.Site) (map[string]engine.Offer, error) {
		return s.Offers(ctx, r), nil
	}) // whatever runs the query will tell of a failure to connect
	return offers
}

// ConsultLog is Consult for a log, whose plans it changes.
func (l *Lab) ConsultLog(ctx context.Context, r request.Request, log *archive.Log, progress engine.Reporter) error {
	return archive.Consult(ctx, l.engine, r, log, progress)
}

// WithQuery returns the request for a query. A parameter that has no value of its own takes the one in the query's comments.
func WithQuery(r request.Request, q queries.Query) request.Request {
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
