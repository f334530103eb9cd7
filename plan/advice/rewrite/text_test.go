package rewrite_test

import (
	"slices"
	"testing"

	"example.com/hotleaf/plan/advice/rewrite"
)

func (p *testServer) testTexts(t *testing.T) {
	p.schema.TimeZone = "UTC"
	for _, c := range []struct {
		kind      rewrite.Kind
		sql, want string
	}{
		{rewrite.MakeSargable,
			"-- name: Ticks :many\nselect id, 'é'  /* the key */\n  from tick\n where id=@after\n   and at::date -- that day\n = current_date\n LIMIT sqlc.arg(n)",
			"-- name: Ticks :many\nselect id, 'é'  /* the key */\n  from tick\n where id=@after\n   and -- that day\nat >= current_date AND at < current_date + interval '1 day'\n LIMIT sqlc.arg(n)"},
		{rewrite.MakeSargable,
			`EXPLAIN ANALYZE SELECT 1 FROM goal WHERE (note = 'a' AND team = 1) IS NULL AND COALESCE(minute, 0) = 0`,
			`SELECT 1 FROM goal WHERE (note = 'a' AND team = 1) IS NULL AND (minute = 0 OR minute IS NULL)`},
		{rewrite.MakeSargable, `SELECT 1 FROM goal WHERE minute + 1 = 3 AND note::int = 1`, `SELECT 1 FROM goal WHERE minute = 2 AND note::int = 1`},
		{rewrite.MakeSargable, `UPDATE goal SET note = %(note)s WHERE ((minute)+1) = (3)`, `UPDATE goal SET note = %(note)s WHERE minute = 2`},
		{rewrite.MakeSargable, `SELECT 1 FROM goal WHERE note = ? AND player = 3.0`, `SELECT 1 FROM goal WHERE note = ? AND player = 3`},
		{rewrite.MakeSargable, `SELECT 1 FROM tick WHERE id > ? AND date(wall) = ?`, `SELECT 1 FROM tick WHERE id > $1 AND date(wall) = $2 AND wall >= $2::date AND wall <= $2::date + interval '1 day'`},
		{rewrite.MakeSargable,
			`SELECT 1 FROM (SELECT at AS "When" FROM tick) t WHERE ("When" AT TIME ZONE 'America/Havana')::date = '2018-11-04'`,
			`SELECT 1 FROM (SELECT at AS "When" FROM tick) t WHERE ("When" AT TIME ZONE 'America/Havana')::date = '2018-11-04' AND ` +
				`"When" >= timestamp '2018-11-03' AT TIME ZONE 'America/Havana' AND "When" < timestamp '2018-11-06' AT TIME ZONE 'America/Havana'`},
		{rewrite.NotExists,
			"SELECT id FROM team WHERE id NOT IN (\n  SELECT team /* scored */ FROM goal\n  WHERE minute = :m OR note = :'note'\n)",
			"SELECT id FROM team WHERE /* scored */ NOT EXISTS (SELECT 1 FROM goal\n  WHERE (minute = :m OR note = :'note') AND team.id = team)"},
		{rewrite.RowComparison, `SELECT 1 FROM goal WHERE team > :t OR team = :t AND minute > :m`, `SELECT 1 FROM goal WHERE (team, minute) > (:t, :m)`},
		{rewrite.RowComparison, `SELECT 1 FROM roster r WHERE squad > :s OR squad = :s AND score > 0`, `SELECT 1 FROM roster r WHERE (squad, score) > (:s, 0)`},
		{rewrite.Inline, `with "G"(a) as(select team from goal) table "G"`, `with "G"(a) as NOT MATERIALIZED(select team from goal) table "G"`},
		{rewrite.GroupedJoin,
			`SELECT *, (SELECT count(*) FROM goal WHERE team = t.id AND note = :n) FROM team t`,
			"SELECT t.*, (COALESCE(grouped_1.count_1, 0)) AS count FROM team t\n" +
				"LEFT JOIN (SELECT team AS key_1, count(*) AS count_1 FROM goal WHERE note = :n GROUP BY 1) AS grouped_1 ON grouped_1.key_1 = t.id"},
		{rewrite.MergeScans,
			"-- name: Counts :one\nSELECT (SELECT count(*) FROM goal a WHERE a.team = 1), (SELECT max(minute) FROM goal b WHERE b.team = 2)",
			"-- name: Counts :one\nWITH merged_1 AS MATERIALIZED (SELECT count(*) FILTER (WHERE a.team = 1) AS count_1,\n  max(a.minute) FILTER (WHERE a.team = 2) AS max_1\n" +
				"  FROM goal a WHERE (a.team = 1 OR a.team = 2))\nSELECT (SELECT merged_1.count_1 AS count FROM merged_1), (SELECT merged_1.max_1 AS max FROM merged_1)"},
		{rewrite.Inline,
			`WITH s AS (SELECT team, avg(minute) AS m FROM goal WHERE player > 0 GROUP BY 1 UNION ALL SELECT 0, 1.5) SELECT 1 FROM s a, s b WHERE CASE WHEN a.m > 0 THEN b.m / a.m END > 1`,
			`WITH s AS NOT MATERIALIZED (SELECT team, avg(minute) AS m FROM goal WHERE player > 0 GROUP BY 1 UNION ALL SELECT 0, 1.5) SELECT 1 FROM s a, s b WHERE CASE WHEN a.m > 0 THEN b.m / a.m END > 1`},
		{rewrite.Union,
			`SELECT g.note FROM goal g JOIN team t ON t.id = g.team WHERE g.minute = 1 OR t.tier = 2 ORDER BY g.note DESC`,
			"SELECT g.note FROM goal g JOIN team t ON t.id = g.team WHERE g.minute = 1\nUNION ALL\n" +
				"SELECT g.note FROM goal g JOIN team t ON t.id = g.team WHERE t.tier = 2 AND (g.minute = 1) IS NOT TRUE ORDER BY note DESC"},
	} {
		if got := p.rewrites(c.kind, c.sql); !slices.Contains(got, c.want) {
			t.Errorf("%s\n got %q\nwant %q", c.sql, got, c.want)
		}
	}
}

