package db

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/hotleaf/queries"
)

const (
	// DefaultTimeout applies when a Policy has none.
	DefaultTimeout = 30 * time.Second
	// lockTimeout is short because whoever queues behind a waiting query waits too.
	lockTimeout = 2 * time.Second
	// longestTimeout is the most that the server takes.
	longestTimeout = (1<<31 - 1) * time.Millisecond
)

// A Call is a query with the values of its parameters. A parameter without a value is NULL.
type Call struct {
	Query  queries.Query
	Values map[string]string // in PostgreSQL's text form
}

func (c Call) args(params []string) [][]byte {
	args := make([][]byte, len(params))
	for i, name := range params {
		if value, ok := c.Values[name]; ok {
			args[i] = append([]byte{}, value...)
		}
	}
	return args
}

// A Tx is an open transaction. It has no way to commit.
type Tx struct {
	conn   *Conn
	policy Policy
	vetted map[vetting]bool
	outer  *Tx // the rehearsal that this is a savepoint of, if any

	touched      string   // the session's counters when a Counted transaction began
	functions    []string // the OIDs of the user's functions that the guard has found
	cautions     []string
	mayHoldLocks bool // a function may have taken an advisory lock, which outlives a rollback
}

// Do runs work in a transaction, and rolls it back whatever happens.
func (c *Conn) Do(ctx context.Context, policy Policy, work func(*Tx) error) error {
	policy.Timeout = cmp.Or(policy.Timeout, DefaultTimeout)
	if err := policy.Check(); err != nil {
		return err
	}
	tx := &Tx{conn: c, policy: policy, vetted: map[vetting]bool{}, outer: c.rehearsal}
	defer tx.rollBack()
	err := tx.begin(ctx)
	if errors.Is(err, ErrLost) {
		// The server or a firewall ended an idle connection. Nothing has run, so trying again is safe.
		c.Close()
		err = tx.begin(ctx)
	}
	if err != nil {
		return err
	}
	if err := tx.prepare(ctx); err != nil {
		return err
	}
	return work(tx)
}

// Get is Conn.Do for work that has a result.
func Get[T any](ctx context.Context, c *Conn, policy Policy, work func(*Tx) (T, error)) (result T, err error) {
	err = c.Do(ctx, policy, func(tx *Tx) (err error) {
		result, err = work(tx)
		return err
	})
	return result, err
}

func (tx *Tx) hasSetup() bool {
	return slices.ContainsFunc(tx.policy.Prepare, func(call Call) bool { return len(call.Query.Setup()) > 0 })
}

func (tx *Tx) prepare(ctx context.Context) error {
	if !tx.hasSetup() {
		return nil
	}
	for _, call := range tx.policy.Prepare {
		for _, statement := range call.Query.Setup() {
			if err := tx.exec(ctx, statement.SQL, call.args(statement.Params)...); err != nil {
				return unavailable(call.Query.Name, err)
			}
		}
	}
	return tx.exec(ctx, "SET TRANSACTION READ ONLY")
}

// Attempt runs work so that, if it fails, the transaction and its snapshot go on.
func (tx *Tx) Attempt(ctx context.Context, work func() error) error {
	if err := tx.exec(ctx, "SAVEPOINT attempt"); err != nil {
		return err
	}
	err := work()
	if tx.conn.pg.IsClosed() {
		return err
	}
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
	defer cancel()
	return cmp.Or(err, tx.script(cleanup, "ROLLBACK TO attempt; RELEASE attempt"))
}

// Patiently runs hotleaf's own queries under at least the default timeout, since a short one is meant for the user's.
func (tx *Tx) Patiently(ctx context.Context, work func() error) error {
	own := tx.policy.Timeout
	defer func() { tx.policy.Timeout = own }()
	tx.policy.Timeout = max(own, DefaultTimeout)
	// Rolling the attempt back restores the setting.
	return tx.Attempt(ctx, func() error {
		if err := tx.exec(ctx, "SET LOCAL statement_timeout = "+milliseconds(tx.policy.Timeout)); err != nil {
			return err
		}
		return work()
	})
}

func (tx *Tx) rollBack() {
	c := tx.conn
	if c.pg == nil || c.pg.IsClosed() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), cleanupTime)
	defer cancel()
	sql := "ROLLBACK"
	if tx.outer != nil {
		sql = "ROLLBACK TO nested; RELEASE nested"
	}
	if tx.mayHoldLocks {
		// In one message, so that a pooler cannot hand the session on in between.
		sql += "; SELECT pg_catalog.pg_advisory_unlock_all()"
	}
	if err := c.pg.Exec(ctx, sql).Close(); err != nil {
		c.Close() // which rolls back too
	}
}
