package db

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrNoAutoExplain is returned by ExplainNested on a server that lacks the module, or does not let this role use it.
var ErrNoAutoExplain = errors.New("auto_explain cannot be used")

// autoExplainSQL lasts for the transaction. The level is INFO, which always reaches the client and stays out of the server's log.
const autoExplainSQL = `DO $$
DECLARE caller text := pg_catalog.current_setting('role');
BEGIN
	PERFORM pg_catalog.set_config('role', 'none', true);
	IF NOT EXISTS (SELECT FROM pg_catalog.pg_settings WHERE name = 'auto_explain.log_level') THEN LOAD 'auto_explain'; END IF;
	SET LOCAL auto_explain.log_nested_statements = on;
	SET LOCAL auto_explain.log_analyze = on;
	SET LOCAL auto_explain.log_buffers = on;
	SET LOCAL auto_explain.log_verbose = on;
	SET LOCAL auto_explain.log_settings = on;
	SET LOCAL auto_explain.log_timing = %t;
	SET LOCAL auto_explain.log_format = json;
	SET LOCAL auto_explain.log_level = info;
	SET LOCAL auto_explain.log_min_duration = %d;
	SET LOCAL pg_stat_statements.track = '%s';
	PERFORM pg_catalog.set_config('role', caller, true);
END $$`

// A Listener takes auto_explain's messages.
type Listener struct {
	LeastMS int  // statements that are quicker send none
	Track   bool // pg_stat_statements counts every nested statement meanwhile
	// Take is given each message with its CONTEXT. If it returns false, the query is cancelled.
	Take func(message, context string) (more bool)
}

// ExplainNested runs a query, and its deferred triggers, with auto_explain on. It reports whether the listener stopped it.
// It is for the private server alone, since no other lets hotleaf load a module.
func (tx *Tx) ExplainNested(ctx context.Context, call Call, detail Detail, l Listener) (stopped bool, err error) {
	if err := tx.guard(ctx, call.Query, true); err != nil {
		return false, err
	}
	track := "none"
	if l.Track {
		track = "all"
	}
	err = tx.exec(ctx, fmt.Sprintf(autoExplainSQL, !detail.NoTiming, l.LeastMS, track))
	if _, refused := errors.AsType[*serverError](err); refused {
		return false, ErrNoAutoExplain
	}
	if err == nil && l.Track && tx.conn.major() < 14 {
		// There, pg_stat_statements never counts a statement that a function prepared while tracking was off.
		err = tx.exec(ctx, "DISCARD PLANS")
	}
	if err != nil {
		return false, err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	tx.conn.onNotice = func(n *pgconn.Notice) {
		if n.File == "auto_explain.c" && !stopped && !l.Take(n.Message, n.Where) {
			stopped = true
			stop()
		}
	}
	defer func() { tx.conn.onNotice = nil }()
	_, err = tx.Explain(running, call, detail)
	if err == nil && tx.policy.AllowWrites {
		_, err = tx.FireDeferred(running)
	}
	if stopped {
		return true, ctx.Err()
	}
	return false, err
}
