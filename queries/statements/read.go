// Package statements reads pg_stat_statements, ranks what it has counted, and makes its texts fit to be planned.
package statements

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/queries/db"
)

// Statistics is what pg_stat_statements has counted in this database.
type Statistics struct {
	entries  []entry
	outdated string // says why nested statements are counted twice

	slower        map[string]*Slowdown // by snapshotKey
	snapshotFault error
}

// An entry is a row of pg_stat_statements. One that is hidden has no ID and no text.
type entry struct {
	Role           int64
	Nested, Hidden bool
	Statement
}

// errNoStatistics means that pg_stat_statements is not set up. It says how to add it.
var errNoStatistics = errors.New("this database does not have pg_stat_statements. To add it, put pg_stat_statements in " +
	"shared_preload_libraries, restart the server, and run CREATE EXTENSION pg_stat_statements in this database")

// extensionSQL goes by the view's columns, since they are what an update changes. The server quotes the schema's name.
const extensionSQL = `SELECT e.extnamespace::pg_catalog.regnamespace::pg_catalog.text, e.extversion,
	ARRAY(SELECT attname::pg_catalog.text FROM pg_catalog.pg_attribute AS a JOIN pg_catalog.pg_class AS c ON c.oid = a.attrelid
	      WHERE c.relname = 'pg_stat_statements' AND c.relnamespace = e.extnamespace),
	pg_catalog.current_setting('server_version_num')::int >= 140000,
	coalesce(pg_catalog.current_setting('pg_stat_statements.track', true) = 'all', false)
FROM pg_catalog.pg_extension AS e WHERE extname = 'pg_stat_statements'`

type extension struct {
	Schema, Version string
	Columns         []string
	KnowsNesting    bool // the server does, whether or not the extension shows it
	TracksNested    bool
}

func (e extension) column(name, otherwise string) string {
	if slices.Contains(e.Columns, name) {
		return name
	}
	return otherwise
}

// Read reads all of this database's statements.
func Read(ctx context.Context, tx *db.Tx) (s Statistics, err error) {
	found, err := db.Select(ctx, tx, pgx.RowToStructByPos[extension], extensionSQL)
	if err != nil || len(found) == 0 {
		return s, cmp.Or(err, errNoStatistics)
	}
	e := found[0]
	toplevel := e.column("toplevel", "true")
	if toplevel == "true" && e.KnowsNesting {
		s.outdated = "pg_stat_statements is at version " + e.Version + ", which cannot distinguish nested statements from the others, so they are counted twice. " +
			"To update it, run ALTER EXTENSION pg_stat_statements UPDATE in this database."
	}
	if !e.KnowsNesting && e.TracksNested {
		s.outdated = "Before PostgreSQL 14, pg_stat_statements cannot distinguish statements inside functions from the others. With track = all, their time is counted twice."
	}
	s.entries, err = db.Select(ctx, tx, pgx.RowToStructByPos[entry], fmt.Sprintf(`
		SELECT userid::bigint, NOT %s, queryid IS NULL, coalesce(queryid, 0), coalesce(query, ''), calls, rows, %s,
		       shared_blks_hit + shared_blks_read, shared_blks_read, 0::float8
		FROM %s.pg_stat_statements WHERE dbid = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())`,
		toplevel, e.column("total_exec_time", "total_time"), e.Schema))
	if server, ok := errors.AsType[*pgconn.PgError](err); ok && server.Code == pgerrcode.ObjectNotInPrerequisiteState { // the library is not loaded
		return s, errNoStatistics
	}
	return s, err
}

// Since returns what has been counted since an earlier reading.
func (s Statistics) Since(earlier Statistics) Statistics {
	type key struct {
		role, id int64
		nested   bool
	}
	before, after := map[key]Statement{}, map[key]entry{}
	for _, e := range earlier.entries {
		k := key{e.Role, e.ID, e.Nested}
		before[k] = before[k].plus(e.Statement, 1)
	}
	for _, e := range s.entries {
		k := key{e.Role, e.ID, e.Nested}
		e.Statement = e.plus(after[k].Statement, 1)
		after[k] = e
	}
	window := Statistics{outdated: s.outdated, slower: earlier.slower, snapshotFault: earlier.snapshotFault}
	for k, e := range after {
		// An entry with fewer calls was reset or evicted in between, so all that it has is new.
		if e.Calls >= before[k].Calls {
			e.Statement = e.plus(before[k], -1)
		}
		if e.Calls > 0 {
			window.entries = append(window.entries, e)
		}
	}
	return window
}

// plus adds another's counts, or with a sign of -1 takes them away.
func (s Statement) plus(other Statement, sign int64) Statement {
	s.Calls += sign * other.Calls
	s.Rows += sign * other.Rows
	s.TotalMS = max(0, s.TotalMS+float64(sign)*other.TotalMS)
	s.Blocks += sign * other.Blocks
	s.ReadBlocks += sign * other.ReadBlocks
	return s
}

// Text returns the statement that has an ID, or "".
func (s Statistics) Text(id int64) string {
	for _, e := range s.entries {
		if e.ID == id && !e.Hidden && !IsOwn(e.SQL) {
			return e.SQL
		}
	}
	return ""
}
