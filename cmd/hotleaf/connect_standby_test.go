package main

import (
	"testing"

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

func testStandby(t *testing.T, s staging) {
	s = s.newDatabase(t, "gateway", gatewaySQL, "GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader", "REVOKE TEMPORARY ON DATABASE gateway FROM PUBLIC")
	standby := staging{s.Standby(t), "postgres"}
	wantExit(t, standby.run(t, byCustomer), 0, " · standby", "is hot")
	wantExit(t, standby.run(t, "SELECT * FROM orders WHERE customer = $1", "--param", "1=7", "--generic"), 0, "generic", "is hot")

	standby.database = s.database
	variant := func(name, dsn string) uitest.Result { return uitest.Hotleaf{}.Run(t, "run", name, "--dsn", dsn) }
	wantExit(t, variant("V5", s.dsn()), 0)
	wantExit(t, variant("V3b", standby.dsn()), 0, " · standby")
	wantExit(t, variant("V5", standby.dsn()), exitFailed, "V5 is unavailable", "standby")
	wantExit(t, variant("V5", s.URL("reader", s.database)), exitFailed, "V5 is unavailable", "TEMPORARY")
	wantExit(t, variant("V3b", standby.dsn()+"?sslmode=require"), exitFailed, "does not offer TLS")
}
