// Package db is the only way that a query reaches a server. Each one is classified first,
// runs under timeouts in a read-only transaction, and is rolled back. See docs/reference/safety.md.
package db

import (
	"context"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	json "github.com/go-json-experiment/json/v1"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/queries/origin"
)

// cleanupTime is how long a cancel or a rollback may take before the connection is dropped instead.
const cleanupTime = 2 * time.Second

// A Conn connects when first used, and again after a connection is lost. It serves one caller at a time.
type Conn struct {
	config     *pgconn.Config
	pg         *pgconn.PgConn
	types      *pgtype.Map
	classified map[string]sqleffects.Effects
	settings   map[string]string // from the connection string
	origin     atomic.Pointer[origin.Origin]
	rehearsal  *Tx                  // the open one, if any
	onNotice   func(*pgconn.Notice) // nil while nobody listens
}

// New returns a Conn for the server. It does not connect yet.
func New(config *pgx.ConnConfig) *Conn {
	c := &Conn{config: config.Config.Copy(), types: pgtype.NewMap(), classified: map[string]sqleffects.Effects{}}
	// The catalog comes as JSON. With thousands of partitions, encoding/json would take about twice as long to read it.
	c.types.RegisterType(&pgtype.Type{Name: "json", OID: pgtype.JSONOID, Codec: &pgtype.JSONCodec{Marshal: json.Marshal, Unmarshal: json.Unmarshal}})
	c.config.BuildContextWatcherHandler = func(pg *pgconn.PgConn) ctxwatch.Handler {
		return &canceller{pg: pg}
	}
	c.config.OnNotice = func(_ *pgconn.PgConn, n *pgconn.Notice) {
		if c.onNotice != nil {
			c.onNotice(n)
		}
	}
	if c.config.RuntimeParams == nil {
		c.config.RuntimeParams = map[string]string{}
	}
	// PgBouncer refuses these at start-up, so each transaction sets them.
	c.settings = map[string]string{}
	for name, value := range c.config.RuntimeParams {
		if CheckSetting(name) == nil {
			c.settings[name] = value
			delete(c.config.RuntimeParams, name)
		}
	}
	c.config.RuntimeParams["client_encoding"] = "UTF8"
	if c.config.RuntimeParams["application_name"] == "" {
		c.config.RuntimeParams["application_name"] = "hotleaf"
	}
	return c
}

// Close ends the connection. The Conn can be used again.
func (c *Conn) Close() {
	if c.pg != nil {
		ctx, cancel := context.WithTimeout(context.Background(), cleanupTime)
		defer cancel()
		_ = c.pg.Close(ctx) // the socket is closed either way
	}
}

// Database returns the name of the database that the Conn is for.
func (c *Conn) Database() string { return c.config.Database }

// Version returns the server's version, such as "18.6", once connected.
func (c *Conn) Version() string {
	if c.pg == nil {
		return ""
	}
	version, _, _ := strings.Cut(c.pg.ParameterStatus("server_version"), " ")
	return version
}

func (c *Conn) major() int {
	version := c.Version()
	major, _ := strconv.Atoi(version[:len(version)-len(strings.TrimLeft(version, "0123456789"))]) // 0 if unknown
	return major
}

// fork names the product if the server's greeting shows that it is not PostgreSQL itself, and otherwise returns "".
func (c *Conn) fork() string {
	switch {
	case strings.Contains(c.Version(), "-YB-"):
		return "YugabyteDB"
	case c.pg.ParameterStatus("crdb_version") != "":
		return "CockroachDB"
	default:
		return ""
	}
}
