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

var planTables = []string{"nodes", "partitions", "findings"}

func (f *flags) addTableFlag(cmd *cobra.Command) {
	cmd.Flags().Var(choiceFlag{&f.table, "table", planTables}, "table",
		"print one whole table of the plan: "+strings.Join(planTables, ", ")+" (nodes is the default for csv)")
	complete(cmd, "table", planTables...)
}

func (a *app) printRuns(runs lab.Runs) error {
	format := a.flags.printFormat()
	if format == report.FormatJSON || a.flags.table == "" && (format != report.FormatCSV || len(runs) > 1) {
		return a.print(runs)
	}
	if len(runs) > 1 {
		return usage(fmt.Errorf("there are %d plans. Choose one with --plan NUMBER", len(runs)))
	}
	var table *report.Table
	switch run := runs[0]; a.flags.table {
	case "partitions":
		table = report.Leaves(run.Analysis, run.Partitions.Leaves)
	case "findings":
		table = report.FindingTable(run.Analysis)
	default:
		table = report.Nodes(run.Analysis)
	}
	a.progress.clear()
	for _, warning := range slices.Concat(runs[0].Plan.Warnings, runs[0].Notices) {
		warn(warning)
	}
	return report.Document{{Table: table}}.Write(os.Stdout, format)
}
