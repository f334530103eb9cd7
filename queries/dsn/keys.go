package dsn

import (
	"crypto/tls"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/queries/db"
)

var (
	// startupKeys are the ones that go in the start-up packet. PgBouncer takes all but options.
	startupKeys = []string{"application_name", "client_encoding", "datestyle", "timezone", "options"}
	// ignoredKeys tune libpq or an application's pool, or are set by each transaction anyway.
	ignoredKeys = []string{
		"keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout", "sslcompression",
		"fallback_application_name", "load_balance_hosts", "gsslib", "gssdelegation", "pgbouncer",
		"statement_timeout", "lock_timeout", "idle_in_transaction_session_timeout",
	}
	// unsupportedKeys protect a connection, so they are not dropped in silence.
	unsupportedKeys = []string{"gssencmode", "requirepeer", "sslidentity", "sslfactory", "sslhostnameverifier", "socketfactory"}
	// variables are those of libpq's that the driver does not read, by their keyword.
	variables = map[string]string{
		"hostaddr": "PGHOSTADDR", "datestyle": "PGDATESTYLE", "geqo": "PGGEQO", "requiressl": "PGREQUIRESSL",
		"gssencmode": "PGGSSENCMODE", "sslcrl": "PGSSLCRL", "sslcrldir": "PGSSLCRLDIR", "requirepeer": "PGREQUIREPEER",
		"ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION", "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
	}
	tlsVersions = map[string]uint16{"tlsv1": tls.VersionTLS10, "tlsv1.1": tls.VersionTLS11, "tlsv1.2": tls.VersionTLS12, "tlsv1.3": tls.VersionTLS13}
)

// addVariables fills the gaps that the string and the service leave.
func addVariables(config *pgconn.Config) {
	given := map[string]bool{}
	for key := range config.RuntimeParams {
		given[strings.ToLower(key)] = true
	}
	for key, variable := range variables {
		value := os.Getenv(variable)
		serversOwn := (key == "datestyle" || key == "geqo") && strings.EqualFold(value, "default")
		if value != "" && !given[key] && !serversOwn {
			config.RuntimeParams[key] = value
		}
	}
}

// sortOutKeys deals with the keys that the driver does not know, which it would send to the server.
func sortOutKeys(config *pgx.ConnConfig) error {
	addVariables(&config.Config)
	var lists revocationLists
	for key, value := range config.RuntimeParams {
		switch lower := strings.ToLower(key); {
		case strings.HasPrefix(lower, "ssl.") || strings.HasPrefix(lower, "tls."):
			// It would pass for an application's setting, and leave the connection unprotected.
			return badDSN("a keyword that starts with ssl. or tls. is unknown. Use sslmode, sslrootcert, sslcert and sslkey")
		case slices.Contains(startupKeys, lower) || db.CheckSetting(key) == nil:
			continue
		case lower == "ssl_min_protocol_version" || lower == "ssl_max_protocol_version":
			if err := limitTLS(&config.Config, lower, value); err != nil {
				return err
			}
		case lower == "sslcrl":
			lists.file = value
		case lower == "sslcrldir":
			lists.folder = value
		case lower == "requiressl":
			if strings.HasPrefix(value, "1") && slices.ContainsFunc(db.Attempts(&config.Config), isPlainTCP) {
				return badDSN("requiressl and PGREQUIRESSL are obsolete. Use sslmode=require")
			}
		case key == "hostaddr" || slices.Contains(ignoredKeys, lower) || strings.HasPrefix(lower, "pool_"):
		case lower == "gssencmode" && (value == "disable" || value == "prefer"):
		case slices.Contains(unsupportedKeys, lower):
			if value != "" {
				return badDSN("hotleaf does not support " + origins(lower, value))
			}
		default:
			return badDSN("one of the keywords is unknown. Check their spelling, and put 'quotes' around a value that has spaces")
		}
		delete(config.RuntimeParams, key)
	}
	lists.enforce(&config.Config)
	return nil
}

// origins names a key, with its variable if the value may have come from there.
func origins(key, value string) string {
	if variable := variables[key]; variable != "" && os.Getenv(variable) == value {
		return key + ", which " + variable + " sets"
	}
	return key
}

func isPlainTCP(attempt *pgconn.FallbackConfig) bool {
	return attempt.TLSConfig == nil && !isSocket(attempt.Host)
}

func limitTLS(config *pgconn.Config, key, value string) error {
	version, known := tlsVersions[strings.ToLower(value)]
	if !known && value != "" {
		return badDSN("write TLSv1, TLSv1.1, TLSv1.2 or TLSv1.3 for " + origins(key, value))
	}
	for _, attempt := range db.Attempts(config) {
		limits := attempt.TLSConfig
		if limits == nil {
			continue
		}
		if key == "ssl_min_protocol_version" {
			limits.MinVersion = version
		} else {
			limits.MaxVersion = version
		}
		if limits.MaxVersion != 0 && limits.MinVersion > limits.MaxVersion {
			return badDSN("ssl_min_protocol_version is above ssl_max_protocol_version")
		}
	}
	return nil
}