// The rows of these may well agree on any one run, so only a refusal shows that the danger was seen.
func (p *testServer) testRefusals(t *testing.T) {
	for _, c := range []struct {
		kind rewrite.Kind
		sql  string
	}{
		{rewrite.MakeSargable, `SELECT 1 FROM goal WHERE minute + 1 = 3 AND random() < 2`},
		{rewrite.MakeSargable, `SELECT 1 FROM goal WHERE minute + 1 = unheard_of()`},
		{rewrite.MakeSargable, `SELECT 1 FROM tick WHERE at::date = '04/11/2018'`},
		{rewrite.MakeSargable, `SELECT 1 FROM "Back Office"."Player" WHERE ratio + 0.1 = 0.3`},
		{rewrite.MakeSargable, `SELECT minute + 1 = 3 FROM goal`},
		{rewrite.MakeSargable, `WITH goal AS (SELECT 1.5::float8 AS minute) SELECT 1 FROM goal WHERE minute + 1 = 3`},
		{rewrite.MakeSargable, `SELECT 1 FROM goal WHERE coalesce(note <> 'own' AND note::int = 1, false)`},
		{rewrite.MakeSargable, `SELECT 1 FROM tick WHERE (wall::date IN ('2024-03-10', '2024-11-03') OR id = 0) AND 1 / id = 0`},
		{rewrite.MakeSargable, `SELECT 1 FROM goal WHERE CASE WHEN note = 'own' THEN false WHEN note::int = 1 THEN true END`},
		{rewrite.DropDistinct, `SELECT DISTINCT id FROM elder`},
		{rewrite.DropDistinct, `SELECT DISTINCT p."Id" FROM "Back Office"."Player" p JOIN team t ON t.id = p.ratio`},
		{rewrite.DropDistinct, `SELECT DISTINCT a.id FROM team a LEFT JOIN goal b ON b.team = a.id LEFT JOIN team c ON c.id = a.tier AND b.minute = 1 GROUP BY a.id, c.name`},
		{rewrite.GroupedJoin, `SELECT (SELECT avg(ratio) FROM "Back Office"."Player" WHERE score = t.id) FROM team t`},
		{rewrite.TopRowsOfEachGroup, `SELECT t.id, k.id, max(g.minute) FROM team t, tick k, goal g WHERE g.team = t.id AND g.player = k.id GROUP BY 1, 2`},
		{rewrite.OrderForIndex, `SELECT 1 FROM "Back Office"."Player" WHERE score > 0 AND label::int = 7 LIMIT 1`},
		{rewrite.CallOnce, `SELECT 1 FROM goal WHERE minute = fickle()`},
		{rewrite.GroupedJoin, `SELECT (SELECT sum(note::int) FROM goal WHERE team = t.id) FROM team t`},
		{rewrite.GroupedJoin, `SELECT (SELECT count(*) FROM goal WHERE team = t.id AND 6 / minute > 1) FROM team t`},
		{rewrite.GroupedJoin, `SELECT (SELECT count(*) FROM goal WHERE team = t.id) FROM team t FOR UPDATE`},
		{rewrite.GroupedJoin, `SELECT (SELECT sum(t.tier) FROM goal WHERE team = t.id LIMIT 1) FROM team t GROUP BY id`},
		{rewrite.GroupedLookup, `WITH c AS (SELECT * FROM goal WHERE note::int > 0) SELECT (SELECT count(*) FROM c WHERE team = t.id) FROM team t`},
		{rewrite.GroupedLookup, `SELECT (SELECT count(*) FROM goal WHERE team = t.id HAVING count(*) > 1) FROM team t`},
		{rewrite.MergeScans, `SELECT (SELECT sum(note::int) FROM goal WHERE note = '1'), (SELECT sum(note::int) FROM goal WHERE note = '2')`},
		{rewrite.MergeScans, `SELECT (SELECT count(*) FROM goal TABLESAMPLE SYSTEM (50)), (SELECT sum(team) FROM goal TABLESAMPLE SYSTEM (50))`},
		{rewrite.Materialize, `WITH s AS (SELECT note, sum(note::int) FROM goal GROUP BY 1) SELECT * FROM s, team WHERE note = '1'`},
		{rewrite.Inline, `WITH g AS (SELECT * FROM goal LIMIT 5) SELECT 1 FROM g a, g b`},
		{rewrite.Inline, `WITH g AS (DELETE FROM goal RETURNING *) SELECT 1 FROM g a, g b`},
		{rewrite.Inline, `WITH g AS (SELECT * FROM goal TABLESAMPLE SYSTEM (5)) SELECT 1 FROM g a, g b`},
		{rewrite.Inline, `WITH g AS MATERIALIZED (SELECT note FROM goal WHERE note <> 'own') SELECT 1 FROM g WHERE note::int = 1`},
		{rewrite.Inline, `WITH g AS MATERIALIZED (SELECT 9 / minute AS n FROM goal WHERE minute > 0) SELECT 1 FROM (SELECT * FROM g) h WHERE n = 1`},
		{rewrite.Union, `SELECT 1 FROM goal g, team t WHERE t.tier = 0 OR g.minute / t.tier = 1`},
		{rewrite.Union, `SELECT 1 FROM goal g, team t WHERE t.tier = 0 OR g.minute = 1 FOR UPDATE`},
		{rewrite.Union, `SELECT count(*) FROM elder e, goal g WHERE e.v = 1 OR g.minute = 1`},
		{rewrite.NotExists, `SELECT 1 FROM team WHERE id NOT IN (SELECT note::int FROM goal WHERE note <> 'own')`},
		{rewrite.NotExists, `SELECT 1 FROM team WHERE id NOT IN (SELECT club FROM lucky)`},
		{rewrite.NotExists, `SELECT id NOT IN (SELECT player FROM goal) FROM team`},
		{rewrite.TopRowsOfEachGroup, `WITH r AS (SELECT rank() OVER (PARTITION BY team ORDER BY minute) AS n FROM goal) SELECT (SELECT count(*) FROM r) FROM r WHERE n = 1`},
		{rewrite.TopRowsOfEachGroup, `WITH r AS (SELECT team, rank() OVER (PARTITION BY team ORDER BY minute) AS n FROM goal)
			UPDATE team SET tier = (SELECT count(*) FROM r) FROM r WHERE n = 1 AND r.team = id`},
		{rewrite.Inline, `WITH g AS MATERIALIZED (SELECT note FROM goal WHERE note <> 'own') SELECT 1 FROM g WHERE date(note) > '2020-01-01'`},
		{rewrite.Inline, `WITH g AS MATERIALIZED (SELECT minute FROM goal WHERE minute < 2) SELECT 1 FROM g WHERE minute * 2000000000 > 0`},
		{rewrite.Inline, `WITH g AS MATERIALIZED (SELECT note FROM goal WHERE note <> 'own') SELECT 1 FROM g WHERE 'x' ~ note`},
		{rewrite.Inline, `WITH g AS MATERIALIZED (SELECT note FROM goal WHERE note <> 'own') SELECT 1 FROM g WHERE (now() AT TIME ZONE note) IS NULL`},
		{rewrite.Union, `SELECT 1 FROM goal g JOIN team t ON t.id = g.team WHERE g.note::int = 1 OR t.tier = 0`},
		{rewrite.Union, `SELECT 1 FROM goal g, team t WHERE t.tier = 0 OR g.minute = (SELECT tier FROM team WHERE name = 't1')`},
		{rewrite.Union, `SELECT g.count FROM goal g, team t WHERE t.tier = 0 OR g.minute = 1`},
		{rewrite.Union, `SELECT (g).count FROM goal g, team t WHERE t.tier = 0 OR g.minute = 1`},
		{rewrite.Union, `SELECT JSON_ARRAYAGG(minute) FROM goal g, team t WHERE t.tier = 0 OR g.minute = 1`},
		{rewrite.BeforeGrouping, `SELECT JSON_OBJECTAGG(note : minute) FROM goal GROUP BY team HAVING max(minute) > 1`},
		{rewrite.BeforeGrouping, `SELECT max(label) FROM "Back Office"."Player" GROUP BY team HAVING max(label) > 'a' COLLATE "POSIX"`},
		{rewrite.ExistsForCount, `SELECT 1 FROM team t WHERE (SELECT count(*) FROM goal WHERE team = t.id AND note::int = 1) > 0`},
		{rewrite.AvoidOrderedScan, `SELECT label::int FROM "Back Office"."Player" WHERE team = 1 ORDER BY "Id" LIMIT 1`},
		{rewrite.TopRowsOfEachGroup, `SELECT DISTINCT nick FROM "Back Office"."Player"`},
		{rewrite.KeysFirst, `SELECT 1 FROM (SELECT team, count(*) AS n FROM goal GROUP BY 1) g, team t WHERE t.id = g.team AND n > 1`},
		{rewrite.MakeSargable, `SELECT 1 FROM goal WHERE minute + 1 = 3 AND team OPERATOR(public.=) 1`},
		{rewrite.NotExists, `SELECT 1 FROM goal WHERE note NOT IN (SELECT 'own' FROM team) AND note::int > 1`},
		{rewrite.NotExists, `SELECT 1 FROM (SELECT * FROM goal WHERE note NOT IN (SELECT 'own' FROM team)) g WHERE note::int > 1`},
		{rewrite.Union, `SELECT 1 FROM goal WHERE (note IN (SELECT tier::text FROM team) OR note = '2') AND note::int > 1`},
		{rewrite.Materialize, `WITH s AS (SELECT player, 9 / (count(*) - 1) FROM goal GROUP BY 1) SELECT * FROM s, team WHERE player = id`},
		{rewrite.Materialize, `WITH s AS (SELECT player, 9 / (count(1) - 1) FROM goal GROUP BY 1) SELECT * FROM s, team WHERE player = id`},
		{rewrite.ExistsForCount, `SELECT 1 FROM team t, tick k WHERE (SELECT count(*) FROM goal WHERE player = t.tier) > 0 AND k.id / t.tier = 1`},
		{rewrite.MakeSargable, `SELECT * FROM screened`},
		{rewrite.MakeSargable, `SELECT * FROM leak`},
		{rewrite.MakeSargable, `WITH player AS (SELECT 1 AS score) SELECT * FROM scoreless`},
		{rewrite.MakeSargable, `SELECT * FROM daily WHERE last = '2018-11-04'`},
	} {
		if got := p.rewrites(c.kind, c.sql); got != nil {
			t.Errorf("%s\nis rewritten as %q", c.sql, got)
		}
	}
}

