package dsn_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/dsn"
)

func TestMistypedConnectionStringsKeepThePasswordToThemselves(t *testing.T) {
	for _, text := range []string{
		"postgres://u:my@secret@h/d", "postgres://u:12/secret@h/d", "postgres://u:my?own@secret@h/d", "postgres://u:secret%zz@h/d",
		"postgress://u:secret@h/d", "u:secret@h/d", "u:secret=@h/d", "jdbc:mysql://h/d?password=secret", "postgresql+psycopg://u:my@secret@h/d", "postgres://u:secret/d",
		"password = secret port=x", `password='it\'s secret`, "password=my secret", "password=my secret=x", "user= password=secret",
		"host=h;password=secret", "host=h password=secret sslmode=sure", "service=absent password=secret", "pasword=secret",
	} {
		if _, err := dsn.Parse(text); err == nil || strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestConnectionStrings(t *testing.T) {
	for name, value := range map[string]string{"PGHOST": "h", "PGPORT": "7", "PGUSER": "u", "PGDATABASE": ""} {
		t.Setenv(name, value)
	}
	for text, want := range map[string]string{
		"": "u@h:7/u", "it's mine": "u@h:7/it's mine", "host=g dbname=d gssencmode=disable": "u@g:7/d",
		"postgres://v:p%40@[::1]:8?pool_max_conns=3": "v@[::1]:8/v", "postgresql:///d?user=a@b": "a@b@h:7/d",
	} {
		config, err := dsn.Parse(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := db.New(config).Origin().String(); got != want || config.ConnectTimeout == 0 || config.Database == "" {
			t.Errorf("%s: got %s, database %q, timeout %s", text, got, config.Database, config.ConnectTimeout)
		}
	}
}

// describe gives what a string decides: where, the settings, and how far TLS goes.
func describe(config *pgx.ConnConfig) string {
	protection := "verified"
	switch {
	case config.TLSConfig == nil:
		protection = "plain"
	case len(config.Fallbacks) > 0:
		protection = "preferred"
	case config.TLSConfig.InsecureSkipVerify:
		protection = "encrypted"
	}
	return fmt.Sprint(db.New(config).Origin().String(), " ", config.Password, " ", config.RuntimeParams, " ", protection)
}

func TestApplicationsURLs(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	for text, want := range map[string]string{
		"jdbc:postgresql://h:7/d?user=u&password=a+b%40=&currentSchema=s,t&ssl=true&prepareThreshold=0": "u@h:7/d a b@= map[search_path:s,t] verified",
		"jdbc:postgresql://h/d?user=u&ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory":      "u@h:5432/d  map[] encrypted",
		"jdbc:postgresql://h/d?user=u&sslmode=require&ssl=true&ApplicationName=shop":                    "u@h:5432/d  map[application_name:shop] encrypted",
		"jdbc:postgresql:d?user=u":                                                       "u@localhost:5432/d  map[] preferred",
		"postgresql+psycopg://u:p@h/d":                                                   "u@h:5432/d p map[] preferred",
		"postgresql+asyncpg://u:a+b@h/d?ssl=require":                                     "u@h:5432/d a+b map[] encrypted",
		"postgresql://u@h/d?schema=My%20App&connection_limit=5&maxSize=3&pool_timeout=2": `u@h:5432/d  map[search_path:"My App"] preferred`,
		"postgresql://u@h/d?sslaccept=strict&sslmode=require":                            "u@h:5432/d  map[] verified",
		"postgis://u@h/d?pool=5&encoding=unicode&sslmode=disable&app.tenant=12":          "u@h:5432/d  map[app.tenant:12] plain",
		"host=h user=u dbname=d password=":                                               "u@h:5432/d  map[] preferred",
		"host=h user=u password = YWI=":                                                  "u@h:5432/u YWI= map[] preferred",
	} {
		config, err := dsn.Parse(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := describe(config); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestNoProtectionIsDroppedInSilence(t *testing.T) {
	for _, setting := range []string{
		"PGREQUIREPEER=postgres", "PGGSSENCMODE=require", "PGREQUIRESSL=1",
		"PGSSLMINPROTOCOLVERSION=SSLv3", "PGHOSTADDR=a.name", "PGHOSTADDR=127.0.0.1,127.0.0.2",
	} {
		t.Run(setting, func(t *testing.T) {
			name, value, _ := strings.Cut(setting, "=")
			t.Setenv(name, value)
			if _, err := dsn.Parse("host=h"); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("error %v", err)
			}
		})
	}
}

func TestConnectingAsLibpqDoes(t *testing.T) {
	cluster := pgtest.Primary(t)
	home := t.TempDir()
	t.Setenv("HOME", home)
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() { // a host that hangs up
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	_, down, _ := net.SplitHostPort(listener.Addr().String())
	fill := strings.NewReplacer("UP", strconv.Itoa(cluster.Port), "DOWN", down).Replace
	write(".pgpass", fill("*:DOWN:*:*:wrong\n127.0.0.1:UP:*:*:"+pgtest.Password+"\nsecond.invalid:*:*:*:"+pgtest.Password+"\nfirst.invalid:*:*:*:wrong"))
	write(".pg_service.conf", "[mine]\nhost=first.invalid")
	write("pg_service.conf", fill("[site]\nhostaddr=127.0.0.1\nport=UP"))
	t.Setenv("PGUSER", pgtest.Superuser)
	t.Setenv("PGDATABASE", "postgres")
	for _, c := range []struct{ text, variable, want string }{
		{"hostaddr=127.0.0.1 port=UP", "", "127.0.0.1:UP/postgres TLSv1.3"},
		{"hostaddr=127.0.0.1,127.0.0.1 port=DOWN,UP", "", "127.0.0.1:UP"},
		{"postgres://127.0.0.1:DOWN,127.0.0.1:UP", "", "127.0.0.1:UP"},
		{"host=first.invalid,second.invalid hostaddr=127.0.0.1,127.0.0.1 port=DOWN,UP", "", "second.invalid:UP"},
		{"host=first.invalid,third.invalid hostaddr=127.0.0.1,127.0.0.1 port=DOWN,UP", "", "wants a password"},
		{"host=second.invalid port=UP", "PGHOSTADDR=127.0.0.1", "second.invalid:UP"},
		{"port=UP", "PGHOSTADDR=127.0.0.1", "127.0.0.1:UP"},
		{"host=127.0.0.1 port=UP hostaddr=''", "PGHOSTADDR=wrong", "127.0.0.1:UP"},
		{"service=site", "PGSYSCONFDIR=" + home, "127.0.0.1:UP"},
		{"host=127.0.0.1 port=UP", "PGSSLMAXPROTOCOLVERSION=TLSv1.2", "TLSv1.2"},
		{"host=127.0.0.1 port=UP", "PGSSLMINPROTOCOLVERSION=TLSv1.3", "TLSv1.3"},
		{"host=127.0.0.1 port=UP", "PGDATESTYLE=German", "German"},
	} {
		t.Run(c.text+" "+c.variable, func(t *testing.T) {
			if name, value, ok := strings.Cut(c.variable, "="); ok {
				t.Setenv(name, value)
			}
			config, err := dsn.Parse(fill(c.text))
			if err != nil {
				t.Fatal(err)
			}
			conn := connect(t, config)
			session, err := ask(t.Context(), conn, "SELECT version || current_setting('DateStyle') FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
			got := conn.Origin().Name + " " + session
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, fill(c.want)) || (err != nil) != errors.Is(err, db.ErrPassword) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestNoProtectionPassesForSomethingElse(t *testing.T) {
	for _, key := range []string{"ssl.mode=require", "TLS.enabled=true"} {
		_, err := dsn.Parse("postgres://app@db.example/shop?" + key)
		if err == nil || !strings.Contains(err.Error(), "Use sslmode") {
			t.Errorf("%s: %v", key, err)
		}
	}
	t.Setenv("PGREQUIREPEER", "default")
	_, err := dsn.Parse("shop")
	if err == nil || !strings.Contains(err.Error(), "PGREQUIREPEER") {
		t.Errorf("a peer named default: %v", err)
	}
}
