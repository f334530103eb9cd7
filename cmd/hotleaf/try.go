package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/tune"
	"example.com/hotleaf/queries/workload"
	"example.com/hotleaf/ui"
)

// tryFlags are the flags that only try takes.
type tryFlags struct {
	tune.Search
	indexSQL, rewriteFiles textsFlag
}

func (a *app) tryCommand() *cobra.Command {
	var c tryFlags
	cmd := &cobra.Command{
		Use:   "try QUERY",
		Short: "Search for a fix for a slow query, and measure it",
		Long: "Search for a fix: try indexes, rewrites, statistics and settings, and compare each with the original\n" +
			"query. A rewrite counts as a fix only if it returns the same rows.\n\n" +
			"Nothing is built in the database that --dsn names. With --twin, indexes are built and measured on a\n" +
			"local copy of its tables. Without it, HypoPG estimates them if it is installed.",
		Example: `  hotleaf try report.sql --dsn service=staging --twin
  hotleaf try report.sql --dsn service=staging --twin --index 'CREATE INDEX ON orders (customer_id)'
  hotleaf try report.sql --dsn service=staging --param status=open --param status=closed
  hotleaf try report.sql --dsn service=staging --rewrite report_v2.sql --all
  hotleaf try V3b --dataset study`,
		Annotations: map[string]string{ownFormats: formatSQL},
		Args:        takes(0, 1), ValidArgsFunction: completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error { return a.try(cmd, args, c) },
	}
	a.flags.addSQLFlag(cmd)
	a.flags.addMeasureFlags(cmd)
	a.flags.addRedactFlag(cmd)
	a.flags.addTwinFlags(cmd)
	takeRounds(cmd)
	set := cmd.Flags()
	set.Var(&c.indexSQL, "index", "a CREATE INDEX `statement` of your own to try; can be repeated")
	set.Var(&c.rewriteFiles, "rewrite", "a `FILE` with a rewrite of your own to try; can be repeated")
	set.BoolVar(&c.All, "all", false, "with --index or --rewrite, try hotleaf's fixes too")
	set.IntVar(&c.Finding, "finding", 0, "try only the fixes for finding number `N`, as listed by hotleaf run")
	set.Var((*durationFlag)(&c.TimeLimit), "time-limit", "stop the search after this long (default 2m, plus the time to copy the tables and try the first fix there)")
	return cmd
}

func (c *tryFlags) check(cmd *cobra.Command) error {
	numbered := cmd.Flags().Changed("finding")
	switch {
	case numbered && c.indexSQL != nil:
		return errors.New("give either --index or --finding, not both")
	case numbered && c.All:
		return errors.New("give either --all or --finding, not both")
	case numbered && c.Finding < 1:
		return errors.New("--finding must be 1 or more")
	case cmd.Flags().Changed("time-limit") && c.TimeLimit <= 0:
		return errors.New("--time-limit must be above zero, such as 30s or 5m")
	}
	for _, sql := range c.indexSQL {
		index, err := sqltree.ParseCreateIndex(sql)
		if err != nil {
			return fmt.Errorf("--index: %w. It takes a statement such as 'CREATE INDEX ON issues (title)'", err)
		}
		c.Indexes = append(c.Indexes, index)
	}
	return nil
}

func (c *tryFlags) readRewrites(of queries.Query) error {
	for _, name := range c.rewriteFiles {
		all, err := queries.Find(name, of.Params(), study.Builtin)
		if err != nil {
			return fmt.Errorf("--rewrite: %w", err)
		}
		rewrite, err := queries.One(all)
		if err != nil {
			return fmt.Errorf("--rewrite: %w", err)
		}
		if len(rewrite.Settings) > 0 && !maps.Equal(rewrite.Settings, of.Settings) {
			return fmt.Errorf("--rewrite: %s has different SET commands from the query's file, but a rewrite runs with the query's settings. "+
				"Remove them, or measure the two files with hotleaf compare", name)
		}
		c.Rewrites = append(c.Rewrites, rewrite.Source)
	}
	return nil
}

func (a *app) try(cmd *cobra.Command, args []string, c tryFlags) error {
	if err := c.check(cmd); err != nil {
		return usage(err)
	}
	r, err := a.request(cmd)
	if err != nil {
		return err
	}
	all, err := a.findQueries(cmd, args, r)
	if err != nil {
		return err
	}
	only, err := queries.One(all)
	if err != nil {
		return err
	}
	r = workload.WithQuery(r, only)
	r.Data = r.For(only)
	if err := c.readRewrites(r.Query); err != nil {
		return err
	}
	if a.interactiveUnlessRedacted() {
		return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Try", Search: c.Search})
	}
	result, err := c.Run(cmd.Context(), a.lab.Trials, r, a.progress.report)
	if result == nil {
		return err
	}
	a.mask(result)
	return cmp.Or(a.print(result), err)
}
