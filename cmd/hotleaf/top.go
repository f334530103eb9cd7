package main

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/activity"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/statements"
	"example.com/hotleaf/ui"
)

func (a *app) topCommand() *cobra.Command {
	var options statements.Options
	var live bool
	cmd := &cobra.Command{
		Use:   "top",
		Short: "List the most expensive statements, or what is running now",
		Long: "List the statements that took the most time, from pg_stat_statements. In the explorer, Enter explains one.\n" +
			"hotleaf marks the statements that have become slower since you last ran top.\n" +
			"With --live, show what runs now, who blocks whom, and what keeps VACUUM from removing dead rows.\nhotleaf cancels no statement.",
		Example: `  hotleaf top --dsn service=staging --count 10 --format markdown
  hotleaf top --dsn service=staging --window 30s --sort buffers
  hotleaf top --dsn service=staging --live`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := a.request(cmd)
			switch {
			case err != nil:
				return err
			case options.Count < 1:
				return usage(errors.New("--count must be 1 or more"))
			case cmd.Flags().Changed("window") && options.Window <= 0:
				return usage(errors.New("--window must be above zero, such as 30s"))
			case live && slices.ContainsFunc([]string{"count", "sort", "window"}, cmd.Flags().Changed):
				return usage(errors.New("--live shows every session at this moment, so it cannot be used with --count, --sort or --window"))
			case live:
				return a.showActivity(cmd, r)
			default:
				return a.showTop(cmd, r, options)
			}
		},
	}
	a.flags.addServerFlags(cmd)
	set := cmd.Flags()
	set.IntVar(&options.Count, "count", statements.UsualCount, "how many statements to list")
	set.Var(choiceFlag{&options.Sort, "order", statements.Orders()}, "sort", "sort by "+strings.Join(statements.Orders(), ", ")+" (default total)")
	complete(cmd, "sort", statements.Orders()...)
	set.Var(secondsFlag{(*durationFlag)(&options.Window)}, "window", "watch for this long, and count only what ran in that time")
	set.BoolVar(&live, "live", false, "show what runs now, and who blocks whom")
	a.flags.addRedactFlag(cmd)
	return cmd
}

// secondsFlag is a duration that may go without its unit.
type secondsFlag struct{ *durationFlag }

func (f secondsFlag) Set(text string) error {
	_, err := strconv.ParseFloat(text, 64)
	if err == nil {
		text += "s"
	}
	return f.durationFlag.Set(text)
}

func (a *app) showTop(cmd *cobra.Command, r request.Request, options statements.Options) error {
	if a.interactive() {
		return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Top", Top: options})
	}
	options.Home = a.archive().Home()
	top, err := statements.ReadTop(cmd.Context(), a.lab.Engine, r, options, a.progress.report)
	if top == nil {
		return err
	}
	a.mask(top)
	return cmp.Or(a.print(top), err)
}

func (a *app) showActivity(cmd *cobra.Command, r request.Request) error {
	if a.interactive() {
		return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Activity"})
	}
	now, err := activity.Now(cmd.Context(), a.lab.Engine, r, a.progress.report)
	if err != nil {
		return err
	}
	a.mask(now)
	return a.print(now)
}
