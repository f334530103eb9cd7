package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/indexes"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/workload"
	"example.com/hotleaf/ui"
)

func (a *app) indexesCommand() *cobra.Command {
	var file string
	var propose *proposeFlags
	cmd := &cobra.Command{
		Use:   "indexes [QUERY...]",
		Short: "List the indexes and their use, or propose new ones for many queries",
		Long: "List the indexes on the search path, and mark those that are unused, redundant, invalid, or missing\n" +
			"on some partitions. Each QUERY is run once, to see which indexes it uses. With no QUERY and no --dsn,\n" +
			"the built-in example's queries are run, for at most 2s each unless you give --timeout.\n\n" +
			"With --propose, choose one small set of new indexes for all the queries, and print its migration.",
		Example: `  hotleaf indexes --dsn service=staging
  hotleaf indexes --propose queries/ --dsn service=staging --twin --budget 2GB
  hotleaf indexes --dsn service=staging queries/*.sql --format markdown > indexes.md
  hotleaf indexes --dsn service=staging --check indexes.md
  hotleaf indexes --dataset study --indexes covering`,
		Annotations:       map[string]string{ownFormats: formatSQL},
		ValidArgsFunction: completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := propose.check(cmd)
			if err != nil {
				return usage(err)
			}
			if propose.wanted {
				return a.proposeIndexes(cmd, propose, args)
			}
			r, err := a.request(cmd)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("check") {
				if len(args) > 0 || cmd.Flags().Changed("command") {
					return usage(errors.New("--check reads only the catalog, and cannot be used with a query"))
				}
				return a.checkIndexes(cmd, r, file)
			}
			all, err := a.indexQueries(cmd, args, r)
			if err != nil {
				return err
			}
			r.Data = r.For(all...)
			if a.interactiveUnlessRedacted() {
				return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Indexes", IndexQueries: all})
			}
			return a.printIndexes(cmd, r, all)
		},
	}
	a.flags.addQueryFlags(cmd)
	a.flags.addSQLFlag(cmd)
	cmd.Flags().BoolVar(&a.flags.given.NoAnalyze, "no-analyze", false, "plan the queries, and do not run them")
	cmd.Flags().StringVar(&file, "check", "", "exit with code 3 if the index list in the Markdown `FILE` does not match the database")
	propose = a.addProposeFlags(cmd)
	a.flags.addRedactFlag(cmd)
	return cmd
}

func (a *app) indexQueries(cmd *cobra.Command, args []string, r request.Request) (all []queries.Query, err error) {
	if cmd.Flags().Changed("command") {
		return a.findQueries(cmd, args, r)
	}
	declared := slices.Collect(maps.Keys(r.Params))
	for _, arg := range args {
		found, err := queriesIn(cmd, arg, r)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	if all == nil {
		return nil, nil
	}
	return all, checkParamsAreUsed(all, declared)
}

func queriesIn(cmd *cobra.Command, argument string, r request.Request) ([]queries.Query, error) {
	if isFolder(argument) || filepath.Ext(argument) == ".sql" {
		return workload.QueriesIn(cmd.Context(), r, argument)
	}
	return queries.Find(argument, slices.Collect(maps.Keys(r.Params)), study.Builtin)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (a *app) readIndexes(cmd *cobra.Command, r request.Request, all []queries.Query) (*indexes.Report, error) {
	r.NoTiming = true // no time is printed
	result, err := a.lab.Indexes(cmd.Context(), r, all, a.progress.report)
	if err == nil {
		a.mask(result)
	}
	return result, err
}

func (a *app) printIndexes(cmd *cobra.Command, r request.Request, all []queries.Query) error {
	result, err := a.readIndexes(cmd, r, all)
	if err != nil {
		return err
	}
	if a.flags.printFormat() == doc.FormatMarkdown {
		a.progress.clear()
		err = result.Page().Write(os.Stdout, doc.FormatMarkdown)
	} else {
		err = a.print(result)
	}
	at := slices.Index(result.Runs, nil)
	if err == nil && all != nil && at >= 0 {
		return fmt.Errorf("%s could not be planned, so the list does not show which indexes it uses. The text report gives the reason, under Queries", all[at].Name)
	}
	return err
}

func (a *app) checkIndexes(cmd *cobra.Command, r request.Request, file string) error {
	markdown, err := queries.ReadTextFile(file)
	if err != nil {
		return err
	}
	result, err := a.readIndexes(cmd, r, []queries.Query{})
	if err != nil {
		return err
	}
	check := result.Check(file, markdown)
	if err := a.print(check); err != nil {
		return err
	}
	if err := check.Err(); err != nil {
		return exitError{err, exitCheck}
	}
	return nil
}
