package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.com/hotleaf/fixtures/server"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui"
)

func (a *app) replayCommand() *cobra.Command {
	var asked study.Paging
	cmd := &cobra.Command{
		Use:   "replay VARIANT",
		Short: "Fetch every page as a client would, and count lost and repeated rows",
		Long: "Fetch every page as a client would: fetch, move the cursors forward, and repeat until a page is empty.\n" +
			"Then compare the rows with those of a simple reference query. The rows are split by time among several\nworkers, which fetch pages in parallel.",
		Example: `  hotleaf replay V3b --topics 200
  hotleaf replay V3b-prod --topics rank:1,10001-10050 --workers 1
  hotleaf replay V3b --topics 200 --resume`,
		Args: takes(1, 1), ValidArgsFunction: completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, sides, err := a.sides(cmd, args, nil)
			if err != nil {
				return err
			}
			if sides[0].Indexes != "" {
				r.Indexes = sides[0].Indexes
			}
			paging, err := a.paging(cmd, asked)
			if err != nil {
				return err
			}
			if a.interactive() {
				return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Replay", Paging: paging})
			}
			result, err := a.lab.Study.Replay(cmd.Context(), r, paging, a.progress.report, a.progress.setBars)
			if err != nil && a.progress.bars != nil {
				return fmt.Errorf("%w\nThe same command with --resume continues from the last checkpoint", describeInterrupt(err))
			} else if err != nil {
				return err
			}
			if a.gate.asked(failOnLost) && result.Lost > 0 {
				a.gate.fail(r.Query.Name, "loses "+units.Plural(result.Lost, "row"))
			}
			return a.gate.close(a.print(result))
		},
	}
	a.flags.addQueryFlags(cmd)
	cmd.Flags().IntVar(&asked.Workers, "workers", 0, "how many clients fetch pages at the same time (default 8, and 1 with --dsn)")
	cmd.Flags().IntVar(&asked.MaxPages, "max-pages", 0, "stop after this many pages; 0 means no limit (default none, and 100 with --dsn)")
	cmd.Flags().BoolVar(&asked.Resume, "resume", false, "continue this replay from its last checkpoint")
	a.gate.addFlag(cmd, failOnLost)
	return cmd
}

// usualPaging returns how a replay pages unless flags say otherwise. The home is made here, since it must stay
// reachable for the private server, unlike the folder of checkpoints in it.
func (a *app) usualPaging() (study.Paging, error) {
	home, err := server.Home()
	if err != nil {
		return study.UsualPaging(a.lab.IsPrivate(), ""), err
	}
	return study.UsualPaging(a.lab.IsPrivate(), filepath.Join(home, "replay")), os.MkdirAll(home, 0o711)
}

func (a *app) paging(cmd *cobra.Command, asked study.Paging) (study.Paging, error) {
	paging, err := a.usualPaging()
	paging.Resume = asked.Resume
	if cmd.Flags().Changed("workers") {
		paging.Workers = asked.Workers
	}
	if cmd.Flags().Changed("max-pages") {
		paging.MaxPages = asked.MaxPages
	}
	if paging.Workers < 1 || paging.Workers > study.MaxWorkers || paging.MaxPages < 0 {
		return paging, usage(fmt.Errorf("--workers must be from 1 to %d, and --max-pages 0 or more", study.MaxWorkers))
	}
	return paging, err
}
