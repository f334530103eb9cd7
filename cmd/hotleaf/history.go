package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/ui"
)

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history",
		Short: "List, compare or delete past runs",
		Long: "List past runs, newest first. The commands open and diff accept history:ID or history:last as a file.\n" +
			"The start of an ID is enough. Runs stay until you delete them.",
		Example: `  hotleaf history
  hotleaf open history:last --redact --save run.json
  hotleaf diff history:3fa9 history:last`,
		Args: knownCommand, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, _ []string) error {
			list, err := a.archive().History(nil)
			if err != nil {
				return err
			}
			if a.interactive() && len(list) > 0 {
				return a.explore(cmd, ui.Options{Screen: "Runs"})
			}
			return a.print(list)
		},
	}
	a.flags.addFormatFlag(cmd)
	a.flags.addRedactFlag(cmd)
	cmd.AddCommand(a.historyDeleteCommand())
	return cmd
}

func (a *app) historyDeleteCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "delete ID...",
		Short: "Delete runs from the history",
		Example: `  hotleaf history delete 3fa9c1d2 last
  hotleaf history delete --all`,
		RunE: func(_ *cobra.Command, ids []string) error {
			if all == (len(ids) > 0) {
				return usage(errors.New("give either the IDs of the runs to delete, or --all. hotleaf history lists the IDs"))
			}
			chosen, err := a.pastRuns(ids)
			if err != nil {
				return fmt.Errorf("nothing was deleted: %w", err)
			}
			deleted := map[string]bool{}
			for _, past := range chosen {
				if failure := past.Delete(); failure != nil {
					err = errors.Join(err, failure)
				} else {
					deleted[past.ID] = true
				}
			}
			fmt.Printf("Deleted %s.\n", units.Plural(len(deleted), "run"))
			return err
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "delete every run")
	return cmd
}

// pastRuns returns the runs with the IDs, or all runs if there are no IDs.
func (a *app) pastRuns(ids []string) (archive.History, error) {
	if len(ids) == 0 {
		return a.archive().History(nil)
	}
	var found archive.History
	for _, id := range ids {
		past, err := a.archive().Find(strings.TrimPrefix(id, origin.HistoryPrefix))
		if err != nil {
			return nil, err
		}
		found = append(found, past)
	}
	return found, nil
}
