package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/workload"
)

func (f *flags) addSQLFlag(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.sql, "command", "c", "", "the `SQL` to explain, in place of QUERY")
}

// findQueries returns what -c or the argument names.
func (a *app) findQueries(cmd *cobra.Command, args []string, r request.Request) (all []queries.Query, err error) {
	declared := slices.Collect(maps.Keys(r.Params))
	switch given := cmd.Flags().Changed("command"); {
	case given && len(args) > 0:
		return nil, usage(errors.New("give either QUERY or -c, not both"))
	case given:
		all, err = queries.Read("SQL", a.flags.sql, declared)
	case len(args) == 0:
		return nil, takes(1, 1)(cmd, args)
	case isFolder(args[0]):
		return nil, fmt.Errorf("%s is a folder. To run all its queries: hotleaf check %[1]s", args[0])
	default:
		all, err = queries.Find(args[0], declared, study.Builtin)
	}
	if err != nil {
		return nil, err
	}
	if len(all) == 1 {
		for _, notice := range all[0].Notices {
			warn(strings.TrimSuffix(notice, "."))
		}
	}
	return all, checkParamsAreUsed(all, declared)
}

func checkParamsAreUsed(all []queries.Query, names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(all, func(q queries.Query) bool { return q.Uses(name) }) {
			return usage(fmt.Errorf("--param %s: the query has no such parameter. It has %s", name, cmp.Or(strings.Join(all[0].Params(), ", "), "none")))
		}
	}
	return nil
}

// sides opens the lab and reads the arguments as sides. The request is set to the first.
func (a *app) sides(cmd *cobra.Command, args []string, otherwise func(*study.Study, request.Data) []string) (request.Request, []engine.Side, error) {
	r, err := a.request(cmd)
	if err != nil {
		return r, nil, err
	}
	if len(args) == 0 {
		args = otherwise(a.lab.Study, r.Data)
	}
	sides, err := a.lab.ParseSides(args)
	if err != nil {
		return r, nil, usage(err)
	}
	r.Data = r.For(engine.Queries(sides)...)
	return workload.WithQuery(r, sides[0].Query), sides, checkParamsAreUsed(engine.Queries(sides), slices.Collect(maps.Keys(r.Params)))
}

func variantList() string {
	var list strings.Builder
	for _, q := range study.Variants() {
		fmt.Fprintf(&list, "  %-12s%s\n", q.Name, q.Description)
	}
	return list.String()
}

func completeVariants(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	for _, q := range study.Variants() {
		completions = append(completions, cobra.CompletionWithDesc(q.Name, q.Description))
	}
	return completions, cobra.ShellCompDirectiveDefault
}
