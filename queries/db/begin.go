package db

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	setSQL = "SELECT pg_catalog.set_config($1, $2, true)"
	// setCustomSQL sets nothing, and gives no row, if an extension keeps the setting from ordinary users.
	setCustomSQL = setSQL + " WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_settings WHERE pg_catalog.lower(name) = pg_catalog.lower($1) AND context <> 'user')"
)

// begin opens the transaction on the policy's terms, in one round trip.
func (tx *Tx) begin(ctx context.Context) error {
	if tx.outer != nil && tx.conn.pg.IsClosed() {
		return ErrLost // a new connection would lack what the rehearsal built
	}
	if err := tx.conn.Connect(ctx); err != nil {
		return err
	}
	var batch pgconn.Batch
	opening := tx.opening()
	if tx.policy.Counted {
		opening = append(opening, touchedSQL+OwnMark) // before the timeout is set, which is meant for the user's query
	}
	for _, statement := range opening {
		batch.ExecParams(statement, nil, nil, nil, nil)
	}
	var names []string
	set := func(name, value string) {
		sql := setSQL
		if strings.Contains(name, ".") {
			sql = setCustomSQL
		}
		batch.ExecParams(sql, textArgs(name, value), nil, nil, nil)
		names = append(names, name)
	}
	// The role is first, so that the settings take no privilege that it lacks.
	if tx.policy.Role != "" {
		set("role", tx.policy.Role)
	}
	for _, settings := range []map[string]string{tx.conn.settings, tx.policy.Settings} {
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			set(name, settings[name])
		}
	}
	// These come last so that nothing overrides them. The first makes the server read strings as the guard did.
	set("standard_conforming_strings", "on")
	set("statement_timeout", milliseconds(tx.policy.Timeout))
	set("lock_timeout", milliseconds(lockTimeout))
	// A hotleaf that is suspended in mid-transaction must not hold locks, or VACUUM back, for ever.
	set("idle_in_transaction_session_timeout", milliseconds(time.Minute))
	if tx.policy.Counted {
		batch.ExecParams("SAVEPOINT counted", nil, nil, nil, nil) // the counters outlast a failure only in a savepoint
	}
	results, err := tx.execBatch(ctx, tx.policy.Timeout, &batch)
	if err != nil {
		return err
	}
	if tx.policy.Counted {
		results = results[:len(results)-1]
		tx.touched = string(results[len(results)-len(names)-1].Rows[0][0])
	}
	for i, result := range results[len(results)-len(names):] {
		if len(result.Rows) == 0 {
			return &RefusedError{fmt.Sprintf("%q cannot be set. --set accepts an extension's setting only if all users are allowed to change that setting", names[i])}
		}
	}
	return nil
}

func (tx *Tx) opening() []string {
	readOnly := !tx.policy.AllowWrites && !tx.hasSetup()
	if tx.outer != nil && readOnly {
		return []string{"SAVEPOINT nested", "SET TRANSACTION READ ONLY"}
	}
	if tx.outer != nil {
		return []string{"SAVEPOINT nested"}
	}
	begin := "BEGIN"
	if tx.policy.Snapshot {
		begin += " ISOLATION LEVEL REPEATABLE READ"
	}
	if readOnly {
		begin += " READ ONLY"
	}
	return []string{begin}
}

func milliseconds(d time.Duration) string {
	return strconv.FormatInt(max(1, min(d, longestTimeout).Milliseconds()), 10)
}
