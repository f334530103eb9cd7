package rewrite_test

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/introspect"
)

//go:embed testdata/awkward.sql
var awkwardSQL string

// everything names every table, function and operator that the tests do.
const everything = `SELECT date(1), date_trunc(), date_part(), extract(year FROM a), to_char(), timezone(), now(), count(), sum(), min(), max(), row_number(), rank(),
	dense_rank(), lower(), abs(), random(), steady(), fickle(), generate_series(), bool_or(), array_agg(), concat(), to_tsvector(), to_tsquery(), to_timestamp(),
	lag(), array_length(), unnest(), bool_and(), avg(), round(), stddev(), string_agg(), jsonb_agg(), jsonb_build_object(), 1 * 1 / 1 <> 1, 1 ->> 1, 1 LIKE 1
	FROM team, public.team, "Back Office"."Player", player, team_score, public.team_score, goal, public.goal, tick, elder, lucky,
	     roster, public.roster, scoreless, screened, daily, busy, leak`

// A testServer is the database that the tests share.
type testServer struct {
	conn   *pgx.Conn
	schema catalog.Schema
}

// newTestServer makes a database, and looks up the names that a statement has.
func newTestServer(t *testing.T, setup, names string) *testServer {
	config := pgtest.Empty(t, setup)
	guarded := db.New(config)
	defer guarded.Close()
	p := &testServer{}
	err := guarded.Do(t.Context(), db.Policy{}, func(tx *db.Tx) (err error) {
		p.schema, err = introspect.ForStatement(t.Context(), tx, names)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if p.conn, err = pgx.ConnectConfig(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.conn.Close(context.Background()) })
	p.set(t, "jit", "off")
	return p
}

func TestOnAServer(t *testing.T) {
	t.Parallel()
	p := newTestServer(t, awkwardSQL, everything)
	t.Run("output names", p.testOutputNames)
	t.Run("texts", p.testTexts)
	t.Run("refusals", p.testRefusals)
	t.Run("ties", p.testTies)
	t.Run("ties across outer joins", p.testTiesAcrossOuterJoins)
	t.Run("a failed edit", p.testOneFailedEditSparesTheOthers)
	for _, f := range families {
		t.Run(f.name, func(t *testing.T) { p.testSameRows(t, f) })
	}
}

func (p *testServer) set(t *testing.T, name, value string) {
	if _, err := p.conn.Exec(t.Context(), "SELECT set_config($1, $2, false)", name, value); err != nil {
		t.Fatal(err)
	}
}

// rewrites returns those of a kind, aimed at every table, and at each of the names in turn.
func (p *testServer) rewrites(kind rewrite.Kind, sql string) (all []string) {
	aim := rewrite.Aim{Groups: 8, Searches: 100, Kept: float64(len(sql) % 2)} // for either form of a list of keys
	for _, r := range p.schema.Tables {
		aim.Tables = append(aim.Tables, r.Name)
	}
	w := rewrite.New(sql, &p.schema)
	if w == nil {
		return nil
	}
	names := []string{"score", "at"} // views hide these
	for _, e := range w.Exprs {
		names = append(names, e.Name)
	}
	for _, cte := range w.CTEs {
		names = append(names, cte.Name)
	}
	if ignoresNames(kind) {
		names = names[:1]
	}
	for _, aim.Name = range slices.Compact(slices.Sorted(slices.Values(names))) {
		for _, r := range w.Rewrites(kind, aim) {
			if !slices.Contains(all, r.SQL) {
				all = append(all, r.SQL)
			}
		}
	}
	return all
}

// result returns a statement's columns, and then its rows, which are sorted unless the statement ends in an order.
// A value such as 2.5::numeric is bound as that type, as a driver may do.
func (p *testServer) result(t *testing.T, sql string, ordered bool, values []string) ([]string, error) {
	bound, err := sqltext.Bind(sql, nil)
	if err != nil {
		return nil, err
	}
	var args [][]byte
	var types []uint32
	for _, value := range values[:len(bound.Params)] {
		value, typeName, isTyped := strings.Cut(value, "::")
		types = append(types, 0)
		if isTyped {
			known, _ := p.conn.TypeMap().TypeForName(typeName)
			types[len(types)-1] = known.OID
		}
		if value == "NULL" {
			args = append(args, nil)
		} else {
			args = append(args, []byte(value))
		}
	}
	reader := p.conn.PgConn().ExecParams(t.Context(), bound.SQL, args, types, nil, nil)
	lines := []string{""}
	for _, field := range reader.FieldDescriptions() {
		lines[0] += fmt.Sprint(field.Name, field.DataTypeOID)
	}
	for reader.NextRow() {
		var line strings.Builder
		for _, value := range reader.Values() {
			fmt.Fprintf(&line, "%q %t,", value, value == nil)
		}
		lines = append(lines, line.String())
	}
	if !ordered {
		slices.Sort(lines[1:])
	}
	_, err = reader.Close()
	return lines, err
}
