package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Two plans of the study's query, as seen from a package below this one, and what hotleaf says of them.
const (
	RecordedPlan = "../../../docs/examples/hotspot.json"
	FixedPlan    = "../../../docs/examples/covering.txt"
	HotLeaf      = "gateway_envelopes_meta_o11_s109000000_110000000"
	HotVerdict   = "o11_s109M is hot"
	CoolVerdict  = "no hot partition"
)

const ShopSQL = `CREATE TABLE orders AS SELECT g AS id, g % 10 AS shop, '{a}'::text[] AS tags FROM generate_series(1, 1000) g`

// UnindexedSQL lacks the index that OneOrder needs.
const UnindexedSQL = `CREATE TABLE orders WITH (autovacuum_enabled = off) AS SELECT n AS id, n % 5000 AS customer, repeat('x', 100) AS note FROM generate_series(1, 30000) AS n; ANALYZE orders`

const OneOrder = "SELECT * FROM orders WHERE customer = 7"

const ReviewsSeed = `CREATE ROLE reviewer;
CREATE TABLE reviews (id int PRIMARY KEY, product int, body text);
INSERT INTO reviews SELECT i, random() * 5000, md5(i::text) FROM generate_series(1, 60000) i;
CREATE INDEX by_body ON reviews (body);
`

// LaterXmtpd has the newer name of the blob table, a gap in its bands, and nothing in gateway_envelopes_latest.
const LaterXmtpd = `
CREATE TABLE gateway_envelopes_meta (gateway_time timestamp, originator_node_id int, originator_sequence_id bigint, topic bytea,
  PRIMARY KEY (originator_node_id, originator_sequence_id)) PARTITION BY RANGE (originator_sequence_id);
CREATE TABLE gateway_envelopes_meta_s5 PARTITION OF gateway_envelopes_meta FOR VALUES FROM (5000000) TO (6000000);
CREATE TABLE gateway_envelopes_meta_s9 PARTITION OF gateway_envelopes_meta FOR VALUES FROM (9000000) TO (10000000);
INSERT INTO gateway_envelopes_meta
SELECT timestamp '2026-03-01' + (band + g) * interval '1 s', node, band + g, int4send(g % 30)
FROM unnest('{7,400}'::int[]) node, unnest('{5000000,9000000}'::int[]) band, generate_series(1, 600) g;
CREATE TABLE gateway_envelopes_blob AS SELECT originator_node_id, originator_sequence_id, topic AS originator_envelope FROM gateway_envelopes_meta;
CREATE TABLE gateway_envelopes_latest (originator_node_id int, originator_sequence_id bigint);
ANALYZE`

// LeavesSQL is a format, which takes the number of partitions.
const LeavesSQL = `
CREATE TABLE events (id int, day int, kind int) PARTITION BY RANGE (day);
DO $$ BEGIN FOR d IN 1..%[1]d LOOP
  EXECUTE format('CREATE TABLE events_%%s PARTITION OF events FOR VALUES FROM (%%s) TO (%%s)', d, d, d + 1);
END LOOP; END $$;
INSERT INTO events SELECT n, 1 + n %% %[1]d, n %% 7 FROM generate_series(1, %[1]d * 20) AS n;
CREATE INDEX ON events (kind, id)`

// JoinSQL makes the tables t1 to t5.
const JoinSQL = `
DO $$ BEGIN FOR t IN 1..5 LOOP
  EXECUTE format('CREATE TABLE t%s AS SELECT n AS id, n * 7 %% 20000 AS next, n %% 500 AS kind, now() AS at, md5(n::text) AS a, ''b'' AS b, 1.5 AS c, true AS d
                  FROM generate_series(1, 20000) AS n; ALTER TABLE t%1$s ADD PRIMARY KEY (id); CREATE INDEX ON t%1$s (at, kind)', t);
END LOOP; END $$`

// LoggedQueries is the number of different queries in AutoExplainLog.
const LoggedQueries = 50

// AutoExplainLog returns a log with about 3.3 kB to a plan. Plan n, from 1, is of query (n-1)%50, and takes n/100 ms more than a second.
func AutoExplainLog(plans int) string {
	const leaves = 9
	random := rand.New(rand.NewPCG(1, 2))
	var log strings.Builder
	for i := range plans {
		table, key, ms := fmt.Sprint("events", i%LoggedQueries), 7_000_000+random.IntN(1_000_000), 1000+float64(i+1)/100
		var scans strings.Builder
		rows, blocks := 0, 0
		for leaf := range leaves {
			leafRows, leafBlocks, leafMS := 10+random.IntN(10), 20+random.IntN(10), 1+random.Float64()
			if leaf == i%leaves {
				leafBlocks, leafMS = 50_000+random.IntN(9000), 900+random.Float64()
			}
			rows, blocks = rows+leafRows, blocks+leafBlocks
			fmt.Fprintf(&scans, "\t  ->  Index Scan using %[1]s_p%[2]d_pkey on %[1]s_p%[2]d %[1]s_%[3]d  (cost=0.29..%.2[4]f rows=12 width=48) (actual time=0.011..%.3[5]f rows=%[6]d loops=1)\n"+
				"\t        Index Cond: ((account_id = %[7]d) AND (created_at > now()))\n\t        Filter: (kind = 'secret'::text)\n"+
				"\t        Rows Removed by Filter: %[8]d\n\t        Buffers: shared hit=%[8]d\n",
				table, leaf, leaf+1, 8+random.Float64(), leafMS, leafRows, key, leafBlocks)
		}
		at := time.Date(2025, 3, 1, 0, 0, i, 0, time.UTC).Format("2006-01-02 15:04:05.000 MST")
		fmt.Fprintf(&log, "%s [%d] LOG:  duration: %.3f ms  plan:\n\tQuery Text: SELECT * FROM %s WHERE account_id = %d AND created_at > now() AND kind = 'secret'\n"+
			"\tAppend  (cost=0.29..90.00 rows=108 width=48) (actual time=0.012..%.3f rows=%d loops=1)\n\t  Buffers: shared hit=%d\n%s",
			at, 100+random.IntN(900), ms, table, key, ms-1, rows, blocks, &scans)
	}
	return log.String()
}
