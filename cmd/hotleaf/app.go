package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui"
)

// commandGroups lists the commands under their headings, in the order of the help. Each has a file of its own.
var commandGroups = []struct {
	title    string
	commands []func(*app) *cobra.Command
}{
	{"Explain and fix one query", []func(*app) *cobra.Command{(*app).runCommand, (*app).tryCommand, (*app).compareCommand}},
	{"Work with many queries", []func(*app) *cobra.Command{(*app).topCommand, (*app).checkCommand, (*app).indexesCommand}},
	{"Read saved plans", []func(*app) *cobra.Command{(*app).openCommand, (*app).diffCommand, (*app).historyCommand}},
	{"Learn with the built-in example", []func(*app) *cobra.Command{
		(*app).learnCommand, (*app).verifyCommand, (*app).sweepCommand, (*app).replayCommand,
	}},
	{otherCommands, []func(*app) *cobra.Command{(*app).dbCommand}},
}

const otherCommands = "Other commands"

// app is one invocation: its flags, and what it has opened.
type app struct {
	flags    flags
	gate     gate
	progress progressPrinter
	signals  signals
	server   private.Server
	lab      *lab.Lab
}

func (a *app) close() {
	if a.lab != nil {
		a.lab.Close()
	}
	// These come last, where neither the progress line nor the explorer draws over them.
	for _, notice := range a.server.TakeNotices() {
		fmt.Fprintln(os.Stderr, units.Printable(notice))
	}
	if err := a.server.Close(); err != nil {
		fail(err)
	}
}

func (a *app) command() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "hotleaf",
		Short: "Find out why a PostgreSQL query is slow, and measure the fix",
		Long: "hotleaf says why a PostgreSQL query is slow, and measures the fix. With no command it starts a private\n" +
			"PostgreSQL with example data, and opens the explorer on a slow query. Press ? there for the keys.",
		Example: `  hotleaf try report.sql --dsn service=staging --twin
  hotleaf --dsn service=staging
  hotleaf open plan.json
  hotleaf learn reading-a-plan
  hotleaf`,
		Version:      version(),
		SilenceUsage: true, SilenceErrors: true, SuggestionsMinimumDistance: 2,
		Args:             knownCommand,
		PersistentPreRun: a.begin,
		RunE:             a.run,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return usage(fmt.Errorf("%w. See %s --help", err, cmd.CommandPath()))
	})
	a.addRunFlags(root)
	a.flags.addTwinFlags(root)
	for _, group := range commandGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			cmd := command(a)
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.SetHelpCommandGroupID(otherCommands)
	root.SetCompletionCommandGroupID(otherCommands)
	root.SetUsageFunc(printUsage)
	return root
}

func (a *app) begin(cmd *cobra.Command, _ []string) {
	warnOfRepeats(cmd)
	if a.flags.redact {
		cmd.SetContext(db.WithMaskedErrors(cmd.Context()))
	}
}

func knownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	hint := "See " + cmd.CommandPath() + " --help"
	if _, err := study.Variant(args[0]); err == nil || strings.HasSuffix(args[0], ".sql") {
		hint = "To explain it: hotleaf run " + args[0]
	} else if strings.ContainsAny(args[0], "./") {
		hint = "To explore a saved plan: hotleaf open " + args[0]
	} else if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		hint = "Did you mean " + similar[0] + "?"
	}
	return usage(fmt.Errorf("there is no command %q. %s", args[0], hint))
}

// takes checks the number of arguments. A most below zero means no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) >= least && (most < 0 || len(args) <= most) {
			return nil
		}
		amount := "too many"
		if len(args) < least {
			amount = "too few"
		}
		return usage(fmt.Errorf("%s arguments. Usage: %s\n%s", amount, cmd.UseLine(), cmd.Example))
	}
}

func (a *app) explore(cmd *cobra.Command, options ui.Options) error {
	a.progress.clear()
	options.Archive = a.archive()
	if a.lab != nil && options.Paging.Workers == 0 {
		options.Paging, _ = a.usualPaging() // a replay reports a folder that it cannot use
	}
	a.signals.setMode(closeExplorer)
	return ui.Run(cmd.Context(), options)
}
