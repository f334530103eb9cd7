package fixes

import (
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/ui/uitest"
)

func TestDatabaseFromSeedToReset(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	e2e.WantText(t, h.Output(t, "db", "status"), "not created yet", "No dataset is loaded")
	e2e.WantText(t, h.Output(t, "db", "reset"), "nothing to remove")
	e2e.WantText(t, h.Output(t, "db", "seed"), "hotspot is ready with the legacy indexes")
	e2e.WantText(t, h.Output(t, "db", "status"), "stopped", "Disk used:", " MB", "hotspot", "legacy")

	e2e.WantText(t, h.Output(t, "db", "psql", "--", "-XAt", "-c", "CREATE DATABASE my_own",
		"-c", "SELECT count(DISTINCT originator_node_id) || ' originators' FROM gateway_envelopes_meta"), "7 originators")
	e2e.WantText(t, h.Output(t, "db", "reset"), "Removed", "hotspot")
	e2e.WantText(t, h.Output(t, "db", "status"), "No dataset is loaded")

	private, err := server.Start(t.Context(), server.Options{Home: h.Home})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = private.Close() }()
	if out, err := private.Psql("my_own", "", "-X", "-c", "SELECT").CombinedOutput(); err != nil {
		t.Errorf("reset removed a database that hotleaf did not make: %v\n%s", err, out)
	}
}

func TestFailingPsqlFailsTheCommand(t *testing.T) {
	t.Parallel()
	result := e2e.Shared(t).Run(t, "db", "psql", "--", "-X", "-c", "SELECT 1/0")
	if result.Code != e2e.ExitFailed {
		t.Errorf("code %d", result.Code)
	}
	e2e.WantText(t, result.Stderr, "division by zero")
}
