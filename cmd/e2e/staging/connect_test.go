package staging

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

func testLeafWithoutIndexIsHot(t *testing.T, s e2e.Staging) {
	result := e2e.RunWithoutLeak(t, uitest.Hotleaf{}, "run", "--dsn", s.URL("reader", s.Database), "-c", byCustomer, "--format", "json")
	e2e.WantExit(t, result, 0)
	if hot := e2e.HotLeaves(t, result.Stdout); len(hot) != 1 || !strings.HasSuffix(hot[0].Label, "03") {
		t.Errorf("hot: %+v, want March alone", hot)
	}
	if strings.Contains(result.Stdout, "catalog could not be read") {
		t.Error("a role with only SELECT did not get the catalog")
	}
}

func keywordDSN(s e2e.Staging, user string) string {
	return fmt.Sprintf("host=127.0.0.1 port=%d user=%s dbname=%s", s.Port, user, s.Database)
}

func testWaysToConnect(t *testing.T, s e2e.Staging) {
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	keywords, url := keywordDSN(s, "reader"), s.URL("reader", s.Database)
	variables := []string{"PGHOST=127.0.0.1", fmt.Sprint("PGPORT=", s.Port), "PGUSER=reader", "PGPASSWORD=" + pgtest.Password}
	service := "[staging]\n" + strings.ReplaceAll(keywords, " ", "\n") + "\npassword=" + pgtest.Password
	for dsn, env := range map[string][]string{
		keywords + " keepalives=1 password=" + pgtest.Password: nil,
		keywords:          {"PGPASSFILE=" + file("127.0.0.1:*:postgres:reader:"+pgtest.Password)},
		"service=staging": {"PGSERVICEFILE=" + file(service)},
		"postgres":        variables,
		"":                append([]string{"PGDATABASE=postgres"}, variables...),
		url + "?sslmode=verify-full&sslrootcert=" + s.Certificate(): nil,
	} {
		// Without TLS this divides by zero.
		result := e2e.RunWithoutLeak(t, uitest.Hotleaf{Env: env}, "run", "--dsn", dsn, "-c", "SELECT 1 / ssl::int FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
		e2e.WantExit(t, result, 0, fmt.Sprintf("reader@127.0.0.1:%d/postgres · PostgreSQL 1", s.Port))
	}
}

func testFailuresAreOneLine(t *testing.T, s e2e.Staging) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	password := " password=" + pgtest.Password
	for dsn, says := range map[string]string{
		keywordDSN(s, "reader"):                                         "wants a password",
		keywordDSN(s, "reader") + password + "x":                        "Check the user and the password",
		s.URL("reader", "absent"):                                       `database "absent" does not exist`,
		s.URL("reader", s.Database):                                     "permission denied for table salaries",
		s.DSN() + "?sslmode=verify-full":                                "certificate is not trusted",
		"host=" + os.TempDir() + "/hotleaf-no-server" + password:        "no server is listening",
		"postgres://" + silent.Addr().String() + "/x?connect_timeout=1": "no answer within 1s",
	} {
		result := e2e.RunWithoutLeak(t, uitest.Hotleaf{}, "run", "--dsn", dsn, "-c", "TABLE salaries")
		e2e.WantExit(t, result, e2e.ExitFailed, says)
		if strings.Count(result.Stderr, "\n") != 1 {
			t.Errorf("not one line:\n%s", result.Stderr)
		}
	}
}

func testPasswordPrompt(t *testing.T, s e2e.Staging) {
	terminal := uitest.Hotleaf{}.Start(t, "run", "--dsn", keywordDSN(s, "reader"), "-c", byCustomer)
	terminal.WaitFor("Password")
	terminal.Type(pgtest.Password)
	terminal.Press("enter")
	terminal.WaitFor("reader@127.0.0.1", "is hot")
	terminal.Quit()
	if strings.Contains(terminal.Raw(), pgtest.Password) {
		t.Error("the password was shown")
	}
}

func testLostConnection(t *testing.T, s e2e.Staging) {
	s = s.NewDatabase(t, "lost")
	e2e.WantExit(t, s.RunSQL(t, "SELECT pg_terminate_backend(pg_backend_pid()), pg_sleep(5)", "--allow-volatile"), e2e.ExitFailed, "connection to the server was lost")

	look := s.Observe(t)
	terminal := uitest.Hotleaf{}.Start(t, "run", "--dsn", s.DSN(), "-c", longSleep)
	look.Await(t, time.Minute, sleepingSQL, "1")
	look("SELECT count(pg_terminate_backend(pid))::text FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'hotleaf'")
	terminal.WaitFor("was lost")
	terminal.Press("r")
	look.Await(t, time.Minute, sleepingSQL, "1")
}

func testHugeSQL(t *testing.T, s e2e.Staging) {
	run := func(sql string, flags ...string) uitest.Result {
		return uitest.Hotleaf{Stdin: sql}.Run(t, append([]string{"run", "-", "--dsn", s.DSN()}, flags...)...)
	}
	e2e.WantExit(t, run("SELECT 1"+strings.Repeat("+1", 30000), "--allow-unparsed"), e2e.ExitFailed, "too deep")
	var list strings.Builder
	for n := range 10000 {
		fmt.Fprintf(&list, ",%d", n)
	}
	e2e.WantExit(t, run("SELECT * FROM salaries WHERE amount IN ("+list.String()[1:]+")"), 0, "Seq Scan")
}
