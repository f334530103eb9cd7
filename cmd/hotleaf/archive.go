package main

import (
	"github.com/spf13/cobra"

	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
)

func (f *flags) addRedactFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.redact, "redact", false, "hide the query's constants in what is printed or saved")
}

func (f *flags) addSaveFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.save, "save", "", "save the run to a `FILE`, which you can open later without a database")
	f.addRedactFlag(cmd)
}

// mask masks a result's constants in place, under --redact.
func (a *app) mask(result interface{ Redact() }) {
	if a.flags.redact {
		result.Redact()
	}
}

// masked returns a run, or under --redact a masked copy of it.
func (a *app) masked(run *engine.Run) *engine.Run {
	if a.flags.redact {
		return run.Redacted()
	}
	return run
}

func (a *app) archive() *archive.Archive {
	home, _ := server.Home() // without a home there is no history, which the archive reports when it is used
	return archive.New(home, a.flags.redact)
}
