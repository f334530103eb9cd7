package workloads

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

// The rows of team 7 come last, so that a walk along an index on rank passes all the others.
const playersSQL = `
CREATE TABLE teams (id int PRIMARY KEY);
INSERT INTO teams SELECT generate_series(0, 99);
CREATE TABLE players (id int PRIMARY KEY, team int REFERENCES teams, club int, city int, coach int, rank int, nick text, bio text);
INSERT INTO players SELECT n, CASE WHEN n > 19000 THEN 7 ELSE 8 + n % 90 END, n % 4, n % 2003, n % 1999, n * 7919 % 19000 + n / 19001 * 19000, 'p' || n, repeat('x', 300)
FROM generate_series(1, 20000) AS n;
CREATE INDEX players_club ON players (club);
ANALYZE;`

var playerQueries = map[string]string{
	"city.sql":    "-- calls: 100\nSELECT * FROM players WHERE city = 5",
	"both.sql":    "SELECT * FROM players WHERE city = 5 AND coach = 5",
	"page.sql":    "SELECT * FROM players WHERE club = 2 ORDER BY nick LIMIT 5",
	"healthy.sql": "SELECT * FROM players WHERE id = 5",
	"broken.sql":  "SELECT * FROM nowhere",
}

type printedProposal struct {
	Measured bool
	Complete bool
	Warnings []string
	Bytes    int64
	Script   string
	Worse    []string
	Proposed []struct {
		SQL   string
		Bytes int64
		Helps []string
	}
}

func (p printedProposal) helped() (names []string) {
	for _, index := range p.Proposed {
		names = append(names, strings.Join(slices.Sorted(slices.Values(index.Helps)), "+"))
	}
	return names
}

func TestProposeMeasuresOneSetOnASeed(t *testing.T) {
	t.Parallel()
	h, folder, seed := e2e.Shared(t), folderOf(t, playerQueries), e2e.WriteFile(t, "players.sql", playersSQL)
	propose := func(more ...string) string {
		return h.Output(t, append([]string{"indexes", "--propose", folder, "--dataset", seed}, more...)...)
	}
	e2e.WantText(t, propose(), "2 indexes (", "help 3 of 4 queries", "Measured on", "No query got worse", "broken.sql has no plan", "bytes of WAL",
		"CREATE INDEX CONCURRENTLY", "-- DROP INDEX CONCURRENTLY public.players_club;")
	small := e2e.Decode[printedProposal](t, propose("--budget", "500kB", "--format", "json"))
	if !small.Measured || small.Bytes > 500<<10 || !slices.Equal(small.helped(), []string{"both.sql+city.sql"}) {
		t.Errorf("within the budget: %+v", small)
	}
	e2e.WantText(t, h.Output(t, "indexes", filepath.Join(folder, "city.sql"), "--dataset", seed), "Foreign keys without an index", "players_team_fkey")
}

func TestProposeNamesAQueryThatGetsWorse(t *testing.T) {
	t.Parallel()
	folder := folderOf(t, map[string]string{
		"best.sql": "-- calls: 1000\nSELECT * FROM players ORDER BY rank LIMIT 1",
		"walk.sql": "SELECT * FROM players WHERE team = 7 ORDER BY rank LIMIT 1",
	})
	seed := e2e.WriteFile(t, "players.sql", playersSQL+"CREATE INDEX ON players (team)")
	p := e2e.Decode[printedProposal](t, e2e.Shared(t).Output(t, "indexes", "--propose", folder, "--dataset", seed, "--budget", "500kB", "--format", "json"))
	if !slices.Equal(p.Worse, []string{"walk.sql"}) || !slices.Equal(p.helped(), []string{"best.sql"}) {
		t.Errorf("%+v", p)
	}
}

