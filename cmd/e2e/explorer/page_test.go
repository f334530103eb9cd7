package explorer

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestAPageHasTheQueryAndItsPlansAndRedactMasksThem(t *testing.T) {
	t.Parallel()
	h := e2e.OnDatabase(pgtest.Empty(t, `CREATE TABLE users (id int PRIMARY KEY, email text);
		INSERT INTO users SELECT g, md5(g::text) FROM generate_series(1, 50000) g; ANALYZE`))
	slow := e2e.WriteFile(t, "slow.sql", "SELECT email FROM users WHERE id + 0 = 7 AND email <> 'hunter2'")
	quick := e2e.WriteFile(t, "quick.sql", "SELECT email FROM users WHERE id = 7 AND email <> 'hunter2'")
	before := e2e.WriteFile(t, "before.txt", h.Output(t, "run", slow, "--format", "explain"))
	after := e2e.WriteFile(t, "after.txt", h.Output(t, "run", quick, "--format", "explain"))
	for _, c := range []struct{ args, want []string }{
		{[]string{"run", slow}, []string{"SELECT email", "Seq Scan"}},
		{[]string{"open", before}, []string{"Seq Scan"}},
		{[]string{"try", slow}, []string{"SELECT email", "The plan before", "Seq Scan", "The plan after", "Index Scan"}},
		{[]string{"try", quick}, []string{"SELECT email", "The plan", "Index Scan"}},
		{[]string{"diff", before, after}, []string{"The plan before", "Seq Scan", "The plan after", "Index Scan"}},
		{[]string{"compare", slow, quick, "--runs", "1"}, []string{"SELECT email", "The plan of slow.sql", "The plan of quick.sql"}},
	} {
		args := append(c.args, "--format", "html")
		e2e.WantText(t, h.Output(t, args...), append(c.want, "<!doctype html>", `class="tree"`, "hunter2")...)
		masked := h.Output(t, append(args, "--redact")...)
		e2e.WantText(t, masked, c.want...)
		e2e.WantNoText(t, masked, "hunter2")
	}
}
