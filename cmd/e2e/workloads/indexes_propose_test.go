package workloads

import (
	"os/exec"
	"path/filepath"
	"slices"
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
	e2e.WantText(t, propose(), "2 indexes of", "for 3 of 4 queries", "Measured on", "No query got worse", "broken.sql has no plan", "bytes of WAL",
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
	e2e.WantText(t, printed, "WHERE state = 'lost'", "for 1 of 2 queries", "A rewrite may cure owner.sql")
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
