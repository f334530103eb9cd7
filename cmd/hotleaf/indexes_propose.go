package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/propose"
	"example.com/hotleaf/queries/workload"
)

// proposeFlags are those of indexes --propose.
type proposeFlags struct {
	wanted    bool
	budget    sizeFlag
	timeLimit time.Duration
	from      workload.Sources
}

func (a *app) addProposeFlags(cmd *cobra.Command) *proposeFlags {
	f := &proposeFlags{}
	cmd.Flags().BoolVar(&f.wanted, "propose", false, "choose one small set of indexes for the queries in some files, folders or logs")
	cmd.Flags().Var(&f.budget, "budget", "with --propose, the most disk space for the new indexes, such as 200MB")
	cmd.Flags().Var((*durationFlag)(&f.timeLimit), "time-limit", "with --propose, end the search after this long, and print the best set so far (default 5m)")
	addTopFlag(cmd, &f.from)
	a.flags.addTwinFlags(cmd)
	return f
}

func (f *proposeFlags) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case !f.wanted && slices.ContainsFunc([]string{"budget", "time-limit", "top", "twin", "twin-limit", "refresh-twin", "clone"}, given):
		return errors.New("--budget, --time-limit, --top, --twin and --clone go with --propose")
	case f.wanted && (given("check") || given("command")):
		return errors.New("--propose takes files, folders or logs, and cannot be used with --check or -c. For one query, use hotleaf try")
	case given("budget") && f.budget <= 0:
		return errors.New("--budget must be above zero, such as 200MB")
	case given("time-limit") && f.timeLimit <= 0:
		return errors.New("--time-limit must be above zero, such as 30s or 5m")
	default:
		return nil
	}
}

func (a *app) proposeIndexes(cmd *cobra.Command, f *proposeFlags, paths []string) error {
	f.from.Paths = paths
	r, err := a.workloadRequest(cmd, f.from)
	if err != nil {
		return err
	}
	var printing error
	options := propose.Options{Budget: int64(f.budget), TimeLimit: f.timeLimit}
	options.First = func(first *propose.FirstSet) {
		a.mask(first)
		a.progress.clear()
		// Like progress, it goes to standard error, and a failure to write it does not end the search.
		_ = first.Document().Write(os.Stderr, doc.FormatText)
		fmt.Fprintln(os.Stderr)
	}
	options.Take = func(proposal *propose.Proposal) {
		a.mask(proposal)
		printing = cmp.Or(a.print(proposal), proposal.Err())
	}
	err = a.lab.Propose(cmd.Context(), r, f.from, options, a.progress.report)
	return cmp.Or(err, printing)
}
