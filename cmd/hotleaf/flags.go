package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/lab"
)

// flags holds the flags that mean the same wherever they apply.
type flags struct {
	dsn, sql                                  string
	params                                    []string
	allowWrites, allowVolatile, allowUnparsed bool
	dataset, indexes                          string
	rows, mix                                 string
	omit                                      []int32
	noFill                                    bool
	cursor, topics                            string
	seed                                      uint64
	page                                      cursor.Page
	warmups, runs                             int
	timeout                                   time.Duration
	settings                                  []string
	detail                                    db.Detail
	format, table                             string
	save                                      string
	redact                                    bool
}

var (
	usual         = lab.UsualRequest()
	defaultCursor = usual.Cursor.String()
)

// durationFlag shows how to write a duration when it refuses one.
type durationFlag time.Duration

func (d *durationFlag) String() string { return time.Duration(*d).String() }
func (*durationFlag) Type() string     { return "duration" }

func (d *durationFlag) Set(text string) error {
	value, err := time.ParseDuration(text)
	if err != nil {
		return errors.New("write a number and a unit, such as 500ms, 30s or 5m")
	}
	*d = durationFlag(value)
	return nil
}

func complete(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (f *flags) addDataFlags(cmd *cobra.Command) {
	datasets, indexSets := lab.Names((*sandbox).Datasets(nil)), lab.Names((*sandbox).IndexSets(nil))
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVar(&f.dataset, "dataset", "", "private data: "+strings.Join(datasets, ", ")+" (default "+datasets[0]+")")
	cmd.Flags().StringVar(&f.indexes, "indexes", "", "index set: "+strings.Join(indexSets, ", ")+" (default "+indexSets[0]+")")
	cmd.Flags().StringVar(&f.rows, "rows", "", "size of the study dataset, such as 100K or 10M (default 1M)")
	cmd.Flags().StringVar(&f.mix, "mix", "", "topics of the study dataset: "+strings.Join(fixtures.Mixes(), ", ")+" (default "+fixtures.Mixes()[0]+")")
	complete(cmd, "mix", fixtures.Mixes()...)
	complete(cmd, "dataset", datasets...)
	complete(cmd, "indexes", indexSets...)
}

// addServerFlags adds what every command that talks to a server takes.
func (f *flags) addServerFlags(cmd *cobra.Command) {
	f.addDSNFlag(cmd)
	f.addDataFlags(cmd)
	f.timeout = db.DefaultTimeout
	cmd.Flags().Var((*durationFlag)(&f.timeout), "timeout", "stop a query that runs longer")
	f.addFormatFlag(cmd)
}

// addQueryFlags adds what every command that runs a query takes.
func (f *flags) addQueryFlags(cmd *cobra.Command) {
	f.addServerFlags(cmd)
	set := cmd.Flags()
	set.StringVar(&f.cursor, "cursor", "", cursor.Forms+" (default "+defaultCursor+")")
	set.StringVar(&f.topics, "topics", "", "a count, rank:1,10001-10050, or @FILE of hex topics")
	set.Uint64Var(&f.seed, "seed", usual.Seed, "seed for uniform cursors")
	set.Int32SliceVar(&f.omit, "omit-originator", nil, "leave originator `N` out of the cursors")
	set.BoolVar(&f.noFill, "no-fill", false, "do not fill omitted originators in at sequence 0")
	set.IntVar(&f.page.Limit, "limit", usual.Limit, "rows on a page")
	set.IntVar(&f.page.RowsPerEntry, "rows-per-entry", usual.RowsPerEntry, "rows from each probe of a topic and originator")
	set.StringArrayVar(&f.params, "param", nil, "`NAME=VALUE`: a query parameter; $1 is named 1, and \\N is NULL")
	set.StringArrayVar(&f.settings, "set", nil, "`NAME=VALUE`: a planner, memory, JIT or parallelism setting, for this run only")
	complete(cmd, "cursor", "20", "80", "mixed", "uniform:20-80", "laggard")
	set.BoolVar(&f.allowVolatile, "allow-volatile", false, "run volatile functions, whose effects may outlive the rollback")
	set.BoolVar(&f.allowUnparsed, "allow-unparsed", false, "run SQL that is too new for hotleaf's parser, after a coarser check")
}

// addMeasureFlags adds what the commands that time a query take.
func (f *flags) addMeasureFlags(cmd *cobra.Command) {
	f.addQueryFlags(cmd)
	set := cmd.Flags()
	set.IntVar(&f.warmups, "warmups", 0, "runs before the measured one (default 3, and 0 with --dsn)")
	set.IntVar(&f.runs, "runs", 0, "measured runs (default 10 in compare, and 1 elsewhere)")
	set.BoolVar(&f.detail.Generic, "generic", false, "use the generic plan, as a prepared statement may from its sixth call")
	set.BoolVar(&f.allowWrites, "allow-writes", false, "run INSERT, UPDATE, DELETE and MERGE, and roll them back")
	set.BoolVar(&f.detail.NoTiming, "no-timing", false, "count rows and buffers without the clock's overhead")
}

func (f *flags) addRunFlags(cmd *cobra.Command) {
	f.addMeasureFlags(cmd)
	cmd.Flags().BoolVar(&f.detail.NoAnalyze, "no-analyze", false, "show estimates, and do not run the query")
	f.addTableFlag(cmd)
	f.addSaveFlags(cmd)
}

func (f *flags) data() (lab.Data, error) {
	data := lab.Data{
		Dataset: strings.ToLower(cmp.Or(f.dataset, fixtures.Datasets()[0].Name)),
		Indexes: strings.ToLower(cmp.Or(f.indexes, fixtures.IndexSets()[0].Name)),
		Mix:     strings.ToLower(f.mix),
	}
	if f.rows != "" {
		var err error
		if data.Rows, err = fixtures.ParseRows(f.rows); err != nil {
			return data, usage(err)
		}
	}
	return data, usage(spec(data).Validate())
}

// request checks the flags and turns them into a request, which still lacks its query.
func (f *flags) request(cmd *cobra.Command) (lab.Request, error) {
	r := lab.Request{Seed: f.seed, Omit: f.omit, NoFill: f.noFill, Page: f.page, Detail: f.detail, Warmups: f.warmups, Runs: max(1, f.runs), Timeout: f.timeout}
	if !cmd.Flags().Changed("warmups") {
		r.Warmups = usual.Warmups
	}
	r.AllowWrites, r.AllowVolatile, r.AllowUnparsed = f.allowWrites, f.allowVolatile, f.allowUnparsed
	var faults [6]error
	r.Data, faults[0] = f.data()
	r.Cursor, faults[1] = cursor.ParseDistribution(cmp.Or(f.cursor, defaultCursor))
	r.Topics, faults[2] = cursor.ParseSubscription(f.topics)
	r.Settings, faults[3] = parseSettings(f.settings)
	r.Params, faults[4] = parsePairs("--param", f.params)
	faults[5] = f.checkNumbers(cmd)
	return r, usage(cmp.Or(faults[:]...))
}

func (f *flags) checkNumbers(cmd *cobra.Command) error {
	switch {
	case f.page.Limit < 0 || f.page.Limit > math.MaxInt32/3:
		return errors.New("--limit must be from 0 to 715,827,882")
	case f.page.RowsPerEntry < 0 || f.page.RowsPerEntry > math.MaxInt32:
		return errors.New("--rows-per-entry must be from 0 to 2,147,483,647")
	case f.warmups < 0:
		return errors.New("--warmups must be 0 or more")
	case f.runs < 1 && cmd.Flags().Changed("runs"):
		return errors.New("--runs must be 1 or more")
	case f.timeout <= 0:
		return errors.New("--timeout must be above zero, such as 30s or 5m. No query runs without one")
	default:
		return nil
	}
}

func parsePairs(flag string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		if name = strings.TrimLeft(strings.TrimSpace(name), "$@"); !ok || name == "" {
			return nil, fmt.Errorf("%s takes NAME=VALUE, not %q", flag, pair)
		}
		values[name] = value
	}
	return values, nil
}

func parseSettings(pairs []string) (map[string]string, error) {
	given, err := parsePairs("--set", pairs)
	settings := map[string]string{}
	for name, value := range given {
		settings[strings.ToLower(name)] = strings.TrimSpace(value)
		err = cmp.Or(err, db.CheckSetting(name))
	}
	return settings, err
}
