package dsn

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/jackc/pgpassfile"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/queries/db"
)

func isSocket(host string) bool { return strings.HasPrefix(host, "/") }

// hostsOf lists the hosts of a string that is known to parse.
func hostsOf(dsn string) []*pgconn.FallbackConfig {
	config, err := pgconn.ParseConfig(with(dsn, "sslmode", "disable"))
	if err != nil {
		return nil
	}
	return db.Attempts(config)
}

// routeHosts gives each host its own hostaddr and its own line of .pgpass.
func routeHosts(config *pgx.ConnConfig, dsn string, addresses []string) error {
	hosts := hostsOf(dsn)
	if addresses != nil {
		if err := pinAddresses(config, hosts, addresses); err != nil {
			return err
		}
	}
	if len(hosts) == 1 {
		config.Password = cmp.Or(config.Password, socketPassword(&config.Config))
		return nil
	}
	type place struct {
		host string
		port uint16
	}
	passwords := map[place]string{}
	for _, host := range hosts {
		alone, err := pgconn.ParseConfig(with(with(dsn, "host", host.Host), "port", strconv.Itoa(int(host.Port))))
		if err != nil {
			return badDSN(parseFault(err))
		}
		password := cmp.Or(alone.Password, socketPassword(alone))
		passwords[place{host.Host, host.Port}] = password
		if password != config.Password {
			config.Password = "" // the first host's is not for the others
		}
	}
	config.AfterNetConnect = func(_ context.Context, reached *pgconn.Config, conn net.Conn) (net.Conn, error) {
		reached.Password = cmp.Or(passwords[place{reached.Host, reached.Port}], reached.Password)
		return conn, nil
	}
	return nil
}

// socketPassword finds the line for a socket's folder. The driver looks only for localhost.
func socketPassword(config *pgconn.Config) string {
	if !isSocket(config.Host) {
		return ""
	}
	file, err := pgpassfile.ReadPassfile(homeFile("PGPASSFILE", ".pgpass"))
	if err != nil {
		return ""
	}
	return file.FindPassword(config.Host, strconv.Itoa(int(config.Port)), config.Database, config.User)
}

// pinAddresses leaves a host's name for its certificate, its password and the header.
func pinAddresses(config *pgx.ConnConfig, hosts []*pgconn.FallbackConfig, addresses []string) error {
	if len(hosts) != len(addresses) {
		return badDSN("hostaddr, or PGHOSTADDR, needs one address for each host")
	}
	pinned := map[string][]string{}
	for i, host := range hosts {
		if addresses[i] == "" {
			continue
		}
		address, err := netip.ParseAddr(addresses[i])
		if err != nil {
			return badDSN("hostaddr, or PGHOSTADDR, accepts only IP addresses. To give a host name, use the keyword host")
		}
		pinned[host.Host] = append(pinned[host.Host], netip.AddrPortFrom(address, host.Port).String())
	}
	lookUp := config.LookupFunc
	config.LookupFunc = func(ctx context.Context, host string) ([]string, error) {
		if pinned[host] != nil {
			return pinned[host], nil
		}
		return lookUp(ctx, host)
	}
	return nil
}
