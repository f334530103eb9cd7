package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui"
)

func (a *app) verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [VARIANT...]",
		Short: "Check that the example's queries return the right rows",
		Long: "Run the built-in example's queries (variants) in one snapshot, and compare each page of results with\n" +
			"a simple reference query. A missing row is \"deferred\" if a later page can still return it. It is \"lost\"\n" +
			"if the cursor has already passed it. With no arguments, all the variants are checked.",
		Example: `  hotleaf verify
  hotleaf verify V3b V3b-prod --topics rank:1,10001-10050 --fail-on lost-rows
  hotleaf verify V0 V3b --omit-originator 11 --no-fill`,
		ValidArgsFunction: completeVariants,
		RunE: func(cmd *cobra.Command, args []string) error {
			r, sides, err := a.sides(cmd, args, func(*study.Study, request.Data) []string { return study.Names(study.Variants()) })
			if err != nil {
				return err
			}
			if slices.ContainsFunc(sides, func(side engine.Side) bool { return side.Indexes != "" }) {
				return usage(errors.New("this command works on one index set. Choose it with --indexes"))
			}
			all := engine.Queries(sides)
			if a.interactive() {
				return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Verify", VerifyQueries: all})
			}
			result, err := a.lab.Study.Verify(cmd.Context(), r, all, a.progress.report)
			if err != nil {
				return err
			}
			for _, outcome := range result.Outcomes {
				a.gate.checkRows(outcome.Name, &outcome)
			}
			return a.gate.close(a.print(result))
		},
	}
	a.flags.addQueryFlags(cmd)
	a.gate.addFlag(cmd, failOnLost)
	return cmd
}
