package staging

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

// gatewaySQL is as much of xmtpd's schema as V5 needs.
const gatewaySQL = `
CREATE TABLE gateway_envelopes_meta (originator_node_id int, originator_sequence_id bigint, topic bytea, gateway_time timestamp,
  PRIMARY KEY (originator_node_id, originator_sequence_id));
CREATE TABLE gateway_envelope_blobs (originator_node_id int, originator_sequence_id bigint, originator_envelope bytea);
CREATE TABLE gateway_envelopes_latest (originator_node_id int, originator_sequence_id bigint, gateway_time timestamp);
INSERT INTO gateway_envelopes_meta SELECT 100, n, int4send(n % 10), now() FROM generate_series(1, 100) AS n;
INSERT INTO gateway_envelopes_latest VALUES (100, 100, now());
ANALYZE`

func testStandby(t *testing.T, s e2e.Staging) {
	s = s.NewDatabase(t, "gateway", gatewaySQL, "GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader", "REVOKE TEMPORARY ON DATABASE gateway FROM PUBLIC")
	standby := e2e.Staging{Cluster: s.Standby(t), Database: "postgres"}
	e2e.WantExit(t, standby.RunSQL(t, byCustomer), 0, " · standby", "is hot")
	e2e.WantExit(t, standby.RunSQL(t, "SELECT * FROM orders WHERE customer = $1", "--param", "1=7", "--generic"), 0, "generic", "is hot")

	standby.Database = s.Database
	variant := func(name, dsn string) uitest.Result { return uitest.Hotleaf{}.Run(t, "run", name, "--dsn", dsn) }
	e2e.WantExit(t, variant("V5", s.DSN()), 0)
	e2e.WantExit(t, variant("V3b", standby.DSN()), 0, " · standby")
	e2e.WantExit(t, variant("V5", standby.DSN()), e2e.ExitFailed, "V5 is unavailable", "standby")
	e2e.WantExit(t, variant("V5", s.URL("reader", s.Database)), e2e.ExitFailed, "V5 is unavailable", "TEMPORARY")
	e2e.WantExit(t, variant("V3b", standby.DSN()+"?sslmode=require"), e2e.ExitFailed, "does not offer TLS")
}

// A standby's counters are all zero, which must not read as a table that has not changed.
func testStandbyCounters(t *testing.T, s e2e.Staging) {
	s = s.NewDatabase(t, "grown", `
		CREATE TABLE a WITH (autovacuum_enabled = off) AS SELECT n AS id, n % 10 AS batch FROM generate_series(1, 20000) AS n;
		CREATE TABLE b AS SELECT generate_series(1, 20000) AS id; CREATE INDEX ON b (id); ANALYZE;
		UPDATE a SET batch = 77 WHERE id <= 1900`)
	standby := e2e.Staging{Cluster: s.Standby(t), Database: s.Database}
	result := standby.RunSQL(t, "SELECT count(*) FROM a JOIN b USING (id) WHERE batch = 77", "--format", "json")
	f := e2e.FindingsOf(t, result.Stdout)[0]
	if f.Rule != "misestimate" || !strings.Contains(f.Message, "A standby does not count changes") || !strings.HasPrefix(f.SQL, "ANALYZE") {
		t.Errorf("%+v", f)
	}
}
