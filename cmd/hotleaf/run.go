package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/workload"
	"example.com/hotleaf/ui"
)

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run QUERY",
		Short: "Run a query and explain it",
		Long: "Run a query and explain its plan. The transaction is read-only, and is rolled back.\n" +
			"QUERY is a .sql file, FILE:NAME for one query in a file, or - for standard input. Or give the SQL with -c.\n\n" +
			"QUERY can also name a variant, which is one of the built-in example's queries:\n",
		Example: `  hotleaf run report.sql --dsn service=staging
  hotleaf run -c 'SELECT * FROM orders WHERE customer_id = $1' --param 1=42 --dsn service=staging
  hotleaf run report.sql --dsn service=staging --set work_mem=64MB --save report.hotleaf --redact
  hotleaf run V3b --indexes covering --cursor mixed`,
		Args: takes(0, 1), ValidArgsFunction: completeVariants, RunE: a.run,
	}
	// Reading the variants would slow the start of every command, so it waits until help is asked for.
	cmd.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Long += variantList()
		cmd.Root().HelpFunc()(cmd, args)
	})
	a.addRunFlags(cmd)
	return cmd
}

func (a *app) addRunFlags(cmd *cobra.Command) {
	cmd.Annotations = map[string]string{ownFormats: formatExplain + " " + formatSQL}
	a.flags.addSQLFlag(cmd)
	a.flags.addMeasureFlags(cmd)
	cmd.Flags().BoolVar(&a.flags.given.NoAnalyze, "no-analyze", false, "show estimates, and do not run the query")
	a.flags.addTableFlag(cmd)
	a.flags.addSaveFlags(cmd)
	a.gate.addFlag(cmd, failOnHot, failOnFindings, failOnLost, failOnBuffers)
}

func (a *app) run(cmd *cobra.Command, args []string) error {
	r, err := a.request(cmd)
	if err != nil {
		return err
	}
	if !cmd.HasParent() && !cmd.Flags().Changed("command") {
		first := private.FirstQuery(r.Dataset)
		if first == "" {
			return a.survey(cmd, r)
		}
		args = []string{first}
	}
	all, err := a.findQueries(cmd, args, r)
	if err != nil {
		return err
	}
	r.Data = r.For(all...)
	if a.interactive() {
		r.Query = all[0]
		return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Queries: all})
	}
	only, err := queries.One(all)
	if err != nil {
		return err
	}
	r = workload.WithQuery(r, only)
	if a.flags.save != "" {
		// A path that cannot be written should not come to light after a long query.
		if err := a.archive().CheckSave(a.flags.save); err != nil {
			return err
		}
	}
	run, err := a.lab.Engine.Run(cmd.Context(), r, a.progress.report)
	if unfinished, timedOut := errors.AsType[*engine.UnfinishedError](err); timedOut {
		return errors.Join(err, a.keepAndPrint(unfinished.Estimate))
	}
	if err != nil {
		return err
	}
	if a.gate.limits != nil {
		shown := a.masked(run)
		a.gate.checkRun(r.Query.Name, shown)
		a.gate.checkFurther(r.Query.Name, shown)
	}
	if a.gate.asked(failOnLost) {
		result, err := a.lab.Study.Verify(cmd.Context(), r, all, a.progress.report)
		if err != nil {
			return err
		}
		a.gate.checkRows(r.Query.Name, &result.Outcomes[0])
	}
	return a.gate.close(a.keepAndPrint(run))
}

// keepAndPrint keeps, saves and prints a run. It is printed even if it cannot be stored.
func (a *app) keepAndPrint(run *engine.Run) (err error) {
	a.progress.clear()
	if err := a.archive().Keep(run); err != nil {
		warn("the run was not added to the history: " + err.Error())
	}
	if a.flags.save != "" {
		err = a.archive().Save(a.flags.save, run)
		if len(run.Further) > 0 {
			warn("--save wrote only the first plan. The others are in the history")
		}
	}
	return cmp.Or(a.printLog(archive.Runs{a.masked(run)}.Log()), err)
}

func (a *app) survey(cmd *cobra.Command, r request.Request) error {
	if a.interactive() {
		return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Start"})
	}
	survey, err := a.lab.Study.Survey(cmd.Context(), r, a.progress.report)
	if err != nil {
		return err
	}
	return a.print(survey)
}
