package main

import (
	"github.com/spf13/cobra"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui"
)

func (a *app) runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run QUERY",
		Short: "Run a query and explain it",
		Long:  "Run a query and explain it. QUERY is a variant:\n\n" + variantList(),
		Example: `  hotleaf run V3b
  hotleaf run V3b --indexes covering --cursor mixed --format text
  hotleaf run V0 --topics rank:1-500 --format json`,
		Args: takes(1, 1), ValidArgsFunction: completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error {
			q, err := queries.Variant(args[0])
			if err != nil {
				return usage(err)
			}
			return a.runQuery(cmd, q)
		},
	}
	a.addRunFlags(cmd)
	return cmd
}

func (a *app) addRunFlags(cmd *cobra.Command) {
	a.flags.addRunFlags(cmd)
	a.gate.addFlag(cmd, failOnHot, failOnLost, failOnBuffers)
}

func (a *app) runQuery(cmd *cobra.Command, q queries.Query) error {
	r, err := a.request(cmd)
	if err != nil {
		return err
	}
	r.Query = q
	if a.interactive() {
		return a.explore(cmd, ui.Options{Lab: a.lab, Request: r})
	}
	run, err := a.lab.Run(cmd.Context(), r, a.progress.report)
	if err != nil {
		return err
	}
	if a.gate.checkRun(q.Name, run); a.gate.asked(failOnLost) {
		result, err := a.lab.Verify(cmd.Context(), r, []queries.Query{q}, a.progress.report)
		if err != nil {
			return err
		}
		a.gate.checkRows(q.Name, &result.Outcomes[0])
	}
	return a.gate.close(a.printRuns(lab.Runs{run}))
}

func variantList() string {
	list := ""
	for _, q := range queries.Variants() {
		list += "  " + (q.Name + "         ")[:10] + q.Description + "\n"
	}
	return list
}

func completeVariants(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	for _, q := range queries.Variants() {
		completions = append(completions, cobra.CompletionWithDesc(q.Name, q.Description))
	}
	return completions, cobra.ShellCompDirectiveDefault
}
