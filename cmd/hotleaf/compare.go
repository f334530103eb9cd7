package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
	"example.com/hotleaf/ui"
)

func (a *app) compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [SIDE...]",
		Short: "Measure two or more queries, and compare their speed and rows",
		Long: "Measure two or more queries, and compare their speed and rows. The queries get the same warm-up\n" +
			"runs, and then run alternately. A difference is reported only if it is over 5% and p < 0.01.\n" +
			"A query that returns different rows from the first one does not count as faster.\n\n" +
			"Each SIDE is one QUERY to compare. With the built-in example, QUERY@INDEXSET also chooses its indexes,\nand --cursor takes a list.\n" +
			"With no SIDE, the example's own queries are compared.",
		Example: `  hotleaf compare old.sql new.sql --dsn service=staging
  hotleaf compare old.sql new.sql --dsn service=staging --param 1=open --param 1=closed --fail-on other-rows
  hotleaf compare
  hotleaf compare V0@legacy V3b@final --dataset study --rows 1M --cursor 80,20,mixed
  hotleaf compare V3b@final V3b@keys-only --dataset study --format markdown`,
		ValidArgsFunction: completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error {
			cursorList := cmp.Or(a.flags.cursor, defaultCursor)
			if len(args) == 0 {
				cursorList = cmp.Or(a.flags.cursor, study.HeadlineCursors)
			}
			cursors, err := cursor.ParseDistributions(cursorList)
			if err != nil {
				return usage(err)
			}
			a.flags.cursor = cursors[0].String()
			r, sides, err := a.sides(cmd, args, (*study.Study).UsualSides)
			if err != nil {
				return err
			}
			runs := cmp.Or(a.flags.given.Runs, study.CompareRuns)
			if a.interactiveUnlessRedacted() {
				return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Compare", CompareSides: sides, Cursors: cursors, CompareRuns: runs})
			}
			r.Runs = runs
			return a.printComparison(a.lab.Study.Compare(cmd.Context(), r, sides, cursors, a.progress.report))
		},
	}
	a.flags.addMeasureFlags(cmd)
	a.flags.addRedactFlag(cmd)
	a.gate.addFlag(cmd, failOnHot, failOnFindings, failOnLost, failOnOtherRows, failOnBuffers)
	takeRounds(cmd)
	return cmd
}

func (a *app) printComparison(c *study.Comparison, err error) error {
	if c == nil || len(c.Cells) == 0 {
		return err
	}
	a.mask(c)
	for _, cell := range c.Cells {
		a.gate.checkOutcome(cell.String(), cell.Run, cell.Err)
		if cell.Err == nil {
			a.gate.checkFurther(cell.String(), cell.Run)
			a.gate.checkRows(cell.String(), study.Outcome(cell))
			if a.gate.asked(failOnOtherRows) && cell.OtherRows() != "" {
				a.gate.fail(cell.String(), cell.OtherRows())
			}
		}
	}
	err = a.gate.close(cmp.Or(a.print(c), err))
	if err == nil && lists.Every(c.Cells, func(cell *engine.Cell) bool { return cell.Err != nil && !db.IsTimeout(cell.Err) }) {
		return errors.New("every query failed, so nothing was compared")
	}
	return err
}
