// Package e2e is the harness of the end-to-end tests, which run the real program through uitest.
// The tests are in the folders below, one for each subject, so that no package comes near go test's time limit.
package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/ui/uitest"
)

// The exit codes that the manual promises.
const (
	ExitFailed = 1
	ExitUsage  = 2
	ExitCheck  = 3
)

// DSNVariable names the user's database.
const DSNVariable = "HOTLEAF_DSN"

// Shared runs hotleaf on the server that all tests share.
func Shared(t testing.TB) uitest.Hotleaf { return uitest.Hotleaf{Home: pgtest.Home(t)} }

// OnDatabase runs hotleaf against a test database as if it were the user's own.
func OnDatabase(config *pgx.ConnConfig, env ...string) uitest.Hotleaf {
	dsn := fmt.Sprintf("host=%s port=%d user=%s dbname=%s", sqltext.Quote(config.Host), config.Port, config.User, config.Database)
	return uitest.Hotleaf{Env: append(env, DSNVariable+"="+dsn)}
}

// WriteFile makes a file that lasts for the test, and returns its path.
func WriteFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// FileText reads the one file that matches a pattern.
func FileText(t *testing.T, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		t.Fatalf("%s matches %v", pattern, paths)
	}
	data, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func WantText(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Errorf("no %q in:\n%s", text, got)
		}
	}
}

func WantNoText(t testing.TB, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if strings.Contains(got, text) {
			t.Errorf("%q is in:\n%s", text, got)
		}
	}
}

// WantExit checks the exit code, and that each text is in the output or the error.
func WantExit(t testing.TB, result uitest.Result, code int, texts ...string) {
	t.Helper()
	if result.Code != code {
		t.Errorf("want code %d, got %+v", code, result)
	}
	WantText(t, result.Stdout+result.Stderr, texts...)
}

// WantInterrupted waits for the program to fail, and to say once that it was interrupted.
func WantInterrupted(t *testing.T, s *uitest.Terminal) {
	t.Helper()
	if code := s.Wait(); code != ExitFailed || strings.Count(s.Screen(), "hotleaf: interrupted") != 1 {
		t.Errorf("code %d, leaving:\n%s", code, s.Screen())
	}
}

// ReportSeconds reports each total as seconds for one round, in place of ns/op.
func ReportSeconds(b *testing.B, totals map[string]time.Duration) {
	b.ReportMetric(0, "ns/op")
	for unit, total := range totals {
		b.ReportMetric(total.Seconds()/float64(b.N), unit)
	}
}
