package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/queries/study/cursor"
)

// flags holds the flags that mean the same wherever they apply.
type flags struct {
	given          request.Request // the parts of a request that flags set directly
	dsn, sql       string
	params         []string
	datasets       textsFlag
	fill           bool
	tableRows      []string
	indexes        string
	rows, mix      string
	cursor, topics string
	study          study.Options // without its Cursor and Topics, which are parsed from the two above
	settings       []string
	format, table  string
	save           string
	redact         bool
}

var defaultCursor = study.UsualOptions().Cursor.String()

func complete(cmd *cobra.Command, flag string, values ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (f *flags) addDataFlags(cmd *cobra.Command) {
	datasets, indexSets := lab.Names(lab.Datasets()), lab.Names(lab.IndexSets())
	cmd.Flags().SortFlags = false
	cmd.Flags().Var(&f.datasets, "dataset", "the data on the private server: "+strings.Join(datasets, ", ")+", or your own FILE.sql or folder; can be repeated (default "+datasets[0]+")")
	cmd.Flags().BoolVar(&f.fill, "fill", false, "generate rows for the tables that --dataset leaves empty")
	cmd.Flags().StringArrayVar(&f.tableRows, "table-rows", nil, "with --fill, the size of one table, as `TABLE=ROWS`; can be repeated")
	cmd.Flags().StringVar(&f.indexes, "indexes", "", "index set: "+strings.Join(indexSets, ", ")+" (default "+indexSets[0]+")")
	cmd.Flags().StringVar(&f.rows, "rows", "", "number of rows in the study dataset (default 1M), or with --fill in each table (default 20K)")
	cmd.Flags().StringVar(&f.mix, "mix", "", "how rows are spread over the study dataset's topics: "+strings.Join(fixtures.Mixes(), ", ")+" (default "+fixtures.Mixes()[0]+")")
	complete(cmd, "mix", fixtures.Mixes()...)
	_ = cmd.RegisterFlagCompletionFunc("dataset", cobra.FixedCompletions(datasets, cobra.ShellCompDirectiveDefault)) // the flag exists
	complete(cmd, "indexes", indexSets...)
}

// addServerFlags adds what every command that talks to a server takes.
func (f *flags) addServerFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.dsn, "dsn", "", "your own database: a URL, keywords or service=NAME ($"+dsnVariable+")")
	f.addDataFlags(cmd)
	f.given.Timeout = db.DefaultTimeout
	cmd.Flags().Var((*durationFlag)(&f.given.Timeout), "timeout", "stop a query that runs longer than this")
	f.addFormatFlag(cmd)
}

// addQueryFlags adds what every command that runs a query takes.
func (f *flags) addQueryFlags(cmd *cobra.Command) {
	f.addServerFlags(cmd)
	set, defaults := cmd.Flags(), study.UsualOptions()
	set.StringVar(&f.cursor, "cursor", "", "how far the example's client has read: "+cursor.Forms+" (default "+defaultCursor+")")
	set.StringVar(&f.topics, "topics", "", "the example's topics to read: a count, popularity ranks such as rank:1,10001-10050, or @FILE with topics in hex")
	set.Uint64Var(&f.study.Seed, "seed", defaults.Seed, "random seed for uniform cursors")
	set.Int32SliceVar(&f.study.Omit, "omit-originator", nil, "leave out the cursor (last sequence number seen) of the example's originator `N`")
	set.BoolVar(&f.study.NoFill, "no-fill", false, "do not give a cursor of 0 to originators that have none")
	set.IntVar(&f.study.Limit, "limit", defaults.Limit, "the most rows on one page of results")
	set.IntVar(&f.study.RowsPerEntry, "rows-per-entry", defaults.RowsPerEntry, "the most rows to read for each topic and originator")
	set.StringArrayVar(&f.params, "param", nil, "a query parameter, as `NAME=VALUE`; $1 is named 1, and \\N is NULL")
	set.StringArrayVar(&f.settings, "set", nil, "a planner, memory, JIT, parallelism or custom setting (such as app.tenant_id), as `NAME=VALUE`, for this run only")
	set.StringVar(&f.given.Role, "role", "", "run as the role `NAME`, with its privileges and row policies")
	complete(cmd, "cursor", "20", "80", "mixed", "uniform:20-80", "laggard")
	set.StringSliceVar(&f.given.AllowFunctions, "allow-function", nil, "allow the volatile function `NAME`; the functions that it calls are still checked")
	set.BoolVar(&f.given.AllowVolatile, "allow-volatile", false, "allow all volatile functions; a rollback may not undo what they do")
	set.BoolVar(&f.given.AllowUnparsed, "allow-unparsed", false, "allow SQL that is too new for hotleaf's parser; it gets only a simple safety check")
}

// addMeasureFlags adds what the commands that time a query take.
func (f *flags) addMeasureFlags(cmd *cobra.Command) {
	f.addQueryFlags(cmd)
	set := cmd.Flags()
	set.IntVar(&f.given.Warmups, "warmups", 0, "how many times to run the query before it is measured (default 3, and 0 with --dsn)")
	set.IntVar(&f.given.Runs, "runs", 0, "how many runs to measure (default 10 in compare, and 1 elsewhere)")
	set.BoolVar(&f.given.Generic, "generic", false, "use the generic plan, as a prepared statement may do after five calls")
	set.BoolVar(&f.given.AllowWrites, "allow-writes", false, "run INSERT, UPDATE, DELETE, MERGE and FOR UPDATE, then roll back")
	set.BoolVar(&f.given.NoTiming, "no-timing", false, "count rows and buffers, but do not time each node")
}
