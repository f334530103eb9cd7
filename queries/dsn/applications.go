package dsn

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/plan/lazyregexp"
)

var (
	// appScheme matches the schemes of JDBC, R2DBC, SQLAlchemy, Django, Rails, Doctrine and Ecto, and libpq's own.
	appScheme = lazyregexp.New(`^(?i)(?:jdbc:|r2dbc:(?:pool:)?)?(?:postgres(?:ql)?|postgis|(?:pdo-)?pgsql|ecto)(?:\+\w+)?://`)
	// appKeys are other drivers' names for libpq's keywords.
	appKeys = map[string]string{
		"currentschema": "search_path", "schema_search_path": "search_path", "applicationname": "application_name",
		"connecttimeout": "connect_timeout", "logintimeout": "connect_timeout", "channelbinding": "channel_binding",
		"gssencmode": "gssencmode", "sslmode": "sslmode", "sslnegotiation": "sslnegotiation", "targetservertype": "target_session_attrs",
	}
	// appValues are their words for libpq's values.
	appValues = map[string]map[string]string{
		"target_session_attrs": {"master": "primary", "secondary": "standby", "slave": "standby", "preferSecondary": "prefer-standby", "preferSlave": "prefer-standby"},
		"sslmode":              {"no-verify": "require", "true": "require", "1": "require", "false": "disable", "0": "disable"},
		"gssencmode":           {"allow": "prefer"},
	}
	// appOnlyKeys tune an application's driver or pool, and neither choose a server nor protect the connection.
	appOnlyKeys = []string{
		"connection_limit", "socket_timeout", "statement_cache_size", "prepared_statement_cache_size", "max_idle_connection_lifetime",
		"max_connection_lifetime", "pool", "encoding", "charset", "serverversion", "prepared_statements", "checkout_timeout", "reconnect",
		"advisory_locks", "conn_max_age", "uselibpqcompat", "supa", "binary_parameters", "async_fallback", "prepare_threshold",
		"preparethreshold", "preparedstatementcachequeries", "preparedstatementcachesizemib", "sockettimeout", "tcpkeepalive", "tcpnodelay",
		"rewritebatchedinserts", "stringtype", "defaultrowfetchsize", "autosave", "cleanupsavepoints", "preferquerymode", "binarytransfer",
		"loadbalancehosts", "hostrecheckseconds", "assumeminserverversion", "loggerlevel", "loggerfile", "logunclosedconnections",
		"logservererrordetail", "cancelsignaltimeout", "readonly", "readonlymode", "characterencoding", "useunicode", "charsetencoding",
		"initialsize", "maxsize", "minidle", "maxidletime", "maxlifetime", "maxacquiretime", "maxcreateconnectiontime", "acquireretry", "validationquery",
	}
)

// fromApplication rewrites an application's URL as libpq's. It leaves alone what it does not know, to be refused later.
func fromApplication(dsn string) string {
	jdbc := strings.HasPrefix(dsn, "jdbc:")
	if database, ok := strings.CutPrefix(dsn, "jdbc:postgresql:"); ok && !strings.HasPrefix(database, "//") {
		dsn = "jdbc:postgresql://localhost/" + strings.TrimPrefix(database, "/")
	}
	scheme := appScheme().FindString(dsn)
	if scheme == "" {
		return dsn
	}
	base, query, _ := strings.Cut(dsn[len(scheme):], "?")
	dsn = "postgres://" + base
	if query == "" {
		return dsn
	}
	pairs := strings.Split(query, "&")
	given := map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		given[strings.ToLower(key)] = value
	}
	var kept []string
	for _, pair := range pairs {
		if pair = libpqPair(pair, given, jdbc); pair != "" {
			kept = append(kept, pair)
		}
	}
	return dsn + "?" + strings.Join(kept, "&")
}

// libpqPair returns "" for a pair that means nothing to hotleaf. Values are still escaped.
func libpqPair(pair string, given map[string]string, jdbc bool) string {
	key, value, hasValue := strings.Cut(pair, "=")
	if jdbc { // it reads a query as a web form
		value = strings.NewReplacer("+", "%20", "=", "%3D").Replace(value)
	}
	unverified := strings.HasSuffix(given["sslfactory"], ".NonValidatingFactory")
	prisma := given["schema"] != "" || given["sslaccept"] != ""
	lower := strings.ToLower(key)
	isJDBCSSL := lower == "ssl" && jdbc
	switch {
	case slices.Contains(appOnlyKeys, lower), lower == "sslfactory" && unverified, lower == "sslaccept" && value == "accept_invalid_certs":
		return ""
	case isJDBCSSL && given["sslmode"] != "":
		return ""
	case isJDBCSSL && value != "false" && !unverified:
		return "sslmode=verify-full"
	case isJDBCSSL:
		key, value = "sslmode", cmp.Or(value, "true")
	case !hasValue:
		return pair
	case lower == "ssl" && value != "true" && given["sslmode"] != "":
		return ""
	case lower == "ssl":
		key = "sslmode"
	case lower == "sslaccept" && value == "strict", lower == "sslmode" && given["sslaccept"] == "strict":
		if given["sslmode"] == "disable" {
			return "sslmode=disable"
		}
		return "sslmode=verify-full"
	case lower == "sslcert" && prisma && given["sslkey"] == "": // to Prisma it is the server's
		key = "sslrootcert"
	case lower == "schema": // one name, in its exact case
		name, err := url.PathUnescape(value)
		if err != nil {
			return pair
		}
		key, value = "search_path", escape(pgx.Identifier{name}.Sanitize())
	default:
		key = cmp.Or(appKeys[lower], key)
	}
	return key + "=" + cmp.Or(appValues[key][value], value)
}
