package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNoPageModules is returned by WithPageModules on a server that lacks them.
var ErrNoPageModules = errors.New("this PostgreSQL lacks the contrib modules pageinspect and pg_visibility. To see index pages, install PostgreSQL's contrib package")

const (
	availableSQL = "SELECT name::text FROM pg_available_extensions WHERE name IN ('pageinspect', 'pg_visibility')"
	// A seed may have installed one already, in a schema of its own.
	installSQL = `CREATE SCHEMA hotleaf_pages;
CREATE EXTENSION IF NOT EXISTS pageinspect SCHEMA hotleaf_pages; CREATE EXTENSION IF NOT EXISTS pg_visibility SCHEMA hotleaf_pages;
SELECT set_config('search_path', 'pg_catalog, ' || string_agg(extnamespace::regnamespace::text, ', '), true)
FROM pg_extension WHERE extname IN ('pageinspect', 'pg_visibility');
SET TRANSACTION READ ONLY`
)

// WithPageModules runs work while pageinspect and pg_visibility are installed, which the rollback undoes.
// It is for a superuser's connection to the private server.
func (c *Conn) WithPageModules(ctx context.Context, work func(*Tx) error) error {
	policy := Policy{AllowWrites: true, Timeout: 5 * time.Minute, Settings: map[string]string{"search_path": "pg_catalog", "jit": "off"}}
	return c.Do(ctx, policy, func(tx *Tx) error {
		available, err := Select(ctx, tx, pgx.RowTo[string], availableSQL)
		if err != nil {
			return err
		}
		if len(available) < 2 {
			return ErrNoPageModules
		}
		// Another hotleaf that is drawing holds the same names until its rollback.
		if err := tx.script(ctx, "SET LOCAL lock_timeout = 0; "+installSQL); err != nil {
			return err
		}
		return work(tx)
	})
}
