package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

// Staging is one database on a server that hotleaf does not own.
type Staging struct {
	*pgtest.Cluster
	Database string
}

// NewStaging starts a server that asks for passwords, and lasts for the test.
func NewStaging(t testing.TB) Staging {
	t.Helper()
	return Staging{pgtest.Primary(t), "postgres"}
}

func (s Staging) DSN() string { return s.URL(pgtest.Superuser, s.Database) }

// NewDatabase makes another database on the same server.
func (s Staging) NewDatabase(t testing.TB, name string, setup ...string) Staging {
	t.Helper()
	pgtest.Exec(t, s.Config(t, s.Database), "CREATE DATABASE "+name+" TEMPLATE template0")
	pgtest.Exec(t, s.Config(t, name), setup...)
	return Staging{Cluster: s.Cluster, Database: name}
}

// RunSQL runs SQL as the superuser.
func (s Staging) RunSQL(t testing.TB, sql string, flags ...string) uitest.Result {
	t.Helper()
	return RunWithoutLeak(t, uitest.Hotleaf{}, append([]string{"run", "--dsn", s.DSN(), "-c", sql}, flags...)...)
}

// RunWithoutLeak fails the test if the password is in anything that hotleaf prints or stores.
func RunWithoutLeak(t testing.TB, h uitest.Hotleaf, args ...string) uitest.Result {
	t.Helper()
	h.Home = uitest.NewHome(t)
	result := h.Run(t, args...)
	all := result.Stdout + result.Stderr
	err := filepath.WalkDir(h.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var stored []byte
			stored, err = os.ReadFile(path)
			all += string(stored)
		}
		return err
	})
	if err != nil || strings.Contains(all, pgtest.Password) {
		t.Errorf("the password may have leaked (%v): %+v", err, result)
	}
	return result
}

// Observe opens a session of the test's own on the database.
func (s Staging) Observe(t testing.TB) Observer {
	t.Helper()
	return Observe(t, s.Config(t, s.Database))
}
