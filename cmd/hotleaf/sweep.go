package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/ui"
)

const maxSlices = 200

func (a *app) sweepCommand() *cobra.Command {
	var slices int
	cmd := &cobra.Command{
		Use:   "sweep VARIANT [VARIANT]",
		Short: "Show each partition's cost for cursors from old to new messages",
		Long: "Explain one of the built-in example's queries with its cursors at several points in time.\n" +
			"To compare two queries, give both, each as QUERY or QUERY@INDEXSET.",
		Example: `  hotleaf sweep V3b
  hotleaf sweep V3b@legacy V3b@final --slices 4 --format text`,
		Args: takes(1, 2), ValidArgsFunction: completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error {
			if slices < 1 || slices > maxSlices {
				return usage(fmt.Errorf("--slices must be from 1 to %d", maxSlices))
			}
			if cmd.Flags().Changed("cursor") {
				return usage(errors.New("sweep chooses its own cursors, so it cannot be used with --cursor"))
			}
			r, sides, err := a.sides(cmd, args, nil)
			if err != nil {
				return err
			}
			if a.interactive() {
				return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Sweep", SweepSides: sides, Slices: slices})
			}
			sweep, err := a.lab.Study.Sweep(cmd.Context(), r, sides, slices, a.progress.report)
			if sweep == nil || len(sweep.Times) == 0 {
				return err
			}
			for k, stops := range sweep.Stops {
				for i, stop := range stops {
					a.gate.checkOutcome(sweep.Sides[k].String()+" at "+cursor.FormatTime(sweep.Times[i]), stop.Run, stop.Err)
				}
			}
			return a.gate.close(cmp.Or(a.print(sweep), err))
		},
	}
	a.flags.addMeasureFlags(cmd)
	_ = cmd.Flags().MarkHidden("cursor") // the flag exists
	cmd.Flags().IntVar(&slices, "slices", study.SweepSlices, "split the time range into this many parts; the query runs at each part's start and end")
	a.gate.addFlag(cmd, failOnHot, failOnFindings, failOnBuffers)
	return cmd
}
