package db

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/sqleffects"
	"example.com/hotleaf/queries/origin"
)

// ErrPassword is wrapped by the error of a connection that needs a password and has none.
var ErrPassword = errors.New("the server wants a password")

// DefaultConnectTimeout holds where a connection string has no connect_timeout.
const DefaultConnectTimeout = 10 * time.Second

// A RevocationError says why the lists of revoked certificates rule a server out.
type RevocationError struct{ Err error }

func (e RevocationError) Error() string { return e.Err.Error() }

// warmParser runs beside the first connecting, as the parser's first use takes about as long.
var warmParser = sync.OnceFunc(func() { _, _ = sqleffects.Classify("SELECT *, count(a) FROM t WHERE b = 1 ORDER BY c") })

// Connect connects, unless the connection is open.
func (c *Conn) Connect(ctx context.Context) error {
	if c.pg != nil && !c.pg.IsClosed() {
		return nil
	}
	go warmParser()
	pg, name, err := c.logIn(ctx)
	if err != nil {
		return c.connectError(ctx, err)
	}
	c.pg = pg
	standby, err := c.isStandby(ctx)
	if err != nil {
		c.Close()
		return c.connectError(ctx, err)
	}
	c.origin.Store(&origin.Origin{Name: name, Version: c.major(), Fork: c.fork(), Standby: standby})
	return nil
}

// logIn also names the host that answered, since a connection string may list several.
// The driver takes them all for the first, in its password and in where it sends a socket's cancel.
func (c *Conn) logIn(ctx context.Context) (*pgconn.PgConn, string, error) {
	config := c.config.Copy()
	found := map[string][]string{} // addresses, by host
	var dialled string
	config.LookupFunc = func(ctx context.Context, host string) (addresses []string, err error) {
		ctx, cancel := c.whileConnecting(ctx)
		defer cancel()
		found[host], err = c.config.LookupFunc(ctx, host)
		return found[host], err
	}
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		dialled = address
		return c.config.DialFunc(ctx, network, address)
	}
	config.AfterNetConnect = func(ctx context.Context, config *pgconn.Config, conn net.Conn) (_ net.Conn, err error) {
		config.Host, config.Port = c.hostAt(dialled, found)
		config.Password, config.RequireAuth = c.config.Password, c.config.RequireAuth
		if c.config.AfterNetConnect != nil {
			conn, err = c.config.AfterNetConnect(ctx, config, conn)
		}
		if config.Password == "" && config.RequireAuth == "" {
			// Hanging up, as psql does, spares the account a failed login.
			config.RequireAuth = "!password,!md5,!scram-sha-256"
		}
		return conn, err
	}
	pg, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, "", err
	}
	config.DialFunc = c.config.DialFunc // for cancels, which other goroutines send
	return pg, c.address(config.Host, strconv.Itoa(int(config.Port))), nil
}

// Attempts lists each host in order, once for each way that sslmode allows.
func Attempts(config *pgconn.Config) []*pgconn.FallbackConfig {
	return append([]*pgconn.FallbackConfig{{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}}, config.Fallbacks...)
}

// hostAt returns the first of the listed hosts that has the address.
func (c *Conn) hostAt(address string, found map[string][]string) (string, uint16) {
	for _, listed := range Attempts(c.config) {
		leadsThere := func(host string) bool {
			_, joined := pgconn.NetworkAddress(host, listed.Port)
			// hostaddr answers a look-up with the port as well.
			return joined == address || host == address && strings.HasSuffix(address, fmt.Sprint(":", listed.Port))
		}
		if leadsThere(listed.Host) || slices.ContainsFunc(found[listed.Host], leadsThere) {
			return listed.Host, listed.Port
		}
	}
	return c.config.Host, c.config.Port
}

// whileConnecting bounds the steps that the driver leaves out of connect_timeout.
func (c *Conn) whileConnecting(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, cmp.Or(c.config.ConnectTimeout, DefaultConnectTimeout))
}

func (c *Conn) isStandby(ctx context.Context) (bool, error) {
	if reported := c.pg.ParameterStatus("in_hot_standby"); reported != "" { // from 14 on
		return reported == "on", nil
	}
	ctx, cancel := c.whileConnecting(ctx)
	defer cancel()
	result := c.pg.ExecParams(ctx, "SELECT WHERE pg_catalog.pg_is_in_recovery()", nil, nil, nil, nil).Read()
	return result.CommandTag.RowsAffected() == 1, result.Err
}

// Origin names the role, server and database, and once connected the version and whether it is
// a standby. Any goroutine may call it at any time.
func (c *Conn) Origin() origin.Origin {
	if found := c.origin.Load(); found != nil {
		return *found
	}
	return origin.Origin{Name: c.firstAddress()}
}

func (c *Conn) firstAddress() string {
	return c.address(c.config.Host, strconv.Itoa(int(c.config.Port)))
}

func (c *Conn) address(host, port string) string {
	return c.config.User + "@" + net.JoinHostPort(host, port) + "/" + cmp.Or(c.config.Database, c.config.User)
}

func (c *Conn) connectError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if c.config.RequireAuth == "" && strings.Contains(err.Error(), "require_auth check failed") {
		return fmt.Errorf("cannot connect to %s: %w. Put the password in ~/.pgpass or PGPASSWORD", c.firstAddress(), ErrPassword)
	}
	return fmt.Errorf("cannot connect to %s: %s", c.firstAddress(), c.connectFault(err))
}

// connectFault picks the most telling of the driver's failures, of which there is one for each address, with and without TLS.
func (c *Conn) connectFault(err error) string {
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		return server.Message + loginAdvice(server)
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "the host's name was not found. Check its spelling, and your network"
	}
	if failure, ok := errors.AsType[RevocationError](err); ok {
		return failure.Error()
	}
	if failure, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the server's certificate is not trusted (" + failure.Err.Error() + "). Check sslrootcert and the host's name"
	}
	lines := strings.Split(err.Error(), "\n")
	last := lines[len(lines)-1]
	switch {
	case pgconn.Timeout(err) || errors.Is(err, context.DeadlineExceeded):
		return fmt.Sprintf("no answer within %s. Check the host, the port and your network, or raise connect_timeout", c.config.ConnectTimeout)
	case errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ENOENT):
		return "no server is listening there. Check the host and the port, and that the server is running"
	case strings.Contains(last, "server refused TLS"):
		return "the server does not offer TLS, which sslmode requires"
	default:
		_, cause, found := strings.Cut(last, "): ")
		if !found {
			cause = strings.TrimSpace(last)
		}
		return cause + ". Check the host, the port and sslmode"
	}
}

func loginAdvice(server *pgconn.PgError) string {
	switch {
	case server.Code == pgerrcode.InvalidPassword || strings.HasSuffix(server.Message, "authentication failed"):
		return ". Check the user and the password"
	case server.Code == pgerrcode.InvalidCatalogName:
		return ". Check the database's name; psql -l lists the databases"
	case server.Code == pgerrcode.InsufficientPrivilege:
		return ". The role needs the CONNECT privilege"
	case strings.HasPrefix(server.Message, "unsupported startup parameter"):
		return ". PgBouncer refuses this parameter. Remove it from the DSN or from PGOPTIONS, and use --set"
	default:
		return ""
	}
}
