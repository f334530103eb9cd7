package lab

import (
	"context"
	"errors"

	"example.com/hotleaf/plan/report"
)

// A Survey is what connecting found. No query of the user's has run.
type Survey struct {
	Where   string
	Gateway bool // the study's tables are there
}

// Survey connects, and looks for the study's tables.
func (l *Lab) Survey(ctx context.Context, r Request, progress Reporter) (Survey, error) {
	return onSite(ctx, l, r, progress, func(s *site) (Survey, error) {
		_, err := s.gateway(ctx, r)
		if errors.Is(err, ErrNoGateway) {
			return Survey{Where: s.where}, nil
		}
		return Survey{Where: s.where, Gateway: true}, err
	})
}

// Document says where the connection leads.
func (s Survey) Document() report.Document {
	tables := "The study's tables are not here, so its variants cannot run. Your own SQL can."
	if s.Gateway {
		tables = "The study's tables are here, so its variants can run as well as your own SQL."
	}
	return report.Document{{Lines: []string{"Connected to " + s.Where + ". Nothing has been run.", tables}}}
}

// JSON writes the same.
func (s Survey) JSON(o report.Object) {
	o.Text("where", s.Where)
	o.Bool("gateway_tables", s.Gateway)
}
