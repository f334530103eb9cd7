package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries/dsn"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
)

const dsnVariable = "HOTLEAF_DSN"

// ignoreDSNFlag accepts --dsn on a command that uses only the private database, because a shell alias may always add it.
func (*flags) ignoreDSNFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().String("dsn", "", "ignored")
	_ = cmd.PersistentFlags().MarkHidden("dsn") // the flag exists
}

// usesDSN reports whether the command is for the user's own database. An empty --dsn leaves it all to the PG* variables.
func usesDSN(cmd *cobra.Command) bool {
	return cmd.Flags().Changed("dsn") || os.Getenv(dsnVariable) != ""
}

// request checks the flags and opens the lab, which connects to nothing yet.
func (a *app) request(cmd *cobra.Command) (request.Request, error) {
	if !usesDSN(cmd) {
		a.lab = lab.Private(&a.server)
		return a.flags.request(cmd)
	}
	f := &a.flags
	namesPrivateData := cmp.Or(f.indexes, f.rows, f.mix) != "" || len(f.datasets)+len(f.tableRows) > 0 || f.fill
	if namesPrivateData {
		return request.Request{}, usage(errors.New("--dataset, --fill, --rows, --mix and --indexes are for the private database, and cannot be used with --dsn or " +
			dsnVariable + ". hotleaf never loads data into your database, and never changes its indexes"))
	}
	text := f.dsn
	if !cmd.Flags().Changed("dsn") {
		text = os.Getenv(dsnVariable)
	}
	config, err := dsn.Parse(text)
	if err != nil {
		return request.Request{}, usage(err)
	}
	a.lab = lab.Own(config)
	a.lab.Trials.Twins = &a.server
	r, err := f.request(cmd)
	r.Data, r.Warmups = request.Data{}, f.given.Warmups
	return r, err
}

func (f *flags) data() (request.Data, error) {
	name := fixtures.JoinSeeds(f.datasets)
	tableRows, err := parsePairs("--table-rows", f.tableRows)
	var data request.Data
	switch {
	case err != nil:
	case f.fill && cmp.Or(f.mix, f.indexes) != "":
		err = errors.New("--mix and --indexes are for the built-in datasets, and cannot be used with --fill")
	case f.fill:
		data, err = private.ParseFilled(name, f.rows, tableRows)
	case len(tableRows) > 0:
		err = errors.New("--table-rows sets the size of a table that --fill generates. Add --fill")
	default:
		data, err = private.ParseData(name, f.rows, f.mix, f.indexes)
	}
	return data, usage(err)
}

// request checks the flags and turns them into a request, which still lacks its query.
func (f *flags) request(cmd *cobra.Command) (request.Request, error) {
	r := f.given
	if !cmd.Flags().Changed("warmups") {
		r.Warmups = request.Usual().Warmups
	}
	if !cmd.Flags().Changed("runs") {
		r.Runs = request.Usual().Runs
	}
	var errs [7]error
	r.Data, errs[0] = f.data()
	options := f.study
	options.Cursor, errs[1] = cursor.ParseDistribution(cmp.Or(f.cursor, defaultCursor))
	options.Topics, errs[2] = cursor.ParseSubscription(f.topics)
	r.Workload = options
	r.Settings, errs[3] = parseSettings(f.settings)
	r.Params, errs[4] = parsePairs("--param", f.params)
	errs[5] = r.Check()
	if takesRounds(cmd.Flags().Lookup("param")) {
		r.Rounds, errs[6] = parseRounds(f.params)
	}
	r.Twin = r.Twin || r.RefreshTwin
	misplaced := checkTwinFlags(cmd, r)
	return r, usage(cmp.Or(append(errs[:], misplaced)...))
}

func parsePairs(flag string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, ok := cutPair(pair)
		if !ok || name == "" {
			return nil, fmt.Errorf("%s takes NAME=VALUE, not %q", flag, pair)
		}
		values[name] = value
	}
	return values, nil
}

func cutPair(pair string) (name, value string, ok bool) {
	name, value, ok = strings.Cut(pair, "=")
	return strings.TrimLeft(strings.TrimSpace(name), "$@"), value, ok
}

func parseSettings(pairs []string) (map[string]string, error) {
	given, err := parsePairs("--set", pairs)
	settings := map[string]string{}
	for name, value := range given {
		settings[strings.ToLower(name)] = strings.TrimSpace(value)
	}
	return settings, err
}
