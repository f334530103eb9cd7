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

var planTables = []string{"nodes", "partitions", "findings", "tables", "indexes"}

func (f *flags) addTableFlag(cmd *cobra.Command) {
	cmd.Flags().Var(choiceFlag{&f.table, "table", planTables}, "table",
		"print one whole table of the plan: "+strings.Join(planTables, ", ")+" (nodes is the default for csv)")
	complete(cmd, "table", planTables...)
}

func (a *app) printLog(log *lab.Log) error {
	format := a.flags.printFormat()
	if format == formatExplain {
		return a.printExplained(log)
	}
	if format == report.FormatJSON || a.flags.table == "" && (format != report.FormatCSV || log.Len() > 1) {
		return a.print(log)
	}
	if log.Len() > 1 {
		return usage(fmt.Errorf("there are %d plans. Choose one with --plan NUMBER", log.Len()))
	}
	var table *report.Table
	run := log.Run(0)
	switch a.flags.table {
	case "partitions":
		table = report.Leaves(run.Analysis, run.Partitions.Leaves)
	case "findings":
		table = report.FindingTable(run.Analysis)
	case "tables":
		table = report.ByTable(run.Analysis).Table
	case "indexes":
		table = report.ByIndex(run.Analysis).Table
	default:
		table = report.Nodes(run.Analysis)
	}
	a.progress.clear()
	warnOf(run)
	return report.Document{{Table: table}}.Write(os.Stdout, format)
}

func warnOf(run *lab.Run) {
	for _, warning := range slices.Concat(run.Plan.Warnings, run.Notices) {
		warn(warning)
	}
}