func (p *testServer) testTies(t *testing.T) {
	for sql, want := range map[string]rewrite.Nondeterminism{
		`SELECT * FROM team ORDER BY name`:                                                            rewrite.Deterministic,
		`SELECT * FROM team ORDER BY name, id LIMIT 2`:                                                rewrite.Deterministic,
		`SELECT * FROM team ORDER BY name LIMIT 3`:                                                    rewrite.Deterministic,
		`SELECT * FROM team ORDER BY name LIMIT 2`:                                                    rewrite.Tied,
		`SELECT name AS id, tier FROM team ORDER BY id LIMIT 2`:                                       rewrite.Tied,
		`SELECT name FROM team ORDER BY name LIMIT 2`:                                                 rewrite.Deterministic,
		`SELECT note FROM team t JOIN goal g ON g.team = t.id ORDER BY t.id LIMIT 2`:                  rewrite.Tied,
		`SELECT note FROM team t JOIN goal g ON g.team = t.id WHERE t.id = 1 ORDER BY minute LIMIT 2`: rewrite.Tied,
		`SELECT name FROM team t JOIN goal g ON g.team = t.id ORDER BY t.id LIMIT 2`:                  rewrite.Deterministic,
		`SELECT * FROM roster ORDER BY "Id" LIMIT 2`:                                                  rewrite.Deterministic,
		`SELECT * FROM roster ORDER BY club LIMIT 2`:                                                  rewrite.Tied,
		`SELECT * FROM player JOIN team_score USING (club) ORDER BY id LIMIT 2`:                       rewrite.Deterministic,
		`SELECT * FROM tick ORDER BY at LIMIT 2`:                                                      rewrite.SeldomTied,
		`SELECT * FROM lucky`:                                                                         rewrite.AnyRows,
		`SELECT array_agg(id) FROM team`:                                                              rewrite.AnyRows,
		`SELECT * FROM team LIMIT 2`:                                                                  rewrite.AnyRows,
		`SELECT name, count(*) FROM team GROUP BY 1 ORDER BY 2, 1 LIMIT 2`:                            rewrite.Deterministic,
		`SELECT DISTINCT ON (team) * FROM goal ORDER BY team, minute`:                                 rewrite.Tied,
		`SELECT note, row_number() OVER (PARTITION BY team ORDER BY minute) FROM goal`:                rewrite.Tied,
		`SELECT rank() OVER (PARTITION BY team ORDER BY minute) FROM goal`:                            rewrite.Deterministic,
		`SELECT minute, lag(note) OVER (ORDER BY minute), note FROM goal`:                             rewrite.Tied,
		`SELECT lag(name) OVER (ORDER BY id), name FROM team`:                                         rewrite.Deterministic,
	} {
		if got := rewrite.New(sql, &p.schema).Nondeterminism(2); got != want {
			t.Errorf("%s: got %v, want %v", sql, got, want)
		}
	}
}

