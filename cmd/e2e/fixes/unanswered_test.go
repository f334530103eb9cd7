package fixes

import (
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

// While it is told to, stall ignores every cancel for 9 seconds, as a server does while it compiles a query.
// hotleaf disconnects 4 seconds after the timeout.
const stallSQL = `
CREATE FUNCTION stall(wanted bool) RETURNS bool STABLE LANGUAGE plpgsql AS $$
DECLARE began timestamptz := clock_timestamp();
BEGIN
	WHILE wanted AND clock_timestamp() < began + interval '9 s' LOOP
		BEGIN PERFORM pg_sleep(1); EXCEPTION WHEN query_canceled THEN NULL; END;
	END LOOP;
	RETURN true;
END $$`

// salesStallingOn returns a query that stalls if sales has an index whose definition ends so.
func salesStallingOn(keys string) string {
	return salesByCode + " AND (SELECT stall(EXISTS (SELECT FROM pg_indexes WHERE tablename = 'sales' AND indexdef LIKE '%" + keys + "')))"
}

func withTwins(t *testing.T) uitest.Hotleaf {
	h := e2e.OnDatabase(pgtest.Empty(t, salesSQL, stallSQL))
	h.Home = uitest.NewHome(t)
	return h
}

func TestARewriteThatIgnoresTheCancelTimesOutAndTheSearchGoesOn(t *testing.T) {
	t.Parallel()
	const right = "SELECT id FROM sales WHERE shop IN (777, -777)"
	got := e2e.TryOf(t, e2e.OnDatabase(pgtest.Empty(t, salesSQL, stallSQL)), "-c", "SELECT id FROM sales WHERE shop * shop = 777 * 777",
		"--rewrite", e2e.WriteFile(t, "slow.sql", "SELECT stall(true)"), "--rewrite", e2e.WriteFile(t, "right.sql", right))
	if !got.Complete || got.Query != right || got.FixWith(t, "stall").Result != "timed out" {
		t.Errorf("%+v", got)
	}
}

func TestTheLocksOfAnIndexThatIgnoresTheCancelDoNotFailTheNext(t *testing.T) {
	t.Parallel()
	// The second build would wait for the first one's transaction, since they have the same name.
	got := e2e.TryOf(t, withTwins(t), "--twin", "--timeout", "1s", "-c", salesStallingOn("(code)"),
		"--index", "CREATE INDEX mine ON sales (code)", "--index", "CREATE INDEX mine ON sales (code, id)")
	if !got.Complete || !strings.HasSuffix(got.SQL, "(code, id);") || got.FixWith(t, "(code);").Result != "timed out" {
		t.Errorf("%+v", got)
	}
}

func TestProposeLeavesOutAnIndexThatMakesAQueryIgnoreTheCancel(t *testing.T) {
	t.Parallel()
	workload := e2e.WriteFile(t, "workload.sql", salesStallingOn("(code)")+";\nSELECT id FROM sales WHERE note = 'x';")
	printed := withTwins(t).Output(t, "indexes", "--propose", workload, "--twin", "--timeout", "1s")
	e2e.WantText(t, printed, "ON public.sales (note)", "it makes a query time out")
}
