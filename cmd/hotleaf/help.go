package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpWidth is the width at which the descriptions of flags wrap.
const helpWidth = 100

// A flagGroup is one heading in a command's help.
type flagGroup struct {
	title string
	// names lists the flags in the order in which they are shown. A flag that means something else in one
	// command is listed for it as COMMAND:FLAG.
	names []string
}

// flagGroups has every flag of every command, the common ones first and the built-in example's last.
var flagGroups = []flagGroup{
	{"Common flags", []string{
		"dsn", "command", "param", "twin", "index", "rewrite", "finding", "all", "baseline", "update", "top",
		"propose", "budget", "check", "live", "count", "sort", "window", "plan", "step", "slices", "replay:workers",
		"max-pages", "resume", "time-limit", "timeout", "no-descriptions", "help", "version",
	}},
	{"Output", []string{"format", "table", "save", "redact", "fail-on"}},
	{"How the query runs", []string{"set", "role", "no-analyze", "generic", "runs", "warmups", "no-timing"}},
	{"What the query may do", []string{"allow-writes", "allow-function", "allow-volatile", "allow-unparsed"}},
	{"Measuring on a copy of your tables", []string{"twin-limit", "refresh-twin", "clone"}},
	{"Data for the private database (without --dsn)", []string{"dataset", "fill", "rows", "table-rows", "seed:workers"}},
	{"The built-in example", []string{
		"indexes", "mix", "cursor", "topics", "limit", "rows-per-entry", "omit-originator", "no-fill", "seed",
	}},
}

// flagsOf returns those of cmd's visible flags that are in the group.
func (g flagGroup) flagsOf(cmd *cobra.Command) *pflag.FlagSet {
	set := pflag.NewFlagSet(g.title, pflag.ContinueOnError)
	set.SortFlags = false
	for _, name := range g.names {
		flag := cmd.Flags().Lookup(strings.TrimPrefix(name, cmd.Name()+":"))
		if flag == nil || flag.Hidden {
			continue
		}
		shown := *flag
		// pflag would print these empty values as if they were defaults.
		if slices.Contains([]string{"0s", "[]"}, shown.DefValue) {
			shown.DefValue, shown.Value = "", unsetValue{flag.Value}
		}
		set.AddFlag(&shown)
	}
	return set
}

// unsetValue hides a flag's value from the help. pflag decides by a value's Go type whether to print its default.
type unsetValue struct{ pflag.Value }

func (unsetValue) String() string { return "" }

// printUsage replaces cobra's usage text, which has all the flags in one block.
func printUsage(cmd *cobra.Command) error {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "  %s COMMAND\n", cmd.CommandPath())
	}
	if cmd.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", cmd.Example)
	}
	writeCommands(&text, cmd)
	for _, group := range flagGroups {
		if set := group.flagsOf(cmd); set.HasFlags() {
			fmt.Fprintf(&text, "\n%s:\n%s", group.title, set.FlagUsagesWrapped(helpWidth))
		}
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&text, "\nFor more about a command: %s COMMAND --help\n", cmd.CommandPath())
	}
	_, err := io.WriteString(cmd.OutOrStderr(), text.String())
	return err
}

func writeCommands(text *strings.Builder, parent *cobra.Command) {
	heading := ""
	for _, cmd := range parent.Commands() {
		if cmd.Hidden {
			continue
		}
		if title := cmp.Or(cmd.GroupID, "Commands"); title != heading {
			heading = title
			fmt.Fprintf(text, "\n%s:\n", title)
		}
		fmt.Fprintf(text, "  %-*s %s\n", cmd.NamePadding(), cmd.Name(), cmd.Short)
	}
}
