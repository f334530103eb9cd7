package db_test

import (
	"strings"
	"testing"

	"example.com/hotleaf/queries/db"
)

func TestMistypedConnectionStringsKeepThePasswordToThemselves(t *testing.T) {
	for _, dsn := range []string{
		"postgres://u:my@secret@h/d", "postgres://u:12/secret@h/d", "postgres://u:my?own@secret@h/d", "postgres://u:secret%zz@h/d",
		"postgress://u:secret@h/d", "u:secret@h/d", "u:secret=@h/d", "jdbc:postgresql://h/d?password=secret", "postgres://u:secret/d",
		"password = secret port=x", `password='it\'s secret`, "password=my secret", "password=my secret=x", "user= password=secret",
		"host=h;password=secret", "host=h password=secret sslmode=sure", "service=absent password=secret", "pasword=secret",
	} {
		if _, err := db.ParseDSN(dsn); err == nil || strings.Contains(err.Error(), "secret") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: %v", dsn, err)
		}
	}
}

func TestConnectionStrings(t *testing.T) {
	for name, value := range map[string]string{"PGHOST": "h", "PGPORT": "7", "PGUSER": "u", "PGDATABASE": ""} {
		t.Setenv(name, value)
	}
	for dsn, want := range map[string]string{
		"": "u@h:7/u", "it's mine": "u@h:7/it's mine", "host=g dbname=d gssencmode=disable": "u@g:7/d",
		"postgres://v:p%40@[::1]:8?pool_max_conns=3": "v@[::1]:8/v", "postgresql:///d?user=a@b": "a@b@h:7/d",
	} {
		config, err := db.ParseDSN(dsn)
		if err != nil {
			t.Errorf("%s: %v", dsn, err)
		} else if got := db.New(config).Where(); got != want || config.ConnectTimeout == 0 || config.Database == "" {
			t.Errorf("%s: got %s, database %q, timeout %s", dsn, got, config.Database, config.ConnectTimeout)
		}
	}
}
