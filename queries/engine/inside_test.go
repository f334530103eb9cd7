package engine_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

const functionsSQL = `
CREATE TABLE product (id int PRIMARY KEY, price int); INSERT INTO product SELECT generate_series(1, 500);
CREATE TABLE review (product int REFERENCES product DEFERRABLE INITIALLY DEFERRED, stars int, pad text);
INSERT INTO review SELECT 1 + g % 400, g % 5, repeat('x', 300) FROM generate_series(1, 6000) AS g;
CREATE FUNCTION rating(p int) RETURNS numeric LANGUAGE plpgsql STABLE AS $$ BEGIN RETURN (SELECT avg(stars) FROM review WHERE product = p); END $$;
CREATE FUNCTION twice(p int) RETURNS numeric LANGUAGE sql STABLE AS $$ SELECT 1; SELECT 2 * rating(p) FROM product WHERE id = p $$;
CREATE FUNCTION price(p int) RETURNS int LANGUAGE plpgsql STABLE AS $$ BEGIN RETURN (SELECT price FROM product WHERE id = p % 500 + 1); END $$;
CREATE FUNCTION down(p int) RETURNS int LANGUAGE plpgsql STABLE AS $$ BEGIN RETURN (SELECT down(p - 1) FROM product WHERE id = p); END $$;
CREATE FUNCTION recount() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM count(*) FROM review WHERE product = NEW.id; RETURN NEW; END $$;
CREATE TRIGGER recount AFTER UPDATE ON product FOR EACH ROW EXECUTE FUNCTION recount();
ANALYZE`

