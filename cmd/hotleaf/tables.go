package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
)

var planTables = []string{"nodes", "partitions", "findings", "tables", "indexes"}

func (f *flags) addTableFlag(cmd *cobra.Command) {
	cmd.Flags().Var(choiceFlag{&f.table, "table", planTables}, "table",
		"print one whole table of the plan: "+strings.Join(planTables, ", ")+" (nodes is the default for csv)")
	complete(cmd, "table", planTables...)
}

func (a *app) printLog(log *archive.Log) error {
	format := a.flags.printFormat()
	if format == formatExplain {
		return a.printExplained(log)
	}
	if format == formatSQL {
		return printMigration(log.Run(0).BestFix())
	}
	wantsOneTable := a.flags.table != "" || format == doc.FormatCSV && log.Len() == 1
	if format == doc.FormatJSON || !wantsOneTable {
		return a.print(log)
	}
	if log.Len() > 1 {
		return usage(fmt.Errorf("there are %d plans. Choose one with --plan NUMBER", log.Len()))
	}
	var table *doc.Table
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
	return doc.Document{{Table: table}}.Write(os.Stdout, format)
}

func warnOf(run *engine.Run) {
	for _, warning := range slices.Concat(run.Plan.Warnings, run.Notices) {
		warn(warning)
	}
}
