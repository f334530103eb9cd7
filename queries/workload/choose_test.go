package workload

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/samples"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// onHotels gives work a runner on a new database of hotels, and the queries of some SQL.
func onHotels(t *testing.T, r request.Request, sql string, work func(Runner, []Item)) {
	t.Helper()
	place := engine.Place{Config: pgtest.Empty(t, readFile(t, "testdata/hotels.sql"))}
	e := engine.New(func(context.Context, request.Data, engine.Reporter) (engine.Place, error) { return place, nil })
	t.Cleanup(e.Disconnect)
	all, err := queries.Parse("q", sql, nil)
	if err != nil {
		t.Fatal(err)
	}
	var items []Item
	for _, q := range all {
		items = append(items, Item{Name: q.Name, File: "q", Query: q})
		items[len(items)-1].readComments()
	}
	_, err = engine.OnSite(t.Context(), e, r, engine.Silent, func(site *engine.Site) (bool, error) {
		work(Runner{Site: site, Request: r, Progress: engine.Silent}, items)
		return true, nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func mustRun(t *testing.T, runner Runner, items []Item) []*Outcome {
	t.Helper()
	outcomes, err := runner.Run(t.Context(), items)
	if err != nil || len(outcomes) != len(items) {
		t.Fatalf("%d of %d queries ran: %v", len(outcomes), len(items), err)
	}
	return outcomes
}

func TestChosenValuesReachARowAndTheirPinsReachItAgain(t *testing.T) {
	t.Parallel()
	onHotels(t, request.Request{AllowWrites: true}, readFile(t, "testdata/hotel_queries.sql"), func(runner Runner, items []Item) {
		first := mustRun(t, runner, items)
		for i, o := range first {
			if !o.Found() {
				t.Errorf("%s found no row with %v: %v, %v", o.Name, o.Values, o.Err, o.Unrun)
			}
			pins := runner.Pin(t.Context(), o)
			for name, pin := range pins {
				pin.Value = "" // as a baseline of the user's database keeps it
				pins[name] = pin
			}
			items[i].RecallPins(pins, o.Digest())
			items[i].RecallPlain(o.Plain, o.Digest())
		}
		for i, o := range mustRun(t, runner, items) {
			if !maps.Equal(o.Values, first[i].Values) {
				t.Errorf("%s had %v, and from its pins %v", o.Name, first[i].Values, o.Values)
			}
		}
	})
}

// A range that takes in the whole table would hide a missing index.
func TestARangeAloneGetsFewRows(t *testing.T) {
	t.Parallel()
	const sql = `SELECT * FROM booking; SELECT * FROM booking WHERE id >= $1; SELECT * FROM booking WHERE id < $1; SELECT * FROM booking WHERE id BETWEEN $1 AND $2`
	onHotels(t, request.Request{}, sql, func(runner Runner, items []Item) {
		outcomes := mustRun(t, runner, items)
		all := outcomes[0].Run.Plan.Root.Rows().Value
		for _, o := range outcomes[1:] {
			if rows := o.Run.Plan.Root.Rows().Value; rows == 0 || rows > all/20 {
				t.Errorf("%s returns %g of %g rows with %v", o.Query.Source, rows, all, o.Values)
			}
		}
	})
}

func TestOnlyValuesThatAreNoDataArePlain(t *testing.T) {
	t.Parallel()
	const sql = `UPDATE booking SET nights = nights + @more, state = @state WHERE id = @id AND (@hotel::int IS NULL OR hotel_id = @hotel) AND @really::boolean`
	onHotels(t, request.Request{AllowWrites: true}, sql, func(runner Runner, items []Item) {
		o := mustRun(t, runner, items)[0]
		if want := map[string]string{"more": "1", "hotel": queries.Null, "really": "true"}; !maps.Equal(o.Plain, want) {
			t.Errorf("the plain values are %v, want %v", o.Plain, want)
		}
		if pinned := slices.Collect(maps.Keys(runner.Pin(t.Context(), o))); !slices.Equal(pinned, []string{"id"}) {
			t.Errorf("%v are pinned, want only id", pinned)
		}
		if len(o.Notices) != 1 || !strings.HasSuffix(o.Notices[0], "-- params: more = '1'") {
			t.Errorf("the value that was made up has the notices %q", o.Notices)
		}
	})
}

func TestAFailureOnChosenValuesIsNotTheQuerysFault(t *testing.T) {
	t.Parallel()
	const sql = `SELECT date_trunc($1, made) FROM booking WHERE id = $2;
		-- params: 1 = 'fortnight', 2 = 7
		SELECT date_trunc($1, made) FROM booking WHERE id = $2`
	onHotels(t, request.Request{}, sql, func(runner Runner, items []Item) {
		outcomes := mustRun(t, runner, items)
		guessed, given := outcomes[0], outcomes[1]
		if guessed.Err != nil || guessed.Unrun == nil || !strings.HasPrefix(guessed.Unrun.Error(), "it failed with the parameter values that hotleaf chose") {
			t.Errorf("with chosen values, the error is %v, and it was not run because %v", guessed.Err, guessed.Unrun)
		}
		if given.Err == nil {
			t.Error("with the user's own values, it did not fail")
		}
	})
}

func TestNoRowIsReadForAQueryThatIsOnlyPlanned(t *testing.T) {
	t.Parallel()
	onHotels(t, request.Request{}, `DELETE FROM booking WHERE id = $1 AND hotel_id = $2`, func(runner Runner, items []Item) {
		o := mustRun(t, runner, items)[0]
		fromRow := func(pin samples.Pin) bool { return pin.CTID != "" }
		if o.ValuesFrom != fromStatistics || slices.ContainsFunc(slices.Collect(maps.Values(o.chosen)), fromRow) {
			t.Errorf("the values came from %s: %+v", o.ValuesFrom, o.chosen)
		}
	})
}

func TestMadeUpValuesThatMatchNothingMeasureNothing(t *testing.T) {
	t.Parallel()
	onHotels(t, request.Request{}, `SELECT * FROM hotel h JOIN generate_series($1::int, $2::int) AS n ON h.id + n = 0`, func(runner Runner, items []Item) {
		if o := mustRun(t, runner, items)[0]; !o.Empty() {
			t.Errorf("with %v it counts as measured: %v, %v", o.Values, o.Err, o.Unrun)
		}
	})
}
