package main

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/check"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/workload"
	"example.com/hotleaf/ui"
)

const formatJUnit = "junit"

func (a *app) checkCommand() *cobra.Command {
	var from workload.Sources
	var options check.Options
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Run many queries and rank them, or compare them with a baseline",
		Long: "Run many queries, and give each a verdict. A PATH is a SQL file, a folder of SQL files, or a log.\n" +
			"Statements that change data are planned, but not run.\n" +
			"Give a query's parameter values in a comment: -- params: 1 = 42, status = 'open'\n\n" +
			"With --baseline, the exit code is 3 if a query fails, reads over 20% more buffers, or has a new\n" +
			"finding or hot partition. It is also 3 if no query found a row, for example on empty tables.",
		Example: `  hotleaf check queries/ --dsn service=staging
  hotleaf check --top 20 --dsn service=staging
  hotleaf check queries/ --dataset seed/ --baseline hotleaf.yaml --update
  hotleaf check queries/ --dataset seed/ --baseline hotleaf.yaml --format junit`,
		Annotations: map[string]string{ownFormats: formatJUnit},
		RunE: func(cmd *cobra.Command, args []string) error {
			from.Paths = args
			r, err := a.workloadRequest(cmd, from)
			needsBaseline := options.Update || a.gate.asked(failOnNew) || cmd.Flags().Changed("baseline")
			switch {
			case err != nil:
				return err
			case options.BaselinePath == "" && needsBaseline:
				return usage(errors.New("give the baseline file with --baseline FILE"))
			case options.BaselinePath == "" && a.interactiveUnlessRedacted() && !slices.Contains(args, "-"):
				return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Check", Sources: from})
			default:
				return a.printCheck(cmd, r, from, options)
			}
		},
	}
	set := cmd.Flags()
	set.StringVar(&options.BaselinePath, "baseline", "", "compare with the costs that are recorded in `FILE`")
	set.BoolVar(&options.Update, "update", false, "write each query's costs to the baseline file")
	addTopFlag(cmd, &from)
	a.flags.addQueryFlags(cmd)
	set.IntVar(&a.flags.given.Warmups, "warmups", 0, "how many times to run each query before it is measured")
	set.BoolVar(&a.flags.given.AllowWrites, "allow-writes", false, "run INSERT, UPDATE, DELETE, MERGE and FOR UPDATE, then roll back")
	set.BoolVar(&a.flags.given.Generic, "generic", false, "use generic plans, as a prepared statement may do after five calls")
	set.BoolVar(&a.flags.given.NoAnalyze, "no-analyze", false, "plan the queries, and do not run them")
	set.BoolVar(&a.flags.given.NoTiming, "no-timing", false, "count rows and buffers, but do not time each node (always on with a baseline)")
	a.gate.addFlag(cmd, failOnHot, failOnFindings, failOnBuffers, failOnNew)
	a.flags.addRedactFlag(cmd)
	return cmd
}

func addTopFlag(cmd *cobra.Command, from *workload.Sources) {
	cmd.Flags().IntVar(&from.Top, "top", 0, "also check the `N` most expensive queries in pg_stat_statements")
}

// workloadRequest is the request for a command that runs each of many queries once.
func (a *app) workloadRequest(cmd *cobra.Command, from workload.Sources) (request.Request, error) {
	switch {
	case cmd.Flags().Changed("top") && from.Top < 1:
		return request.Request{}, usage(errors.New("--top must be 1 or more"))
	case len(from.Paths) == 0 && from.Top == 0:
		return request.Request{}, usage(errors.New("no queries were given. Give SQL files, folders or a log, or use --top N for the most expensive queries in pg_stat_statements"))
	}
	r, err := a.request(cmd)
	r.Warmups = a.flags.given.Warmups
	return r, err
}

func (a *app) printCheck(cmd *cobra.Command, r request.Request, from workload.Sources, options check.Options) error {
	options.Redact, options.FailsOn = a.flags.redact, a.gate.reasonsAgainst
	result, stopped := a.lab.Check(cmd.Context(), r, from, options, a.progress.report)
	if result == nil {
		return stopped
	}
	var err error
	if a.flags.format == formatJUnit {
		a.progress.clear()
		err = result.WriteJUnit(os.Stdout)
	} else {
		err = a.print(result)
	}
	if err == nil && stopped == nil && result.Err() != nil {
		return exitError{result.Err(), exitCheck}
	}
	return cmp.Or(stopped, err)
}
