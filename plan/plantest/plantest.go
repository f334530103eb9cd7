// Package plantest gives tests plans: from a live server, recorded, or made up at random.
package plantest

import (
	"context"
	"embed"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/parse"
)

// A Failer is a *testing.T or a *rapid.T.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// A Session is one connection that explains statements and keeps none of their changes.
type Session struct{ conn *pgx.Conn }

// Connect opens a session that lasts for the test, such as on a pgtest.Empty database.
func Connect(t testing.TB, config *pgx.ConnConfig) *Session {
	t.Helper()
	conn, err := pgx.ConnectConfig(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return &Session{conn}
}

// Output returns what EXPLAIN (options) prints, in any format. The setup statements,
// such as SET LOCAL, run first in the same transaction, which is rolled back.
func (s *Session) Output(t Failer, options, sql string, setup ...string) string {
	t.Helper()
	ctx := context.Background()
	tx, err := s.conn.Begin(ctx)
	if err != nil {
		t.Fatalf("BEGIN: %v", err)
	}
	defer func() { _ = tx.Rollback(ctx) }()
	for _, statement := range setup {
		if _, err := tx.Exec(ctx, statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
	results, err := s.conn.PgConn().Exec(ctx, "EXPLAIN ("+options+") "+sql).ReadAll()
	if err != nil {
		t.Fatalf("%s: %v", sql, err)
	}
	var out strings.Builder
	for _, row := range results[0].Rows {
		out.Write(row[0])
		out.WriteByte('\n')
	}
	return out.String()
}

// Explain parses what Output returns.
func (s *Session) Explain(t Failer, options, sql string, setup ...string) *plan.Plan {
	t.Helper()
	return Parse(t, s.Output(t, options, sql, setup...))
}

// Parse reads text that holds exactly one plan.
func Parse(t Failer, text string) *plan.Plan {
	t.Helper()
	plans, err := parse.Read(strings.NewReader(text), nil)
	if err != nil || len(plans) != 1 {
		t.Fatalf("read %d plans, want 1: %v", len(plans), err)
	}
	return plans[0]
}

//go:embed testdata
var recorded embed.FS

// Recorded parses a file of this package's testdata.
func Recorded(t Failer, name string) *plan.Plan {
	t.Helper()
	data, err := recorded.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return Parse(t, string(data))
}
