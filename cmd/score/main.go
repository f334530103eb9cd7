// Command score measures how often hotleaf's first fix works, on the sets of cases in fixtures/cases.
// It runs the built program, and measures each fix with psql, so hotleaf's own figures play no part.
// docs/reference/fix-rate.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"syscall"

	"github.com/spf13/pflag"
)

const usage = `Usage: go run ./cmd/score [flags] [SET...]

A SET is a folder with schema.sql, index.tsv and cases/. The default is every set in fixtures/cases.
A set fails on a false alarm, a harmful fix or an error, and when it misses --need or --silent.
HOTLEAF_PG_BIN names the folder of PostgreSQL's programs.

`

type options struct {
	program   string
	twin      bool
	only      string
	need      int
	maxSilent int
}

func main() {
	var o options
	pflag.StringVar(&o.program, "hotleaf", "", "the `program` to score (default: build it from this checkout)")
	pflag.BoolVar(&o.twin, "twin", false, "score the fix that try --twin chooses, not the first one of run")
	pflag.StringVar(&o.only, "only", "", "score only the cases whose names match this `regexp`")
	pflag.IntVar(&o.need, "need", 0, "fail a set with fewer fixed cases than this")
	pflag.IntVar(&o.maxSilent, "silent", -1, "fail a set with more silent cases than this; -1 allows any number")
	pflag.Usage = func() { fmt.Fprint(os.Stderr, usage, pflag.CommandLine.FlagUsages()) }
	pflag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, o, pflag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "score:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, o options, sets []string) error {
	if len(sets) == 0 {
		indexes, _ := filepath.Glob("fixtures/cases/*/index.tsv") // the pattern is valid
		if len(indexes) == 0 {
			return errors.New("fixtures/cases was not found. Run this at the top of the repository, or name a set")
		}
		for _, index := range indexes {
			sets = append(sets, filepath.Dir(index))
		}
	}
	only, err := regexp.Compile(o.only)
	if err != nil {
		return fmt.Errorf("--only: %w", err)
	}
	if o.program == "" {
		dir, err := os.MkdirTemp("", "hotleaf-score-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		o.program = filepath.Join(dir, "hotleaf")
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", o.program, "example.com/hotleaf/cmd/hotleaf").CombinedOutput(); err != nil {
			return fmt.Errorf("building hotleaf: %w\n%s", err, output)
		}
	}

	var failures []error
	matched := false
	for _, set := range sets {
		cases, err := readCases(set, only)
		if err != nil {
			return err
		}
		if len(cases) == 0 {
			continue
		}
		matched = true
		result, err := scoreSet(ctx, out, o, set, cases)
		if err != nil {
			return fmt.Errorf("%s: %w", set, err)
		}
		fmt.Fprintf(out, "%s: %s\n", filepath.Base(set), result)
		if err := result.check(o.need, o.maxSilent); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", set, err))
		}
	}
	if !matched {
		return fmt.Errorf("no case matches %q", o.only)
	}
	return errors.Join(failures...)
}

// scoreSet loads a set on a new server, and prints a line for each case.
func scoreSet(ctx context.Context, out io.Writer, o options, set string, cases []testCase) (result tally, err error) {
	db, err := startDatabase(ctx, filepath.Join(set, "schema.sql"))
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, db.stop()) }()
	home, err := os.MkdirTemp("", "hotleaf-score-")
	if err != nil {
		return result, err
	}
	defer func() { _ = os.RemoveAll(home) }()
	program := hotleaf{path: o.program, home: home, dsn: db.dsn("reader", sourceDatabase), twin: o.twin}

	result.counts = map[outcome]int{}
	for _, c := range cases {
		var v verdict
		advice, err := program.advise(ctx, c)
		if err == nil {
			v, err = judge(db, c, advice)
		}
		if ctx.Err() != nil {
			return result, context.Cause(ctx)
		}
		if err != nil {
			v = verdict{failed, oneLine(err.Error())}
		}
		result.add(c, v.outcome, advice.tryTime)
		fmt.Fprintf(out, "%-26s %-12s %s\n", c.name, v.outcome, v.evidence)
	}
	return result, nil
}
