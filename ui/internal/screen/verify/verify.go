// Package verify is the screen that checks the variants' rows.
package verify

import (
	"context"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/change"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

type verifier struct {
	screen.Measured
	queries []queries.Query // nil for all the variants
}

// New makes the screen, which verifies these queries.
func New(host screen.Host, all []queries.Query) screen.Spec {
	v := &verifier{Measured: screen.Measured{Host: host, Depends: screen.AllInputs &^ (screen.Query | screen.Generic)}, queries: all}
	return screen.Spec{
		Title: "Verify", Page: v.Page, Run: v.run, Follows: v.Follows,
		Commands: []screen.Command{{Key: "V", Help: "Verify that the variants return the right rows", Needs: screen.Study, Do: v.Visit(v.run)}},
		Local:    []screen.Command{change.Cursors(host, screen.Study), change.Topics(host, screen.Study)},
		Terms: []screen.Term{
			screen.Lost,
			{Name: "deferred", Meaning: "Rows that are not on this page, but that a later page can still return. This is not an error."},
			{Name: "already seen", Meaning: "Rows at or before their own topic's cursor."},
			{Name: "duplicates", Meaning: "Rows that are on the page more than once."},
			{Name: "short page", Meaning: "The page has fewer rows than the limit, although more rows remain."},
		},
	}
}

func (v *verifier) run() {
	on, all := v.Session().Lab, v.queries
	if all == nil {
		all = study.Variants()
	}
	v.Await()
	v.Measure("Verify", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		result, err := on.Study.Verify(ctx, r, all, progress)
		if err != nil {
			return screen.Result{}, err
		}
		return screen.Result{Body: screen.NewSheet(v, result.Document(), key.Cursors.For("cursors"), key.Topics.For("subscription"))}, nil
	})
}