func TestInside(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, functionsSQL)
	engineOn := func(place engine.Place) *engine.Engine {
		e := engine.New(func(context.Context, request.Data, engine.Reporter) (engine.Place, error) { return place, nil })
		t.Cleanup(e.Disconnect)
		return e
	}
	private, own := engineOn(engine.Place{Config: config, Private: pgtest.Server(t)}), engineOn(engine.Place{Config: config})
	run := func(t *testing.T, e *engine.Engine, sql string) *engine.Run {
		t.Helper()
		r := ask(t, "q", sql)
		r.Warmups, r.AllowWrites = 1, !strings.HasPrefix(sql, "SELECT")
		return mustRun(t, e, r)
	}
	scan := run(t, own, "SELECT count(*) FROM review WHERE stars < 0").Plan.Total.Buffers.Shared()

	for _, c := range []struct{ sql, place string }{
		{"SELECT rating(id) FROM product WHERE id <= 8", "rating()"},
		{"SELECT twice(id) FROM product WHERE id <= 8", "rating()"},
		{"UPDATE product SET price = 1 WHERE id <= 8", "recount()"},
		{"DELETE FROM product WHERE id > 492", "a foreign key's trigger"},
	} {
		t.Run(c.sql, func(t *testing.T) {
			got := run(t, private, c.sql)
			statements := got.Plan.Inside.Statements
			at := slices.IndexFunc(statements, func(s plan.Statement) bool { return s.Plan.Costliest().Relation == "review" })
			if at < 0 || statements[at].Place() != c.place || statements[at].Calls != 8 || statements[at].Blocks != 8*scan {
				t.Fatalf("want 8 scans of %d buffers in %s, got %+v", scan, c.place, got.Plan.Inside)
			}
			if total := got.Plan.Total.Buffers.Shared(); total < 8*scan || total > 9*scan {
				t.Errorf("the whole has %d buffers, with 8 scans of %d", total, scan)
			}
			if !strings.Contains(got.Findings[0].Fix.SQL(), "ON public.review (product") {
				t.Errorf("the first finding is %+v", got.Findings[0])
			}
			tree := got.Tree()
			shown := tree.Plan.Nodes[slices.IndexFunc(tree.Plan.Nodes, func(n *plan.Node) bool { return n.Relation == "review" })]
			if shown.Self.Buffers.Shared() != 8*scan || shown.Actual.Loops != 8 || tree.Plan.Total.Buffers.Shared() != got.Plan.Total.Buffers.Shared() {
				t.Errorf("the tree has %v buffers, and %v in %v loops of the scan", tree.Plan.Total.Buffers, shown.Self.Buffers, shown.Actual.Loops)
			}
		})
	}

	t.Run("many calls are counted, and not all read", func(t *testing.T) {
		inside := run(t, private, "SELECT sum(price(g)) FROM generate_series(1, 3000) AS g").Plan.Inside
		if len(inside.Statements) != 1 || inside.Statements[0].Calls != 3000 || inside.Statements[0].AtLeast || !strings.Contains(inside.Note, "too many calls") {
			t.Errorf("%+v", inside)
		}
	})

	t.Run("a recursion counts each buffer once", func(t *testing.T) {
		got := run(t, private, "SELECT down(30) + down(31) + (SELECT count(*) FROM review)").Plan
		if s := got.Inside.Statements; len(s) != 1 || s[0].Calls != 63 || s[0].Blocks > got.Total.Buffers.Shared()-scan {
			t.Errorf("of %d buffers: %+v", got.Total.Buffers.Shared(), s)
		}
	})

	t.Run("the user's server gives the source and the tables", func(t *testing.T) {
		inside := run(t, own, "SELECT rating(id) FROM product WHERE id <= 8").Plan.Inside
		if inside.Statements != nil || len(inside.Functions) != 1 || !strings.Contains(inside.Functions[0].Source, "avg(stars)") || !strings.Contains(inside.Note, "--twin") {
			t.Fatalf("%+v", inside)
		}
		if want := (plan.Read{Schema: "public", Table: "review", Scans: 8, Rows: 48000, Blocks: 8 * scan}); inside.Reads[0] != want {
			t.Errorf("got %+v, want %+v", inside.Reads[0], want)
		}
	})

	t.Run("a plain query is not run again", func(t *testing.T) {
		var steps []string
		got, err := private.Run(t.Context(), ask(t, "q", "TABLE product"), func(p engine.Progress) { steps = append(steps, p.Step) })
		if err != nil || !slices.Equal(steps, []string{"Running q"}) || got.Plan.Inside.Reads != nil {
			t.Errorf("%v, after %q", err, steps)
		}
	})

	t.Run("without the module the plan says why", func(t *testing.T) {
		// A role without privileges cannot load it, which is what a missing library comes to.
		limited := config.Copy()
		limited.User = "reader_" + config.Database
		pgtest.Exec(t, config, "CREATE ROLE "+limited.User+" LOGIN; GRANT SELECT ON product, review TO PUBLIC")
		defer pgtest.Exec(t, config, "DROP ROLE "+limited.User)
		got := run(t, engineOn(engine.Place{Config: limited, Private: pgtest.Server(t)}), "SELECT rating(1)").Plan
		if !got.Analyzed || got.Inside.Statements != nil || !strings.Contains(got.Inside.Note, "auto_explain") {
			t.Errorf("%+v", got.Inside)
		}
	})

	t.Run("a query that times out shows what it read", func(t *testing.T) {
		r := ask(t, "q", "SELECT pg_sleep(60 + count(*)) FROM review")
		r.Timeout = time.Second
		_, err := own.Run(t.Context(), r, engine.Silent)
		unfinished, ok := errors.AsType[*engine.UnfinishedError](err)
		if !ok {
			t.Fatal(err)
		}
		want := []plan.Read{{Schema: "public", Table: "review", Scans: 1, Rows: 6000, Blocks: scan}}
		if got := unfinished.Estimate; !slices.Equal(got.Plan.Inside.Reads, want) || !strings.Contains(report.Verdict(got.Analysis), "6,000 rows in 1 scan") {
			t.Errorf("%+v: %s", got.Plan.Inside, report.Verdict(got.Analysis))
		}
	})

	t.Run("a refusal comes before the parameters", func(t *testing.T) {
		for _, sql := range []string{"UPDATE product SET price = $1", "SELECT setval('s', $1)", "SELECT FROM product WHERE id = $1 FOR UPDATE"} {
			pgtest.Exec(t, config, "CREATE SEQUENCE IF NOT EXISTS s")
			_, err := own.Run(t.Context(), ask(t, "q", sql), engine.Silent)
			if _, asks := errors.AsType[*engine.MissingParamsError](err); asks || !db.NeedsTwin(err) {
				t.Errorf("%s: %v", sql, err)
			}
		}
	})
}
