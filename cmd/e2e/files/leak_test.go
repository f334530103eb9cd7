package files

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

const hooksSchema = `
	CREATE TYPE plan AS ENUM ('free', 'unseen_label');
	CREATE TABLE hook (id int, email text, token text, n int, pin int, kind plan);
	INSERT INTO hook SELECT g, 'unseen' || g % 6 || '@mail.example', 'unseen_' || md5((g % 6)::text), g, 73730000 + g, 'free' FROM generate_series(1, 30000) g;
	CREATE POLICY own ON hook USING (token <> 'unseen_policy');
	ANALYZE hook;
	CREATE FUNCTION vet(t text, code text) RETURNS bool STABLE LANGUAGE plpgsql AS $$
		BEGIN RAISE 'bad user %', t USING ERRCODE = code, HINT = t, DETAIL = t; END $$;
	CREATE FUNCTION look(t text) RETURNS bool STABLE LANGUAGE plpgsql AS $$
		BEGIN RETURN t::regclass IS NULL; END $$`

func TestAStoredRunHoldsOnlyWhatWasShownAndReopensTheSame(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, hooksSchema)
	dsn := "host='" + config.Host + "' user=" + config.User + " dbname=" + config.Database
	for _, sql := range []string{
		"SELECT id FROM hook WHERE n = 4242",
		"SELECT id FROM hook WHERE pin > 99999999 AND email = 'typed@mail.example' AND n <> 4242",
		"SELECT id FROM hook WHERE n + 1 = 4242 AND kind = 'free'",
	} {
		h, saved := uitest.Hotleaf{Home: uitest.NewHome(t)}, filepath.Join(t.TempDir(), "run.json")
		findings := func(args ...string) string {
			_, rest, _ := strings.Cut(h.Output(t, append(args, "--format", "json")...), `"findings"`)
			rest, _, _ = strings.Cut(rest, `"notices"`)
			return rest
		}
		live := findings("run", "--dsn", dsn, "-c", sql, "--save", saved)
		e2e.WantText(t, live, "CREATE INDEX")
		e2e.WantNoText(t, e2e.FileText(t, saved)+e2e.FileText(t, h.Home+"/history/*"), "unseen", `"7373`)
		for _, from := range []string{saved, "history:last"} {
			if reopened := findings("open", from); reopened != live {
				t.Errorf("%s reopens as\n%s\nand was\n%s", from, reopened, live)
			}
		}
		masked := findings("open", saved, "--redact")
		e2e.WantText(t, masked, "CREATE INDEX")
		e2e.WantNoText(t, masked, "= 4242", "typed@")
	}
}

func TestRedactMasksWhatTheServerSays(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, hooksSchema))
	fine := e2e.WriteFile(t, "fine.sql", "SELECT id FROM hook")
	for expression, says := range map[string]string{
		"email::int":                   "invalid input syntax for type integer: '?'",
		"vet(email, 'P0001')":          "a function raised an error",
		"vet(email, '42703')":          "undefined column (SQLSTATE 42703)",
		"look(token)":                  "undefined table",
		"current_setting(token)":       "undefined object",
		"convert_to('a', token::name)": "invalid parameter value",
	} {
		file := e2e.WriteFile(t, "q.sql", "SELECT "+expression+" FROM hook")
		plain := h.Run(t, "run", file)
		e2e.WantText(t, plain.Stderr, "unseen")
		for _, args := range [][]string{
			{"run", file}, {"try", file}, {"compare", fine, file, "--runs", "1", "--format", "json"},
			{"check", file, "--format", "junit"}, {"indexes", "--propose", file},
		} {
			got := h.Run(t, append(args, "--redact")...)
			e2e.WantNoText(t, got.Stdout+got.Stderr, "unseen")
			if args[0] == "run" {
				e2e.WantExit(t, got, e2e.ExitFailed, says)
			}
		}
	}
}

func TestTheExamplesParameterNamesAreFreeOnAnotherSchema(t *testing.T) {
	t.Parallel()
	const booking = "CREATE TABLE booking AS SELECT g AS id, g % 50 AS hotel FROM generate_series(1, 2000) g; ANALYZE booking"
	const emptyExample = `CREATE TABLE gateway_envelopes_meta (originator_node_id int, originator_sequence_id bigint, topic bytea);
		CREATE TABLE gateway_envelope_blobs ()`
	file := e2e.WriteFile(t, "q.sql", "SELECT * FROM booking WHERE hotel = ANY(@cursor_node_ids::int[]) LIMIT @row_limit")
	for _, schema := range [][]string{{booking}, {booking, emptyExample}} {
		h := e2e.OnDatabase(pgtest.Empty(t, schema...))
		e2e.WantText(t, h.Output(t, "run", file, "--param", "cursor_node_ids={7,8}", "--param", "row_limit=3"), "{7,8}")
		e2e.WantExit(t, h.Run(t, "run", file), e2e.ExitFailed, "needs values for cursor_node_ids")
		e2e.WantNoText(t, h.Run(t, "check", file).Stdout, "gateway")
	}
}

func TestTheExplorerMasksItsOwnRuns(t *testing.T) {
	t.Parallel()
	s := e2e.Shared(t).Start(t, "run", "--redact", "--dataset", e2e.WriteFile(t, "hooks.sql", hooksSchema), "-c", "SELECT id FROM hook WHERE token = 'typed' || 4242")
	s.WaitFor("no index on token")
	s.Press("t")
	s.WaitFor("Every fix, the best first", "what it shows")
	e2e.WantNoText(t, s.Raw(), "typed", "unseen")
	s.Quit()
}

func TestRedactMasksWhatSessionsSayOfThemselves(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t)
	other := config.Copy()
	other.RuntimeParams["application_name"] = "web unseen@mail.example"
	conn, err := pgx.ConnectConfig(t.Context(), other)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if _, err = conn.Exec(t.Context(), "BEGIN; SET app.tenant = unseen"); err != nil {
		t.Fatal(err)
	}
	masked := e2e.OnDatabase(config).Output(t, "top", "--live", "--redact", "--format", "json")
	e2e.WantText(t, masked, "SET app.tenant = '?'")
	e2e.WantNoText(t, masked, "unseen")
}
