package activity

import (
	"context"
	"fmt"
	"slices"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/statements"
)

// Now says what runs now, and who blocks whom.
func Now(ctx context.Context, e *engine.Engine, r request.Request, progress engine.Reporter) (*Activity, error) {
	now, err := engine.LookUp(ctx, e, r, progress, func(tx *db.Tx) (*Activity, error) { return Read(ctx, tx) })
	if err != nil {
		return nil, err
	}
	from, _ := e.Origin(r.Data) // the look-up has just connected
	now.Where = from.String()
	return now, nil
}

// Estimate plans the statement of a session, and does not run it.
func Estimate(ctx context.Context, e *engine.Engine, r request.Request, session *Session, progress engine.Reporter) (*engine.Run, error) {
	var notices []string
	query, err := engine.LookUp(ctx, e, r, progress, func(tx *db.Tx) (none queries.Query, err error) {
		var sql string
		sql, notices, err = Statement(ctx, tx, session)
		if err != nil {
			return none, err
		}
		return statements.Revive(ctx, tx, fmt.Sprint("session ", session.PID), sql, false)
	})
	if err != nil {
		return nil, err
	}
	// The server does not show the values that a session has bound.
	r.Query, r.NoAnalyze, r.Generic, r.Params = query, true, len(query.Params()) > 0, nil
	run, err := e.Run(ctx, r, progress)
	if err != nil {
		return nil, err
	}
	run.Notices = slices.Concat(run.Notices, notices)
	return run, nil
}
