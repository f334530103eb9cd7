package workloads

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestALoggedQueryRunsWithTheTypesThatItWasBoundAs(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, ticketsSQL))
	for _, c := range []struct{ sql, filter, runs, verdict string }{
		{"SELECT * FROM tickets WHERE id = $1", "((id)::numeric = '7'::numeric)", "SELECT * FROM tickets WHERE id = $1::numeric", "finding"},
		{"SELECT * FROM tickets WHERE id = $1", "(id = 7)", "SELECT * FROM tickets WHERE id = $1", "ok"},
		{"SELECT * FROM tickets WHERE id = $1", "(id = '7'::gone)", "SELECT * FROM tickets WHERE id = $1", "ok"},
		{"DELETE FROM tickets WHERE id = $1", "((id)::numeric = $1)", "DELETE FROM tickets WHERE id = $1::numeric", "finding"},
	} {
		log := e2e.WriteFile(t, "server.log", "LOG:  duration: 9.0 ms  plan:\n\tQuery Text: "+c.sql+"\n\tQuery Parameters: $1 = '7'\n"+
			"\tSeq Scan on tickets  (cost=0.00..1.00 rows=1 width=4)\n\t  Filter: "+c.filter+"\n")
		got := e2e.Decode[struct {
			Queries []struct{ Query, Verdict string }
		}](t, h.Run(t, "check", log, "--format", "json").Stdout).Queries
		if len(got) != 1 || got[0].Query != c.runs || got[0].Verdict != c.verdict {
			t.Errorf("%s with %s gives %+v", c.sql, c.filter, got)
		}
	}
}
