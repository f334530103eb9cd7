package engine_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
)

const shopSQL = `CREATE TABLE orders AS SELECT i AS id, i % 10 AS shop FROM generate_series(1, 1000) i; CREATE SEQUENCE runs`

// fault is the shop workload's verdict on rows.
type fault string

func (f fault) Fault() string { return string(f) }

// bindShop binds a workload that the engine has never heard of. It fills in @shop, and distrusts a query with a LIMIT.
func bindShop(_ context.Context, j *engine.Job) error {
	if !j.Query.Uses("shop") {
		return nil
	}
	j.Call = j.CallWith(map[string]string{"shop": j.Site.Defaults})
	j.Binding = engine.Binding{Conditions: []string{"one shop"}, Round: j.Settings["work_mem"], Tip: "Try another shop."}
	j.CheckRows = func(context.Context) (engine.RowCheck, error) {
		if strings.Contains(j.Query.Source, "LIMIT") {
			return fault("cut short"), nil
		}
		return fault(""), nil
	}
	return nil
}

func newEngine(t *testing.T) *engine.Engine {
	t.Parallel()
	place := engine.Place{Config: pgtest.Empty(t, shopSQL), Name: "shop", Defaults: "3", Settings: map[string]string{"jit": "off", "work_mem": "1MB"}}
	e := engine.New(func(context.Context, request.Data, engine.Reporter) (engine.Place, error) { return place, nil })
	e.Binder = bindShop
	t.Cleanup(e.Disconnect)
	return e
}

func ask(t *testing.T, name, sql string) request.Request {
	t.Helper()
	all, err := queries.Parse(name, sql, nil)
	if err != nil {
		t.Fatal(err)
	}
	return request.Request{Query: all[0]}
}

func mustRun(t *testing.T, e *engine.Engine, r request.Request) *engine.Run {
	t.Helper()
	run, err := e.Run(t.Context(), r, engine.Silent)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestAWorkloadBindsWhatTheUserDoesNot(t *testing.T) {
	e := newEngine(t)
	r := ask(t, "q", "SELECT * FROM orders WHERE shop = @shop AND id <= @most")
	for _, c := range []struct {
		given map[string]string
		shop  string
		rows  float64
	}{
		{map[string]string{"most": "3"}, "3", 1},
		{map[string]string{"most": "3", "shop": "4"}, "4", 0},
		{map[string]string{"most": "1000", "shop": `\N`}, `\N`, 0},
	} {
		r.Params = c.given
		run := mustRun(t, e, r)
		if run.Params["shop"] != c.shop || run.Plan.Root.Rows().Value != c.rows || run.Title != "q · one shop" || run.Tip == "" {
			t.Errorf("given %v: %q ran with %v and gave %v rows", c.given, run.Title, run.Params, run.Plan.Root.Rows())
		}
	}

	r.Params = nil
	_, err := e.Run(t.Context(), r, engine.Silent)
	missing, ok := errors.AsType[*engine.MissingParamsError](err)
	if !ok || !slices.Equal(missing.Params, []engine.Param{{Name: "most", Type: "integer"}}) {
		t.Errorf("got %v", err)
	}
	r.Generic = true
	if run := mustRun(t, e, r); run.Plan.Analyzed || run.Conditions != "one shop · generic" {
		t.Errorf("without a value, %q was run", run.Title)
	}
}

func TestARunSaysWhereAndHowItRan(t *testing.T) {
	e := newEngine(t)
	r := ask(t, "q", "TABLE orders")
	r.Settings = map[string]string{"work_mem": "2MB"}
	if _, known := e.Origin(r.Data); known {
		t.Error("an origin is known before any connection")
	}
	run := mustRun(t, e, r)
	if from, _ := e.Origin(r.Data); from != run.Origin || from.Short() != "shop · private" || from.Version < 13 {
		t.Errorf("the engine says %+v, and the run %+v", from, run.Origin)
	}
	if want := fmt.Sprintf("q · shop · PostgreSQL %d · private", run.Origin.Version); run.Heading() != want {
		t.Errorf("got %q, want %q", run.Heading(), want)
	}
	if !maps.Equal(run.Settings, map[string]string{"jit": "off", "work_mem": "2MB"}) || len(run.Facts.Tables) != 1 {
		t.Errorf("settings %v, tables %v", run.Settings, run.Facts.Tables)
	}
}

func TestAQueryRunsOnlyAsOftenAsAsked(t *testing.T) {
	e := newEngine(t)
	r := ask(t, "q", "SELECT nextval('runs')")
	r.AllowWrites, r.AllowVolatile, r.Warmups, r.Runs = true, true, 2, 3
	mustRun(t, e, r)
	r.NoAnalyze = true
	mustRun(t, e, r)
	counted := mustRun(t, e, ask(t, "q", "SELECT generate_series(1, last_value) FROM runs"))
	if runs := counted.Plan.Root.Rows().Value; runs != 5 {
		t.Errorf("it ran %v times, want 5", runs)
	}
}

func TestATimeoutComesWithTheEstimate(t *testing.T) {
	e := newEngine(t)
	r := ask(t, "q", "SELECT count(*) FROM orders a, orders b, orders c, orders d")
	r.Timeout = 200 * time.Millisecond
	_, err := e.Run(t.Context(), r, engine.Silent)
	unfinished, ok := errors.AsType[*engine.UnfinishedError](err)
	if !ok || unfinished.Estimate.Plan.Analyzed || unfinished.Estimate.Request.NoAnalyze {
		t.Errorf("got %v", err)
	}
}

func TestAnOperationWaitsForItsTurn(t *testing.T) {
	e := newEngine(t)
	e.AwaitTurn()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := e.Run(ctx, ask(t, "q", "SELECT"), engine.Silent)
	if _, connected := e.Origin(request.Data{}); connected || !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("out of turn: connected %t, error %v", connected, err)
	}
	e.EndTurn()
	mustRun(t, e, ask(t, "q", "SELECT"))
}
