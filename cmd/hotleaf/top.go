package main

import (
	"errors"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui"
)

func (a *app) topCommand() *cobra.Command {
	var count int
	cmd := &cobra.Command{
		Use:   "top",
		Short: "List the costliest statements in pg_stat_statements",
		Long:  "List the statements that took the most time, from pg_stat_statements. In the explorer, Enter explains one.",
		Example: `  hotleaf top
  hotleaf top --dsn service=staging --count 10 --format markdown`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := a.request(cmd)
			if err != nil {
				return err
			}
			if count < 1 {
				return usage(errors.New("--count must be 1 or more"))
			}
			if a.interactive() {
				return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Start: ui.StartTop, Count: count})
			}
			top, err := a.lab.Top(cmd.Context(), r, count, a.progress.report)
			if err != nil {
				return err
			}
			if a.flags.redact {
				top.Redact()
			}
			return a.print(top)
		},
	}
	a.flags.addServerFlags(cmd)
	cmd.Flags().IntVar(&count, "count", lab.TopCount, "how many statements to list")
	a.flags.addRedactFlag(cmd)
	return cmd
}
