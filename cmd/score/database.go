package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/hotleaf/fixtures/server"
)

const (
	sourceDatabase = "source"
	copyDatabase   = "copy"

	// The role that hotleaf gets can only read.
	createReader = `CREATE ROLE reader LOGIN;
SELECT format('GRANT USAGE ON SCHEMA %1$I TO reader; GRANT SELECT ON ALL TABLES IN SCHEMA %1$I TO reader', nspname)
FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema)' \gexec`
)

// A database is a temporary server that holds one set. It is not hotleaf's private server, because the
// reference figures were measured with PostgreSQL's default planner and memory settings.
type database struct {
	bin string // the folder of PostgreSQL's programs
	dir string // the folder of the data, the log and the socket
}

func startDatabase(ctx context.Context, schemaFile string) (*database, error) {
	schema, err := os.ReadFile(schemaFile)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "hotleaf-score-")
	if err != nil {
		return nil, err
	}
	db := &database{dir: dir}
	if err := db.start(ctx); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if _, err := db.psql("postgres", "CREATE DATABASE "+sourceDatabase); err != nil {
		return nil, errors.Join(err, db.stop())
	}
	for _, script := range []string{string(schema), createReader} {
		if _, err := db.psql(sourceDatabase, script); err != nil {
			return nil, errors.Join(err, db.stop())
		}
	}
	return db, nil
}

func (db *database) start(ctx context.Context) error {
	bin, err := server.Programs(ctx, db.dir)
	if err != nil {
		return err
	}
	// A folder of links to the server may lack psql and pg_ctl.
	postgres, err := filepath.EvalSymlinks(filepath.Join(bin, "postgres"))
	if err != nil {
		return err
	}
	db.bin = filepath.Dir(postgres)
	if err := server.Own(db.dir); err != nil {
		return err
	}
	// Under the C collation any b-tree serves LIKE 'abc%', and one of the cases would not be slow.
	if err := db.control("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--locale=C.UTF-8"); err != nil {
		return err
	}
	settings := fmt.Sprintf("-c listen_addresses= -c fsync=off -c autovacuum=off -c jit=off -c timezone=UTC -p 5432 -k '%s'", db.dir)
	return db.control("pg_ctl", "--wait", "--log", filepath.Join(db.dir, "log"), "--options", settings, "start")
}

func (db *database) stop() error {
	return errors.Join(db.control("pg_ctl", "--mode=immediate", "stop"), os.RemoveAll(db.dir))
}

func (db *database) control(program string, args ...string) error {
	_, err := output(server.Command(db.bin, program, append([]string{"-D", filepath.Join(db.dir, "data")}, args...)...))
	return err
}

func (db *database) dsn(user, name string) string {
	return fmt.Sprintf("host='%s' port=5432 user=%s dbname=%s", db.dir, user, name)
}

// psql runs a script as the superuser, in one session, and returns its rows.
func (db *database) psql(name, script string) (string, error) {
	dsn := db.dsn("postgres", name) + " options='-c statement_timeout=10min'"
	cmd := server.Command(db.bin, "psql", "-XqAt", "-v", "ON_ERROR_STOP=1", dsn)
	cmd.Stdin = strings.NewReader(script)
	return output(cmd)
}

// resetCopy makes copyDatabase the same as the source again, with its statistics and its empty space.
func (db *database) resetCopy() error {
	_, err := db.psql("postgres", fmt.Sprintf("DROP DATABASE IF EXISTS %[1]s; CREATE DATABASE %[1]s TEMPLATE %[2]s STRATEGY file_copy", copyDatabase, sourceDatabase))
	return err
}

// buffers runs setup and then the query twice, in one session. It returns the shared and temporary buffers of the second run.
func (db *database) buffers(name, setup, query string) (int, error) {
	const separator = "===="
	explain := "EXPLAIN (ANALYZE, BUFFERS, TIMING OFF, FORMAT JSON) " + query + "\n;\n"
	out, err := db.psql(name, setup+"\n;\nSET statement_timeout = '60s';\n"+explain+`\echo `+separator+"\n"+explain)
	if err != nil {
		return 0, err
	}
	var plans [1]struct {
		Plan struct {
			Hit         int `json:"Shared Hit Blocks"`
			Read        int `json:"Shared Read Blocks"`
			TempRead    int `json:"Temp Read Blocks"`
			TempWritten int `json:"Temp Written Blocks"`
		}
	}
	_, second, _ := strings.Cut(out, "\n"+separator+"\n")
	if err := json.Unmarshal([]byte(second), &plans); err != nil {
		return 0, fmt.Errorf("reading the plan: %w", err)
	}
	root := plans[0].Plan
	return max(1, root.Hit+root.Read+root.TempRead+root.TempWritten), nil
}