func TestProposeEstimatesWhereItMayNotBuild(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, playersSQL)
	h, folder := e2e.OnDatabase(config), folderOf(t, playerQueries)
	writeIn(t, folder, "odd\nDROP TABLE players; --.sql", "SELECT * FROM players WHERE bio = 'secret' AND city = 9")
	printed := h.Output(t, "indexes", "--propose", folder, "--redact")
	e2e.WantText(t, printed, "This set is an estimate", "--twin", "about")
	e2e.WantNoText(t, printed, "Measured", "secret")
	const indexes = "SELECT count(*)::text FROM pg_indexes WHERE tablename = 'players'"
	e2e.Observe(t, config).Await(t, 0, indexes, "2")

	writeIn(t, folder, "insert.sql", "-- calls: 5,000\nINSERT INTO players (id) VALUES ($1)")
	p := e2e.Decode[printedProposal](t, h.Output(t, "indexes", "--propose", folder, "--format", "json"))
	if p.Measured || len(p.Proposed) != 1 || !slices.Contains(p.Proposed[0].Helps, "city.sql") {
		t.Fatalf("only the index for 100 calls is worth 5,000 inserts: %+v", p)
	}
	psql := exec.Command("psql", "-X", strings.TrimPrefix(h.Env[0], e2e.DSNVariable+"="))
	psql.Stdin = strings.NewReader(p.Script)
	if out, err := psql.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	e2e.Observe(t, config).Await(t, 0, indexes, "3")
	e2e.WantExit(t, h.Run(t, "indexes", "--budget", "1MB"), e2e.ExitUsage, "go with --propose")
}

func TestProposeCuresOnATwinAQueryThatTimesOut(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, playersSQL, "CREATE EXTENSION pg_stat_statements")
	h := e2e.OnDatabase(config)
	h.Home = pgtest.Home(t)
	slow := e2e.WriteFile(t, "slow.sql", "SELECT (SELECT max(rank) FROM players AS other WHERE other.nick = players.nick) FROM players")
	monitor := e2e.WriteFile(t, "monitor.sql", "SELECT count(*) FROM pg_stat_statements") // which no twin can run
	e2e.WantText(t, h.Output(t, "indexes", "--propose", slow, monitor, "--twin", "--timeout", "3s"),
		"twin of", "ON public.players (nick", "from a timeout to", "were not run again", "monitor.sql")
	e2e.Observe(t, config).Await(t, 0, "SELECT count(*)::text FROM pg_indexes WHERE tablename = 'players'", "2")
}

func TestAnInterruptedProposalIsAnEstimate(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, playersSQL)
	folder := folderOf(t, map[string]string{"a.sql": playerQueries["city.sql"], "b.sql": "SELECT pg_sleep(60)"})
	s := e2e.OnDatabase(config).Start(t, "indexes", "--propose", folder)
	s.WaitFor("First set of indexes", "players (city)")
	e2e.Observe(t, config).Await(t, time.Minute, "SELECT count(*)::text FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'", "1")
	s.Press("ctrl+c")
	e2e.WantInterrupted(t, s)
	e2e.WantText(t, s.Screen(), "the search was stopped", "This set is an estimate", "players (city)")
}

func TestProposeSizesAPartialIndexAndNamesWhatNeedsARewrite(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, ticketsSQL, "UPDATE tickets SET state = 'lost' WHERE id % 500 = 0", "VACUUM ANALYZE tickets"))
	folder := folderOf(t, map[string]string{
		"lost.sql": "SELECT * FROM tickets WHERE state = 'lost' ORDER BY opened", "owner.sql": "SELECT * FROM tickets WHERE owner + 1 = 8",
	})
	printed := h.Output(t, "indexes", "--propose", folder, "--budget", "64kB")
	e2e.WantText(t, printed, "WHERE state = 'lost'", "help 1 of 2 queries", "A rewrite or another fix may help owner.sql")
}

