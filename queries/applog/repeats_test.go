package applog

import (
	"fmt"
	"strings"
	"testing"
)

// times repeats a text, with a rising number for each N in it.
func times(count int, text string) string {
	var out strings.Builder
	for i := range count {
		out.WriteString(strings.ReplaceAll(text, "#N", fmt.Sprint(i+10)))
	}
	return out.String()
}

const (
	railsStart  = "Started GET \"/parcels\" for 127.0.0.1\nProcessing by ParcelsController#index as HTML\n"
	railsParent = "  Parcel Load (0.3ms)  SELECT * FROM parcels\n"
	railsChild  = "  Courier Load (0.3ms)  SELECT * FROM couriers WHERE id = $1  [[\"id\", #N]]\n  ↳ app/views/parcels/index.html.erb:5\n"
	railsEnd    = "Completed 200 OK in 61ms\n"

	djangoParent = "(0.001) SELECT * FROM parcels; args=()\n"
	djangoChild  = "(0.001) SELECT * FROM couriers WHERE id = #N; args=(#N,)\n"
	djangoEnd    = "[30/Dec/2026 10:00:00] \"GET /parcels/ HTTP/1.1\" 200 512\n"
)

func railsRequest(tag string, children int) string {
	return tagged(tag, railsStart+railsParent+times(children, railsChild)+railsEnd)
}

func tagged(tag, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(tag + line)
	}
	return out.String()
}

func TestAQuerySentManyTimesInOneRequestIsFound(t *testing.T) {
	const hibernateChild = "Hibernate: select * from couriers where id=?\n10:00:00.1 [main] TRACE bind - binding parameter (1:INTEGER) <- [#N]\n"
	for name, c := range map[string]struct{ log, want string }{
		"the longest of two requests": {railsRequest("", 6) + railsRequest("", 30), "N+1: sent 30 times in one request"},
		"too few":                     {railsRequest("", 4), ""},
		"once in each request":        {times(40, railsStart+railsParent+railsChild+railsEnd), ""},
		"from the cache":              {railsStart + railsParent + times(30, "  CACHE"+railsChild) + railsEnd, ""},
		"tagged requests at once":     {times(20, tagged("[r#N] ", railsStart)) + times(20, tagged("[r#N] ", railsChild)) + times(20, tagged("[r#N] ", railsEnd)), ""},
		"untagged requests at once":   {times(8, railsStart) + times(8, railsChild) + times(8, railsEnd), ""},
		"beside another request": {
			tagged("[a] ", railsStart) + times(7, tagged("[a] ", railsChild)+railsRequest("[b#N] ", 1)) + tagged("[a] ", railsEnd), "N+1: sent 7 times in one request",
		},
		"only ends are marked":  {djangoParent + times(8, djangoChild) + djangoEnd, "N+1: sent 8 times in one request"},
		"once before each end":  {djangoParent + times(30, djangoChild+djangoEnd), ""},
		"no marks":              {djangoParent + times(25, djangoChild), "N+1: sent 25 times in a row"},
		"no marks or parent":    {times(25, djangoChild), ""},
		"no marks, by turns":    {times(25, djangoParent+djangoChild), ""},
		"no marks, with pauses": {djangoParent + times(25, "2026-12-30 10:#N:00,000 DEBUG "+djangoChild), ""},
		"polling":               {djangoParent + times(25, "(0.001) SELECT * FROM jobs WHERE id = 1; args=(1,)\n"), ""},
		"Hibernate":             {"Hibernate: select * from parcels\n" + times(12, hibernateChild), "N+1: sent 12 times in a row"},
		"a batch": {
			"Started POST \"/a\"\n==>  Preparing: INSERT INTO t VALUES (?)\n" + times(20, "==> Parameters: #N(Integer)\n") + railsEnd, "",
		},
		"Phoenix": {
			"[info] GET /parcels\n" + times(9, "[debug] QUERY OK db=0.1ms\nSELECT c0.\"id\" FROM \"couriers\" AS c0 WHERE (c0.\"id\" = $1) [#N]\n") + "[info] Sent 200 in 9ms\n",
			"N+1: sent 9 times in one request",
		},
	} {
		got := ""
		for _, q := range mustRead(t, c.log).Queries {
			if q.Repeat != nil {
				got += q.Repeat.Title()
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestARepeatSaysWhereItIsAndHowToFixIt(t *testing.T) {
	for child, want := range map[string]string{
		railsChild: "One request sent it 12 times (N+1), starting at line 4 of test.log, from app/views/parcels/index.html.erb:5. Each call is a round trip to the server. " +
			"Fetch the rows for all the values in one query: in Rails, with includes or preload.",
		strings.ReplaceAll(railsChild, "#N", "7"):                      "run it once and keep the result",
		strings.ReplaceAll(railsChild, "SELECT * FROM", "DELETE FROM"): "Write all the rows with one statement",
	} {
		log := mustRead(t, railsStart+railsParent+times(12, child)+railsEnd)
		if got := log.Queries[1].Repeat.Message("test.log"); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
