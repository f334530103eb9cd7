package lab

import (
	"context"
	"errors"

	"example.com/hotleaf/queries/internal/cure"
	"example.com/hotleaf/queries/internal/twin"
)

type (
	// A TwinMaker keeps twins of the user's tables on the private server.
	TwinMaker = twin.Maker
	// A TwinCopy is a TwinMaker's twin of one database.
	TwinCopy = twin.Copy
	// A TwinOrder says what a twin must have.
	TwinOrder = twin.Order
	// A TwinSource is a read-only transaction on the user's database.
	TwinSource = twin.Source
	// A TwinTable is one that a twin needs.
	TwinTable = twin.Table
	// A TwinSurvey lists the tables that a twin needs, and which of them it has.
	TwinSurvey = twin.Survey
)

// UseTwins lets a lab on the user's database measure on a twin or a clone, for the requests that ask for one. Call it before any other method.
func (l *Lab) UseTwins(maker TwinMaker) {
	l.twins = twin.Yard{Engine: l.engine, Maker: maker}
	l.bench.Twin = func(ctx context.Context, r Request, sources []*Run, progress Reporter) (cure.Workshop, error) {
		return l.twins.Open(ctx, r.WithFileSettings(), sources, progress)
	}
}

// CanTwin reports whether UseTwins was called.
func (l *Lab) CanTwin() bool { return l.twins.Maker != nil }

// SurveyTwin says what a twin for the request's query would copy. It plans the query, and copies nothing.
// If the query has been run, give that run, since its cures may read further tables.
func (l *Lab) SurveyTwin(ctx context.Context, r Request, earlier *Run, progress Reporter) (TwinSurvey, error) {
	if !l.CanTwin() {
		return TwinSurvey{}, errors.New("a twin is a copy of your own tables, and needs --dsn")
	}
	r.NoAnalyze = true
	run, err := l.engine.Run(ctx, r, progress)
	if err != nil {
		return TwinSurvey{}, err
	}
	runs := []*Run{run}
	if earlier != nil && earlier.SQL == run.SQL {
		runs = append(runs, earlier)
	}
	return l.twins.Survey(ctx, r.WithFileSettings(), runs, progress)
}