// PostgreSQL 18 recounts in an index build only if autovacuum is on, so this test bites on the earlier versions.
func TestProposeCreditsNoIndexWithARecountOnAClone(t *testing.T) {
	t.Parallel()
	// While no page counts as all-visible, the count reads the whole table. After a recount it reads only players_city.
	setup := []string{playersSQL, "CREATE INDEX players_city ON players (city)", "VACUUM players", "UPDATE pg_class SET relallvisible = 0 WHERE relname = 'players'"}
	source, clone := pgtest.Primary(t), pgtest.Primary(t)
	pgtest.Exec(t, source.Config(t, "postgres"), setup...)
	pgtest.Exec(t, clone.Config(t, "postgres"), append(setup, "COMMENT ON DATABASE postgres IS 'hotleaf: disposable'")...)
	folder := folderOf(t, map[string]string{"coach.sql": "SELECT * FROM players WHERE coach = 5", "count.sql": "SELECT count(*) FROM players WHERE city < 1500"})
	got := e2e.Decode[struct {
		Queries []struct {
			Name   string
			Before float64 `json:"before_blocks"`
			After  float64 `json:"after_blocks"`
		}
	}](t, e2e.Shared(t).Output(t, "indexes", "--propose", folder, "--format", "json",
		"--dsn", source.URL(pgtest.Superuser, "postgres"), "--clone", clone.URL(pgtest.Superuser, "postgres")))
	if len(got.Queries) != 2 {
		t.Fatalf("%+v", got)
	}
	for _, q := range got.Queries {
		if gains := q.Before > 2*q.After; gains != strings.Contains(q.Name, "coach") {
			t.Errorf("only coach.sql gains by an index: %+v", q)
		}
	}
}

func TestTheTimeLimitGivesTheBestSetSoFar(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, playersSQL))
	// The query that wants an index is never run, so only its plan can give the set.
	folder := folderOf(t, map[string]string{"a.sql": "SELECT pg_sleep(600)", "b.sql": playerQueries["city.sql"]})
	p := e2e.Decode[printedProposal](t, h.Output(t, "indexes", "--propose", folder, "--time-limit", "300ms", "--timeout", "10m", "--format", "json"))
	if p.Complete || !slices.Equal(p.helped(), []string{"b.sql"}) {
		t.Errorf("%+v", p)
	}
	e2e.WantText(t, strings.Join(p.Warnings, " "), "time limit of 300ms")
	e2e.WantExit(t, h.Run(t, "indexes", "--propose", folder, "--time-limit", "0s"), e2e.ExitUsage, "above zero")
}

func TestTheExplorerShowsAFirstSetWhileTheQueriesRun(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, playersSQL, "CREATE TABLE pause AS SELECT 0 AS seconds")
	folder := folderOf(t, map[string]string{"a.sql": "SELECT pg_sleep(seconds) FROM pause", "b.sql": playerQueries["city.sql"]})
	s := e2e.OnDatabase(config).Start(t, "check", folder, "--timeout", "10m")
	s.WaitFor("Check of 2 queries")
	pgtest.Exec(t, config, "UPDATE pause SET seconds = 600")
	s.Press("U")
	s.WaitFor("First set of indexes", "players (city)", "Running a.sql")
	s.Press("esc")
	s.WaitFor("Proposed indexes", "the search was stopped")
	s.Quit()
}

const bookingsSQL = `
CREATE TABLE guest (id int PRIMARY KEY, code int UNIQUE, name text);
INSERT INTO guest SELECT n, n FROM generate_series(1, 2000) AS n;
CREATE TABLE booking (id int PRIMARY KEY, guest int REFERENCES guest ON DELETE CASCADE);
INSERT INTO booking SELECT n, 1 + n % 2000 FROM generate_series(1, 10000) AS n;
CREATE INDEX ON booking (guest);
CREATE TABLE "Charge" (booking int REFERENCES booking ON DELETE CASCADE, cents int);
INSERT INTO "Charge" SELECT 1 + n % 10000, n FROM generate_series(1, 20000) AS n;
CREATE TABLE card (code int REFERENCES guest (code) ON UPDATE CASCADE ON DELETE SET NULL);
INSERT INTO card SELECT 1 + n % 2000 FROM generate_series(1, 20000) AS n;
ANALYZE;`