// An equality in the ON of an outer join settles only the optional side, and only where all of the ON is settled.
func (p *testServer) testTiesAcrossOuterJoins(t *testing.T) {
	for sql, want := range map[string]rewrite.Nondeterminism{
		`SELECT c.name FROM team a LEFT JOIN goal b ON b.team = a.id LEFT JOIN team c ON c.id = a.tier ORDER BY a.id LIMIT 2`:                  rewrite.Deterministic,
		`SELECT c.name FROM team c RIGHT JOIN team a ON c.id = a.tier ORDER BY a.id LIMIT 2`:                                                   rewrite.Deterministic,
		`SELECT c.name FROM tick a LEFT JOIN team c USING (id) ORDER BY a.id LIMIT 2`:                                                          rewrite.Deterministic,
		`SELECT c.name FROM team a LEFT JOIN goal b ON b.team = a.id LEFT JOIN team c ON c.id = a.tier AND b.minute = 1 ORDER BY a.id LIMIT 2`: rewrite.Tied,
		`SELECT b.name FROM team a LEFT JOIN team b ON b.tier = a.id LEFT JOIN team c ON c.tier = b.id ORDER BY c.id LIMIT 2`:                  rewrite.Tied,
	} {
		if got := rewrite.New(sql, &p.schema).Nondeterminism(2); got != want {
			t.Errorf("%s: got %v, want %v", sql, got, want)
		}
	}
}

