package engine

import (
	"context"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/request"
)

func TestOnlyAFaultOfItsOwnRejectsARewrite(t *testing.T) {
	t.Parallel()
	config := pgtest.Empty(t, "CREATE TABLE t (a int); GRANT SELECT ON t TO PUBLIC; REVOKE SELECT ON pg_index FROM PUBLIC")
	e := New(func(context.Context, request.Data, Reporter) (Place, error) { return Place{Config: config}, nil })
	t.Cleanup(e.Disconnect)
	all, err := queries.Parse("q", "TABLE t", nil)
	if err != nil {
		t.Fatal(err)
	}
	r := request.Request{Query: all[0], Role: "pg_signal_backend"} // any role that may not read pg_index
	j, err := OnSite(t.Context(), e, r, Silent, func(s *Site) (*Job, error) { return s.Bind(t.Context(), r) })
	if err != nil {
		t.Fatal(err)
	}
	if forecast, err := j.forecast(t.Context(), "SELECT b FROM t"); err != nil || !forecast.Rejected {
		t.Errorf("a column that does not exist: %+v, %v", forecast, err)
	}
	for _, other := range []string{"SELECT a AS b FROM t", "SELECT a::bigint FROM t", "SELECT a, a FROM t"} {
		if forecast, err := j.forecast(t.Context(), other); err != nil || !forecast.Rejected {
			t.Errorf("%s has other columns: %+v, %v", other, forecast, err)
		}
	}
	if forecast, err := j.forecast(t.Context(), "SELECT a FROM t"); err == nil || forecast.Rejected {
		t.Errorf("a catalog that cannot be read: %+v, %v", forecast, err)
	}
}
