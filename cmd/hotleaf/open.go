package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui"
)

func (a *app) openCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "open FILE",
		Short: "Explore a saved plan; needs no server",
		Long:  "Explore a saved plan. FILE holds the output of EXPLAIN; - is standard input. No server is needed.",
		Example: `  hotleaf open docs/examples/hotspot.json
  hotleaf open - --format json < plan.json`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			runs, err := readRuns(args[0])
			if err != nil {
				return err
			}
			if a.interactive() {
				return a.explore(cmd, ui.Options{Runs: runs})
			}
			return a.print(runs)
		},
	}
	a.flags.addFormatFlag(cmd)
	return cmd
}

func readRuns(path string) (lab.Runs, error) {
	in, name := os.Stdin, "standard input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fileError(path, err)
		}
		defer file.Close()
		in, name = file, path
	}
	plans, err := parse.Read(in)
	if err != nil {
		return nil, fileError(name, err)
	}
	runs := make(lab.Runs, len(plans))
	for i, p := range plans {
		runs[i] = lab.FromPlan(name, p)
	}
	return runs, nil
}

func fileError(name string, err error) error {
	if fault, ok := errors.AsType[*parse.Error](err); ok && fault.Line > 0 {
		return fmt.Errorf("%s:%d: %s", name, fault.Line, fault.Problem)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", name, failure.Err)
	}
	return fmt.Errorf("%s: %w", name, err)
}
