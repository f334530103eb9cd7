package e2e

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
)

// AddHypoPG creates the extension in a database, and reports whether the server has it.
// .ci/run installs it for PostgreSQL 15 alone, so on that version a missing one fails the test.
func AddHypoPG(t *testing.T, config *pgx.ConnConfig) bool {
	t.Helper()
	const expectedSQL = `SELECT (current_setting('server_version_num')::int / 10000 = 15
		OR EXISTS (SELECT FROM pg_available_extensions WHERE name = 'hypopg'))::text`
	if Observe(t, config)(expectedSQL) != "true" {
		return false
	}
	pgtest.Exec(t, config, "CREATE EXTENSION hypopg")
	return true
}
