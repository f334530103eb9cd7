package samerows

import (
	"context"
	"fmt"

	"example.com/hotleaf/queries/db"
)

// Fingerprint stands for a query's rows in any order, so that two servers can be compared. It is "" where that would show nothing:
// for a write, a volatile query, or one that fails. Only a lost connection or an interruption is an error.
func Fingerprint(ctx context.Context, conn *db.Conn, policy db.Policy, call db.Call) (fingerprint string, err error) {
	err = conn.Do(ctx, policy, func(tx *db.Tx) error {
		c := &checker{tx: tx, first: call}
		obstacle, err := c.obstacle(ctx, call)
		if err != nil || obstacle != "" {
			return err
		}
		d, err := c.digestOf(ctx, call)
		fingerprint = fmt.Sprint(d.rows, " ", d.bag)
		return err
	})
	if isFatal(ctx, err) {
		return "", err
	}
	if err != nil {
		return "", nil
	}
	return fingerprint, nil
}
