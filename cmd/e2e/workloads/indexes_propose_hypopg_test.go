//go:build services

package workloads

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
)

func TestProposeAsksHypoPG(t *testing.T) {
	t.Parallel()
	config, want := pgtest.Empty(t, playersSQL), []string{"an estimate"}
	// It is packaged for one of the servers that are tested.
	if e2e.AddHypoPG(t, config) {
		want = []string{"an estimate, with HypoPG", "2 indexes (about", "help 3 of 4 queries"}
	}
	printed := e2e.OnDatabase(config).Output(t, "indexes", "--propose", folderOf(t, playerQueries))
	e2e.WantText(t, printed, want...)
	e2e.WantNoText(t, printed, "Measured")
}
