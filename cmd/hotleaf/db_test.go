package main

import (
	"testing"

	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/ui/uitest"
)

func TestDatabaseFromSeedToReset(t *testing.T) {
	t.Parallel()
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	wantText(t, h.Output(t, "db", "status"), "not created yet", "No dataset is seeded")
	wantText(t, h.Output(t, "db", "reset"), "nothing to remove")
	wantText(t, h.Output(t, "db", "seed"), "hotspot is ready with the legacy indexes")
	wantText(t, h.Output(t, "db", "status"), "stopped", "Disk used:", " MB", "hotspot", "legacy")

	wantText(t, h.Output(t, "db", "psql", "--", "-XAt", "-c", "CREATE DATABASE my_own",
		"-c", "SELECT count(DISTINCT originator_node_id) || ' originators' FROM gateway_envelopes_meta"), "7 originators")
	wantText(t, h.Output(t, "db", "reset"), "Removed", "hotspot")
	wantText(t, h.Output(t, "db", "status"), "No dataset is seeded")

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
	result := shared(t).Run(t, "db", "psql", "--", "-X", "-c", "SELECT 1/0")
	if result.Code != exitFailed {
		t.Errorf("code %d", result.Code)
	}
	wantText(t, result.Stderr, "division by zero")
}
