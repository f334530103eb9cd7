package samerows

import (
	"context"
	"fmt"

	"example.com/hotleaf/queries/db"
)

// Fingerprint stands for a query's rows in any order, so that two servers can be compared. It is "" where that would show nothing:
// for a write, a volatile query, or one that fails. Only a lost connection or an interruption is an error.
func Fingerprint(ctx context.Context, conn *db.Conn, policy db.Policy, call db.Call) (string, error) {
	fingerprint, err := db.Get(ctx, conn, policy, func(tx *db.Tx) (string, error) {
		c := &checker{tx: tx, first: call}
		obstacle, err := c.obstacle(ctx, call)
		if err != nil || obstacle != "" {
			return "", err
		}
		d, err := c.digestOf(ctx, call)
		if err != nil {
			return "", err
		}
		return fmt.Sprint(d.rows, " ", d.bag), nil
	})
	if db.IsFatal(ctx, err) {
		return "", err
	}
	return fingerprint, nil
}
