package lab

import (
	"context"
	"errors"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/trial"
)

// UseTwins lets a lab on the user's database measure on a twin or a clone, for the requests that ask for one. Call it before any other method.
func (l *Lab) UseTwins(server *private.Server) { l.trials.Twins = server }

// CanTwin reports whether UseTwins was called.
func (l *Lab) CanTwin() bool { return l.trials.Twins != nil }

// SurveyTwin says what a twin for the request's query would copy. It plans the query, and copies nothing.
// If the query has been run, give that run, since its fixes may read further tables.
func (l *Lab) SurveyTwin(ctx context.Context, r request.Request, earlier *engine.Run, progress engine.Reporter) (trial.Survey, error) {
	if !l.CanTwin() {
		return trial.Survey{}, errors.New("a twin is a copy of your own tables, and needs --dsn")
	}
	r.NoAnalyze = true
	run, err := l.engine.Run(ctx, r, progress)
	if err != nil {
		return trial.Survey{}, err
	}
	runs := []*engine.Run{run}
	if earlier != nil && earlier.SQL == run.SQL {
		runs = append(runs, earlier)
	}
	return l.trials.Survey(ctx, r, runs, progress)
}