func TestProposeCountsTheWorkOfCascades(t *testing.T) {
	t.Parallel()
	h, seed := e2e.Shared(t), e2e.WriteFile(t, "bookings.sql", bookingsSQL)
	const charge, card = "foreign key Charge (booking)", "foreign key card (code)"
	for sql, want := range map[string][]string{
		"DELETE FROM guest WHERE id = 5": {charge, card},
		"WITH gone AS (DELETE FROM booking WHERE id = 5 RETURNING id) INSERT INTO guest SELECT -id FROM gone": {charge},
		"UPDATE guest SET code = -code WHERE id = 5":                                                          {card},
		"UPDATE guest SET name = 'x' WHERE id = 5":                                                            nil,
	} {
		p := e2e.Decode[printedProposal](t, h.Output(t, "indexes", "--propose", e2e.WriteFile(t, "q.sql", sql), "--dataset", seed, "--format", "json"))
		if !slices.Equal(p.helped(), want) || p.Measured != (want != nil) {
			t.Errorf("%s: %+v", sql, p)
		}
	}

	// Only the explorer can run a write for a proposal. The write's own buffers then include the lookups.
	s := h.Start(t, "check", e2e.WriteFile(t, "q.sql", "DELETE FROM booking WHERE id <= 20"), "--dataset", seed, "--allow-writes")
	s.WaitFor("Check of 1 query")
	s.Press("U")
	s.WaitFor("Proposed indexes", "Measured on", "q.sql and "+charge)
	s.Quit()
}

func TestEstimatedSizesAreThoseOfTheBuiltIndexes(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, `
		CREATE TABLE sized AS SELECT n AS single, n % 10000 AS triple, n % 150 AS many, (n % 150)::numeric AS amount, md5(n::text) AS digest,
			'Name' || n % 3000 AS name, n % 200 AS a, n % 400 AS b, jsonb_build_object('k', 'v' || n % 500, 'rest', repeat('x', 100)) AS data
		FROM generate_series(1, 30000) AS n;
		CREATE TABLE parted (region int, owner int) PARTITION BY LIST (region);
		CREATE TABLE parted_0 PARTITION OF parted FOR VALUES IN (0);
		CREATE TABLE parted_1 PARTITION OF parted FOR VALUES IN (1);
		INSERT INTO parted SELECT n % 2, n FROM generate_series(1, 60000) AS n;
		ANALYZE sized, parted_0, parted_1`)
	queries := map[string]string{"parted.sql": "SELECT * FROM parted WHERE region = 1 AND owner = 5"}
	for i, test := range []string{"single = 5", "triple = 5", "many = 5", "amount = 5", "digest = 'x'", "lower(name) = 'name5'", "a = 5 ORDER BY b LIMIT 1", "data ->> 'k' = 'v5'"} {
		queries[strconv.Itoa(i)+".sql"] = "SELECT * FROM sized WHERE " + test
	}
	p := e2e.Decode[printedProposal](t, e2e.OnDatabase(config).Output(t, "indexes", "--propose", folderOf(t, queries), "--format", "json"))
	if len(p.Proposed) != len(queries) {
		t.Errorf("%+v", p)
	}
	for _, index := range p.Proposed {
		_, definition, _ := strings.Cut(index.SQL, " ON ")
		definition, _, _ = strings.Cut(definition, ";")
		pgtest.Exec(t, config, "DROP INDEX IF EXISTS built", "CREATE INDEX built ON "+definition)
		built, _ := strconv.ParseFloat(e2e.Observe(t, config)("SELECT coalesce(sum(pg_relation_size(relid)), pg_relation_size('built'))::text FROM pg_partition_tree('built')"), 64)
		ratio := float64(index.Bytes) / built
		if ratio < 0.85 || ratio > 1.15 {
			t.Errorf("%s takes %.0f bytes, and was estimated at %d", definition, built, index.Bytes)
		}
	}
}

func TestProposeKeepsTheFixOfATimeoutThatThePlannerThinksCheap(t *testing.T) {
	t.Parallel()
	// The function is said to cost nothing, and it sleeps for each row that reaches it.
	seed := e2e.WriteFile(t, "players.sql", playersSQL+`
		CREATE FUNCTION slow(n int) RETURNS bool LANGUAGE plpgsql STABLE COST 0.001 AS 'BEGIN PERFORM pg_sleep(0.01); RETURN true; END'`)
	folder := folderOf(t, map[string]string{
		"slow.sql":   "SELECT * FROM players WHERE slow(id) AND city = 5",
		"insert.sql": "-- calls: 1000000\nINSERT INTO players (id) VALUES (0)",
	})
	e2e.WantText(t, e2e.Shared(t).Output(t, "indexes", "--propose", folder, "--dataset", seed, "--timeout", "3s", "--allow-volatile"), "players (city)", "from a timeout to")
}

