package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

func TestEveryCommandHasExamples(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) || cmd.Short == "" {
			t.Errorf("%s has no example of itself, or no summary", cmd.CommandPath())
		}
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check((&app{}).command())
	var h uitest.Hotleaf
	e2e.WantText(t, h.Output(t, "--version"), "hotleaf version ")
	e2e.WantText(t, h.Output(t, "completion", "bash"), "__start_hotleaf")
	e2e.WantText(t, h.Output(t, "__complete", "run", "--indexes", ""), "covering")
}
