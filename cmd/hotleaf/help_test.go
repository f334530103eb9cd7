package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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

func TestEveryFlagIsInOneGroup(t *testing.T) {
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		cmd.InitDefaultHelpFlag()
		cmd.InitDefaultVersionFlag()
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			groups := 0
			for _, group := range flagGroups {
				if group.flagsOf(cmd).Lookup(flag.Name) != nil {
					groups++
				}
			}
			if groups != 1 && !flag.Hidden {
				t.Errorf("%s --%s is in %d of flagGroups, want 1", cmd.CommandPath(), flag.Name, groups)
			}
		})
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	root := (&app{}).command()
	root.InitDefaultCompletionCmd()
	check(root)
}

func TestHelpStartsWithTheUsersOwnQuery(t *testing.T) {
	var h uitest.Hotleaf
	help := h.Output(t, "try", "--help")
	rest := help
	for _, next := range []string{"Examples:\n  hotleaf try report.sql", "Common flags:", "--index ", "The built-in example:", "--indexes "} {
		var found bool
		if _, rest, found = strings.Cut(rest, next); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", next, help)
		}
	}
	for _, empty := range []string{"(default 0s)", "(default [])", "(default )"} {
		if strings.Contains(help, empty) {
			t.Errorf("the help shows %s", empty)
		}
	}
	e2e.WantText(t, h.Output(t, "run", "--help"), "V3b-merged  V3b")
	e2e.WantText(t, h.Output(t, "--help"), "Explain and fix one query:\n  run ", "Other commands:\n  db ")
}
