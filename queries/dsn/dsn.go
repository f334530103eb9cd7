// Package dsn reads connection strings as psql does, and as applications write them.
package dsn

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/queries/db"
)

// endsOpen matches a last keyword without a value. Any text that is added after it would be read as its value.
var endsOpen = lazyregexp.New(`(^|[^=\s]\s+)\w+\s*=$`)

// Parse reads a connection string as psql does: a URL, keywords, a database's name, or "" for the PG* variables
// alone. It takes applications' URLs too. Its errors quote none of it, since any part may be a password.
func Parse(dsn string) (*pgx.ConnConfig, error) {
	dsn = fromApplication(strings.TrimSpace(dsn))
	const malformed = "it is not a well-formed postgres:// URL. In a password, write @ as %40, / as %2F and ? as %3F"
	if misplacesPassword(dsn) {
		return nil, badDSN(malformed)
	}
	if dsn != "" && !isURL(dsn) && !strings.Contains(dsn, "=") {
		dsn = with("", "dbname", dsn)
	}
	dsn, addresses, err := complete(dsn)
	if err != nil {
		return nil, badDSN(parseFault(err))
	}
	config, err := pgx.ParseConfig(dsn)
	if err != nil {
		return nil, badDSN(parseFault(err))
	}
	if isURL(dsn) && strings.Contains(config.Host, "@") && !strings.HasPrefix(config.Host, "/") {
		return nil, badDSN(malformed)
	}
	names := strings.ToLower(config.Host + " " + config.User + " " + config.Database)
	if strings.Contains(names, "password=") || strings.Contains(config.Host, "=") {
		return nil, badDSN("two connection keywords are not separated. Give each a value, and put spaces between them")
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, db.DefaultConnectTimeout)
	if err := sortOutKeys(config); err != nil {
		return nil, err
	}
	if err := routeHosts(config, dsn, addresses); err != nil {
		return nil, err
	}
	return config, nil
}

// complete adds to the string what libpq would assume and the driver does not, and returns hostaddr's list.
func complete(dsn string) (completed string, addresses []string, err error) {
	// Without its ports a string parses even if only hostaddr says how many hosts it has.
	parse := func() (*pgconn.Config, error) { return pgconn.ParseConfig(with(dsn, "port", "")) }
	config, err := parse()
	if file := systemServiceFile(); file != "" && lacksService(err) {
		dsn = with(dsn, "servicefile", file)
		config, err = parse()
	}
	if err != nil {
		return "", nil, err
	}
	if config.Database == "" {
		// The server would assume the same, but .pgpass is searched by the name.
		dsn = with(dsn, "dbname", config.User)
	}
	addVariables(config)
	list := config.RuntimeParams["hostaddr"]
	if list == "" {
		return dsn, nil, nil
	}
	addresses = strings.Split(list, ",")
	var hosts []string
	for _, host := range hostsOf(with(dsn, "port", "")) {
		hosts = append(hosts, host.Host)
	}
	if len(hosts) == 1 && isSocket(hosts[0]) {
		hosts = slices.Repeat(hosts, len(addresses))
	}
	for i := range min(len(hosts), len(addresses)) {
		if isSocket(hosts[i]) && addresses[i] != "" {
			hosts[i] = addresses[i]
		}
	}
	return with(dsn, "host", strings.Join(hosts, ",")), addresses, nil
}

// systemServiceFile is where libpq looks for a service that the user's file lacks. Its default is the packager's choice.
func systemServiceFile() string {
	folders := []string{"/etc/postgresql-common", "/etc/sysconfig/pgsql", "/usr/local/pgsql/etc", "/etc"}
	if folder := os.Getenv("PGSYSCONFDIR"); folder != "" {
		folders = []string{folder}
	}
	for _, folder := range folders {
		if file := filepath.Join(folder, "pg_service.conf"); exists(file) {
			return file
		}
	}
	return ""
}

// lacksService is false if the user's file is there and cannot be read, since its entry may name another server.
func lacksService(err error) bool {
	if err == nil || !strings.Contains(err.Error(), "failed to read service") {
		return false
	}
	return strings.Contains(err.Error(), "unable to find service") || !exists(homeFile("PGSERVICEFILE", ".pg_service.conf"))
}

func homeFile(variable, name string) string {
	home, _ := os.UserHomeDir() // without one, the file is not found
	return cmp.Or(os.Getenv(variable), filepath.Join("/", home, name))
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

func badDSN(why string) error { return errors.New("cannot read the connection settings: " + why) }

func isURL(dsn string) bool {
	return strings.HasPrefix(dsn, "postgres://") || strings.HasPrefix(dsn, "postgresql://")
}

// misplacesPassword finds URLs in which a password would be taken for a host or a database, and so be shown.
func misplacesPassword(dsn string) bool {
	if !isURL(dsn) {
		first, _, _ := strings.Cut(dsn, "=")
		return strings.Contains(first, "://") || strings.Contains(first, ":") && strings.Contains(dsn, "@")
	}
	_, rest, _ := strings.Cut(dsn, "://")
	rest, _, _ = strings.Cut(rest, "?")
	authority, path, _ := strings.Cut(rest, "/")
	return strings.Count(authority, "@") > 1 || strings.Contains(path, "@")
}

// with gives a keyword a value, since the last one counts.
func with(dsn, key, value string) string {
	if !isURL(dsn) {
		if endsOpen().MatchString(dsn) {
			dsn += "''"
		}
		return dsn + " " + key + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + "'"
	}
	separator := "?"
	dsn = strings.TrimRight(dsn, "?&")
	if strings.Contains(dsn, "?") {
		separator = "&"
	}
	return dsn + separator + key + "=" + escape(value)
}

func escape(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

// parseFault uses the driver's message only to choose one of ours.
func parseFault(err error) string {
	message := err.Error()
	message = message[strings.LastIndex(message, "`: ")+1:]
	has := func(text string) bool { return strings.Contains(message, text) }
	switch {
	case has("failed to read service"):
		return "the service is not in ~/.pg_service.conf, in the file that PGSERVICEFILE names, or in pg_service.conf under PGSYSCONFDIR"
	case has("sslmode is invalid"):
		return "sslmode must be one of disable, allow, prefer, require, verify-ca and verify-full"
	case errors.Is(err, fs.ErrNotExist) || has("failed to configure TLS"):
		return "a TLS certificate or key cannot be read. Check sslrootcert, sslcert and sslkey"
	case has("could not match"):
		return "give one port, or one for each host"
	case has("target_session_attrs"):
		return "target_session_attrs must be one of any, primary, standby, prefer-standby, read-write and read-only"
	case has("port"):
		return "the port is not a number from 1 to 65535"
	case has("connect_timeout"):
		return "connect_timeout must be a number of seconds"
	default:
		return `write them as postgres://user@host:5432/database or "host=... user=... dbname=...", with 'quotes' around a value that has spaces`
	}
}
