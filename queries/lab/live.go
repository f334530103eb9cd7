package lab

import (
	"context"
	"fmt"
	"slices"

	"example.com/hotleaf/queries/activity"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

// Activity says what runs now, and who blocks whom.
func (l *Lab) Activity(ctx context.Context, r request.Request, progress engine.Reporter) (*activity.Activity, error) {
	now, err := lookUp(ctx, l, r, progress, func(tx *db.Tx) (*activity.Activity, error) { return activity.Read(ctx, tx) })
	if err != nil {
		return nil, err
	}
	now.Where = l.Origin(r.Data).String()
	return now, nil
}

// Estimate plans the statement of a session, and does not run it.
func (l *Lab) Estimate(ctx context.Context, r request.Request, session *activity.Session, progress engine.Reporter) (*engine.Run, error) {
	var notices []string
	sql, err := lookUp(ctx, l, r, progress, func(tx *db.Tx) (sql string, err error) {
		sql, notices, err = activity.Statement(ctx, tx, session)
		return sql, err
	})
	if err != nil {
		return nil, err
	}
	r.Query, err = l.Revive(ctx, r, fmt.Sprint("session ", session.PID), sql, false, progress)
	if err != nil {
		return nil, err
	}
	// The server does not show the values that a session has bound.
	r.NoAnalyze, r.Generic, r.Params = true, len(r.Query.Params()) > 0, nil
	run, err := l.Run(ctx, r, progress)
	if err != nil {
		return nil, err
	}
	run.Notices = slices.Concat(run.Notices, notices)
	return run, nil
}