func (p *testServer) testOneFailedEditSparesTheOthers(t *testing.T) {
	w := rewrite.New(`SELECT 1 FROM team t WHERE tier + 1 = 2 AND
		(SELECT count(*) FROM goal g WHERE team = t.id AND (SELECT count(*) FROM goal WHERE player = g.team) > 0) > 0`, &p.schema)
	var aim rewrite.Aim
	for _, table := range p.schema.Tables {
		aim.Tables = append(aim.Tables, table.Name)
	}
	w.Rewrites(rewrite.ExistsForCount, aim.Open()) // its two changes overlap
	if w.Rewrites(rewrite.MakeSargable, aim.Open()) == nil {
		t.Error("tier + 1 = 2 is no longer rewritten")
	}
}

// The ranges for two days cost more than the cast, so a scan would test them after it.
func TestASargableConditionStillGuardsACast(t *testing.T) {
	t.Parallel()
	const sql = `SELECT id FROM reading WHERE at::date IN ('2024-01-02', '2024-01-04') AND val::int > 5`
	p := newTestServer(t, `CREATE TABLE reading AS SELECT n AS id, timestamp '2024-01-01' + n * interval '1 hour' AS at,
		CASE WHEN n BETWEEN 24 AND 95 THEN n::text ELSE 'none' END AS val FROM generate_series(1, 200) AS n`, sql)
	want, err := p.result(t, sql, false, nil)
	rewrites := p.rewrites(rewrite.MakeSargable, sql)
	if err != nil || len(rewrites) == 0 {
		t.Fatalf("%v, and %d rewrites", err, len(rewrites))
	}
	for _, rewritten := range rewrites {
		got, err := p.result(t, rewritten, false, nil)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %d rows for %d: %v", rewritten, len(got)-1, len(want)-1, err)
		}
	}
}
