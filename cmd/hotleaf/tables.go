package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/lab"
)

var planTables = []string{"nodes", "partitions"}

func (f *flags) addTableFlag(cmd *cobra.Command) {
	cmd.Flags().Var(choiceFlag{&f.table, "table", planTables}, "table",
		"print one whole table of the plan: "+strings.Join(planTables, ", ")+" (nodes is the default for csv)")
	complete(cmd, "table", planTables...)
}

// choiceFlag refuses an unknown value as the flags are read, before any work is done.
type choiceFlag struct {
	value   *string
	noun    string
	choices []string
}

func (f choiceFlag) String() string { return *f.value }
func (f choiceFlag) Type() string   { return f.noun }

func (f choiceFlag) Set(text string) error {
	if *f.value = strings.ToLower(text); !slices.Contains(f.choices, *f.value) {
		return fmt.Errorf("the %ss are %s", f.noun, strings.Join(f.choices, ", "))
	}
	return nil
}

func (a *app) printRuns(runs lab.Runs) error {
	format := a.flags.printFormat()
	if format == report.FormatJSON || a.flags.table == "" && (format != report.FormatCSV || len(runs) > 1) {
		return a.print(runs)
	}
	if len(runs) > 1 {
		return usage(fmt.Errorf("there are %d plans. Choose one with --plan NUMBER", len(runs)))
	}
	table := report.Nodes(runs[0].Analysis)
	if a.flags.table == "partitions" {
		table = report.Leaves(runs[0].Analysis, runs[0].Partitions.Leaves)
	}
	a.progress.clear()
	for _, warning := range slices.Concat(runs[0].Plan.Warnings, runs[0].Notices) {
		warn(warning)
	}
	return report.Document{{Table: table}}.Write(os.Stdout, format)
}