func TestACandidateThatHangsLeavesTheCloneAsItWas(t *testing.T) {
	t.Parallel()
	// The source runs the query at once. On the clone it sleeps as soon as there is a new index, and so in the middle of a trial.
	const pause = `CREATE FUNCTION pause() RETURNS bool LANGUAGE plpgsql STABLE AS $$ BEGIN
		IF (SELECT count(*) FROM pg_index WHERE indrelid = 'players'::regclass) > 2 THEN PERFORM pg_sleep(600); END IF; RETURN true; END $$`
	source, clone := pgtest.Primary(t), pgtest.Primary(t)
	pgtest.Exec(t, source.Config(t, "postgres"), playersSQL, pause)
	pgtest.Exec(t, clone.Config(t, "postgres"), playersSQL, pause, "COMMENT ON DATABASE postgres IS 'hotleaf: disposable'")
	file := e2e.WriteFile(t, "city.sql", "SELECT *, (SELECT pause()) FROM players WHERE city = 5")
	propose := func(more ...string) string {
		return e2e.Shared(t).Output(t, append([]string{"indexes", "--propose", file,
			"--dsn", source.URL(pgtest.Superuser, "postgres"), "--clone", clone.URL(pgtest.Superuser, "postgres")}, more...)...)
	}
	e2e.WantText(t, propose("--time-limit", "2s", "--timeout", "10m"), "time limit of 2s", "This set is an estimate")
	e2e.WantText(t, propose("--timeout", "3s"), "No index is proposed", "players (city)", "it makes city.sql time out")
	e2e.Observe(t, clone.Config(t, "postgres")).Await(t, 0, "SELECT count(*)::text FROM pg_indexes WHERE tablename = 'players'", "2")
}

func TestAProposalDoesNotVouchForAStatementThatWasOnlyPlanned(t *testing.T) {
	t.Parallel()
	folder := folderOf(t, map[string]string{"read.sql": "SELECT * FROM players WHERE city = 5", "lock.sql": "SELECT * FROM players WHERE city = 6 FOR UPDATE"})
	printed := e2e.OnDatabase(pgtest.Empty(t, playersSQL)).Output(t, "indexes", "--propose", folder, "--twin")
	e2e.WantText(t, printed, "were only planned: lock.sql", "No query that was run again got worse")
}

func TestAPartitionThatLacksItsSiblingsIndexGetsOne(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, `CREATE TABLE events (part int, kind int, body text) PARTITION BY LIST (part);
		CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1); CREATE TABLE events_2 PARTITION OF events FOR VALUES IN (2);
		CREATE TABLE events_3 PARTITION OF events FOR VALUES IN (3); CREATE TABLE events_4 PARTITION OF events FOR VALUES IN (4);
		INSERT INTO events SELECT 1 + n % 4, n % 4999, repeat('x', 200) FROM generate_series(1, 40000) AS n;
		CREATE INDEX ON events_1 (kind); CREATE INDEX ON events_2 (kind); CREATE INDEX ON events_4 (kind); ANALYZE`))
	file := e2e.WriteFile(t, "q.sql", "SELECT * FROM events WHERE kind = 7")
	propose := []string{"indexes", "--propose", file, "--twin", "--format", "json"}
	got := e2e.Decode[printedProposal](t, h.Output(t, propose...))
	if !got.Measured || len(got.Proposed) != 1 || !strings.HasSuffix(got.Proposed[0].SQL, "events_3 (kind);") {
		t.Errorf("got %+v", got)
	}
	if planned := e2e.Decode[printedProposal](t, h.Output(t, append(propose, "--no-analyze")...)); planned.Measured {
		t.Errorf("no query ran, but got %+v", planned)
	}
	e2e.WantText(t, h.Output(t, "run", file), "events_3 takes")
}
