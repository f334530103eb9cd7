package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/request"
)

func (a *app) dbCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "db",
		Short: "Manage the private database, which hotleaf runs on this machine",
		Long:  "Manage the private database, which hotleaf runs on this machine. Its server starts when hotleaf\nneeds it, and stops when the last hotleaf process exits.",
		Example: `  hotleaf db status
  hotleaf db seed --indexes covering
  hotleaf db psql
  hotleaf db reset`,
		Args: knownCommand, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	a.flags.ignoreDSNFlag(cmd)
	cmd.AddCommand(a.statusCommand(), a.seedCommand(), a.psqlCommand(), a.resetCommand())
	return cmd
}

// prepareData builds the data that the flags name, if it is not built yet.
func (a *app) prepareData(cmd *cobra.Command) (request.Data, fixtures.Location, error) {
	data, err := a.flags.data()
	if err != nil {
		return data, fixtures.Location{}, err
	}
	defer a.progress.clear()
	location, err := a.server.Prepare(cmd.Context(), data, a.progress.report)
	return data, location, err
}

func (a *app) seedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "seed",
		Short:   "Load a dataset and build its indexes now, instead of on first use",
		Example: "  hotleaf db seed --dataset study --rows 1M --workers 2\n  hotleaf db seed --indexes covering",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			data, location, err := a.prepareData(cmd)
			if err != nil {
				return err
			}
			ready := data.Dataset + " is ready"
			if data.Indexes != "" {
				ready += " with the " + data.Indexes + " indexes"
			}
			fmt.Printf("%s, in the database %s.\n", ready, location.Database)
			return nil
		},
	}
	a.flags.addDataFlags(cmd)
	cmd.Flags().IntVar(&a.server.Workers, "workers", 0, "how many connections load data at the same time (default one for each core)")
	return cmd
}

func (a *app) psqlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "psql [-- PSQL-ARGUMENTS]",
		Short:   "Open psql on a dataset",
		Example: "  hotleaf db psql\n  hotleaf db psql --indexes covering -- -c '\\d gateway_envelopes_meta'",
		RunE: func(cmd *cobra.Command, args []string) error {
			_, location, err := a.prepareData(cmd)
			if err != nil {
				return err
			}
			psql := a.server.Running.Psql(location.Database, location.SearchPath, args...)
			psql.Stdin, psql.Stdout, psql.Stderr = os.Stdin, os.Stdout, os.Stderr
			a.signals.setMode(ignoreSignals)
			err = psql.Run()
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				return fmt.Errorf("psql ended with %s", exit.ProcessState)
			}
			return err
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return usage(fmt.Errorf("%w. Put psql's own arguments after --, as in: hotleaf db psql -- -c 'SELECT 1'", err))
	})
	a.flags.addDataFlags(cmd)
	return cmd
}

func (a *app) resetCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "reset",
		Short:   "Remove the datasets, twins and roles that hotleaf made",
		Example: "  hotleaf db reset",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			status, err := inspectServer()
			if err != nil {
				return err
			}
			var dropped []string
			if status.Exists {
				if err := a.server.Start(cmd.Context(), a.progress.report); err != nil {
					return err
				}
				dropped, err = a.server.Store.Reset(cmd.Context())
			}
			removed, failure := removeTwins(cmd.Context(), filepath.Dir(status.Dir))
			dropped, err = append(dropped, removed...), errors.Join(err, failure)
			a.progress.clear()
			if len(dropped) > 0 {
				fmt.Printf("Removed %s.\n", units.List(dropped, len(dropped)))
			} else if err == nil {
				fmt.Println("There was nothing to remove.")
			}
			return err
		},
	}
}

func inspectServer() (server.Status, error) {
	home, err := server.Home()
	if err != nil {
		return server.Status{}, err
	}
	return server.Inspect(home)
}
