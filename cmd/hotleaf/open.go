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
	var number int
	cmd := &cobra.Command{
		Use:   "open FILE",
		Short: "Explore a saved plan or a server log; needs no server",
		Long: "Explore a saved plan. FILE holds the output of EXPLAIN as text, JSON, YAML or XML, as psql,\n" +
			"pgAdmin or a spreadsheet saved it, or a server log with auto_explain's plans. - is standard input.",
		Example: `  hotleaf open docs/examples/hotspot.json
  hotleaf open - --format markdown < plan.txt
  hotleaf open postgresql.log.gz --plan 3 --table partitions --format csv`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			runs, err := readRuns(args[0])
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("plan") {
				if number < 1 || number > len(runs) {
					return usage(fmt.Errorf("--plan must be from 1 to %d for this file", len(runs)))
				}
				runs = runs[number-1 : number]
			}
			if a.interactive() {
				return a.explore(cmd, ui.Options{Runs: runs})
			}
			for _, run := range runs {
				a.gate.checkRun(run.Where, run)
			}
			return a.gate.close(a.printRuns(runs))
		},
	}
	a.flags.addFormatFlag(cmd)
	a.flags.addTableFlag(cmd)
	a.gate.addFlag(cmd, failOnHot, failOnBuffers)
	cmd.Flags().IntVar(&number, "plan", 0, "of a file with several plans, take only the one with this `NUMBER`")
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
		if runs[i] = lab.FromPlan(name, p); len(plans) > 1 {
			runs[i].Where = fmt.Sprintf("%s, plan %d", name, i+1)
		}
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
