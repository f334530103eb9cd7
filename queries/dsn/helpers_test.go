package dsn_test

import (
	"context"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/queries/db"
)

func connect(t *testing.T, config *pgx.ConnConfig) *db.Conn {
	conn := db.New(config)
	t.Cleanup(conn.Close)
	return conn
}

func ask(ctx context.Context, conn *db.Conn, sql string) (answer string, err error) {
	err = conn.Do(ctx, db.Policy{}, func(tx *db.Tx) error {
		rows, err := db.Select(ctx, tx, pgx.RowTo[string], sql)
		answer = strings.Join(rows, "|")
		return err
	})
	return answer, err
}
