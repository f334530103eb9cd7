package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui"
)

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two saved plans, and show what changed",
		Long: "Compare two saved plans node by node. Show which scans changed, and how their buffers changed.\n" +
			"The plans may be in different formats. Each may also be a saved run, history:ID or history:last.\n" +
			"--save saves only the second plan, B.",
		Example: `  hotleaf diff before.txt after.txt
  hotleaf diff before.txt after.txt --format markdown --fail-on 'buffers>+20%'
  hotleaf diff docs/examples/hotspot.json docs/examples/covering.txt`,
		Args: takes(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "-" && args[1] == "-" {
				return usage(errors.New("only one of the two plans can come from standard input"))
			}
			var sides archive.Runs
			for _, path := range args {
				log, err := a.readLog(cmd.Context(), path)
				if err != nil {
					return err
				}
				if log.Len() > 1 {
					return fmt.Errorf("%s contains %d plans, but diff takes one from each file. To compare two of them, use hotleaf open and press space on each", path, log.Len())
				}
				sides = append(sides, log.Run(0))
			}
			if err := a.saveOpened(sides[1:].Log()); err != nil {
				return err
			}
			if a.interactive() {
				return a.explore(cmd, ui.Options{Runs: sides, Screen: "Diff"})
			}
			a.gate.checkRun(sides[1].Where, sides[1])
			a.gate.checkGrowth(sides[0], sides[1])
			return a.gate.close(a.print(engine.Diff(sides[0], sides[1])))
		},
	}
	a.flags.addFormatFlag(cmd)
	a.flags.addSaveFlags(cmd)
	a.gate.addFlag(cmd, failOnHot, failOnFindings, failOnBuffers, failOnGrowth)
	return cmd
}
