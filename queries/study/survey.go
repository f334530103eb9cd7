package study

import (
	"context"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// A Survey is what connecting found. No query of the user's has run.
type Survey struct {
	Where   string
	Gateway bool // the study's tables are there
}

// Survey connects, and looks for the study's tables.
func (s *Study) Survey(ctx context.Context, r request.Request, progress engine.Reporter) (Survey, error) {
	return engine.OnSite(ctx, s.engine, r, progress, func(site *engine.Site) (Survey, error) {
		found, err := s.hasGateway(ctx, site, r)
		return Survey{Where: site.Origin.String(), Gateway: found}, err
	})
}

// Document says where the connection leads.
func (s Survey) Document() doc.Document {
	next := "Give hotleaf your own SQL to explain."
	if s.Gateway {
		next = "This database has the tables of the built-in example, so you can run its variants as well as your own SQL."
	}
	return doc.Document{{Lines: []string{"Connected to " + s.Where + ". Nothing has been run.", next}}}
}

// JSON writes what Document says.
func (s Survey) JSON(o doc.Object) {
	o.Text("where", s.Where)
	o.Bool("gateway_tables", s.Gateway)
}
