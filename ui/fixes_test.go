package ui

import (
	"testing"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/tune"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/screen/try"
)

// The sales of shop 777 are the oldest, which a walk from the newest meets last.
const salesSQL = `CREATE TABLE sales (id int PRIMARY KEY, shop int, state text, note text);
INSERT INTO sales SELECT n, CASE WHEN n <= 400 THEN 777 ELSE n % 40 END, CASE WHEN n % 9 = 0 THEN 'opened' ELSE 'sold' END, repeat('x', 120)
FROM generate_series(1, 20000) AS n;
CREATE INDEX by_shop ON sales (shop); CREATE INDEX by_state ON sales (lower(state)); ANALYZE sales`

func TestWhyNotPricesAnIndexOrSaysWhyItCannotServe(t *testing.T) {
	e := connect(t, salesSQL).runSQL("SELECT * FROM sales WHERE shop = 777 AND state = 'sold' ORDER BY id DESC LIMIT 5")
	e.finish("Y").expect("sales_pkey in use, at cost", "by_shop costs", "the chosen plan", "by_state cannot serve", "It can search by")
	e.finish("down", "enter").expect("by_shop")
	if len(e.session.Request.Settings) == 0 {
		t.Fatal("the plan with the index was not run")
	}
	e.runSQL("SELECT * FROM orders")
	if left := e.session.Request.Settings; len(left) > 0 {
		t.Errorf("plan types stay off for the next query: %v", left)
	}
}

func TestTheRankingFillsInAndEnterAdoptsARewrite(t *testing.T) {
	const right, wrong = "SELECT id FROM sales WHERE shop IN (777, -777)", "SELECT id FROM sales WHERE id = 1"
	search := func(e *explorer, rewrites ...string) *explorer {
		e.update(try.Start{Search: tune.Search{Rewrites: rewrites}})
		return e
	}
	e := connect(t, salesSQL).runSQL("SELECT id FROM sales WHERE shop * shop = 777 * 777")
	search(e, right, "SELECT pg_sleep(30)").await("fewer buffers").expect("waiting", "Esc stops")
	e.finish("esc").expect("The search was stopped", "gives the same rows")

	search(e, wrong, right).finish().finish("down", "enter").expect("different rows, so it is not used")
	e.finish("up", "enter").expect("The rewrite is now the query")
	if got := e.session.Request.Query.Source; got != right {
		t.Errorf("the query is %q", got)
	}
}

func TestParametersAreOfferedValuesThatSurviveAnEdit(t *testing.T) {
	e := connect(t, salesSQL)
	all, _ := queries.Parse("by-state.sql", "SELECT * FROM sales WHERE state = $1", nil)
	e.update(screen.Offer{Queries: all})
	e.finish().expect("sales.state", "sold common, 89% of the rows", "opened rare")
	e.finish("open", "enter").expect("0 rows") // what is typed is not completed to a choice
	e.finish("p").expect("› open", "sold common").finish("down", "down", "enter").expect("2,222 rows")
	e.runSQL("SELECT id FROM sales WHERE state = $1 AND id <= 90").expect("10 rows")
}
