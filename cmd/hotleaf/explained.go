package main

import (
	"errors"
	"fmt"
	"strings"

	"example.com/hotleaf/plan/explain"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
)

// formatExplain is the plan as PostgreSQL prints it, so only the commands that print a plan have it.
const formatExplain = "explain"

// printExplained prints each plan as PostgreSQL does, with a blank line between two. What hotleaf has to add goes to standard error.
func (a *app) printExplained(log *archive.Log) error {
	if a.flags.table != "" {
		return usage(errors.New("--format explain prints the plan itself, so it cannot be used with --table"))
	}
	a.progress.clear()
	gap := ""
	for i := range log.Len() {
		first := log.Run(i)
		for _, run := range append([]*engine.Run{first}, first.Further...) {
			warnOf(run)
			lines, _ := explain.Lines(run.Plan, run.Plan.Root)
			_, err := fmt.Println(gap + strings.Join(lines, "\n"))
			if err != nil {
				return err
			}
			gap = "\n"
		}
	}
	return nil
}
