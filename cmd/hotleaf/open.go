package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/queries/applog"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/dsn"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui"
)

func (a *app) openCommand() *cobra.Command {
	var number int
	cmd := &cobra.Command{
		Use:   "open [FILE]",
		Short: "Explore a saved plan or a server log; needs no server",
		Long: "Explore a saved plan. FILE is one of these:\n" +
			"  - the output of EXPLAIN as text, JSON, YAML or XML, also as psql, pgAdmin or a spreadsheet saved it\n" +
			"  - a server log with plans from auto_explain\n" +
			"  - a run that --save wrote, or history:ID or history:last for a past run\n" +
			"Use - for standard input. With no FILE, hotleaf waits for you to paste a plan.\n\n" +
			"With --dsn, hotleaf reads that database's catalog to give more exact findings. The query is not run.",
		Example: `  hotleaf open plan.txt
  hotleaf open plan.txt --dsn service=staging
  hotleaf open - --format markdown < plan.txt
  hotleaf open postgresql.log.gz --plan 3 --table partitions --format csv
  hotleaf open docs/examples/hotspot.json`,
		Args: func(cmd *cobra.Command, args []string) error {
			if a.interactive() {
				return takes(0, 1)(cmd, args)
			}
			return takes(1, 1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.open(cmd, args, number) },
	}
	cmd.Flags().StringVar(&a.flags.dsn, "dsn", "", "a database whose catalog makes the findings more exact: a URL, keywords or service=NAME")
	cmd.Annotations = map[string]string{ownFormats: formatExplain}
	a.flags.addFormatFlag(cmd)
	a.flags.addTableFlag(cmd)
	a.flags.addSaveFlags(cmd)
	a.gate.addFlag(cmd, failOnHot, failOnFindings, failOnBuffers)
	cmd.Flags().IntVar(&number, "plan", 0, "if the file has several plans, open only the one with this `NUMBER`")
	return cmd
}

func (a *app) open(cmd *cobra.Command, args []string, number int) error {
	// HOTLEAF_DSN is ignored here, since open needs no server.
	if cmd.Flags().Changed("dsn") {
		config, err := dsn.Parse(a.flags.dsn)
		if err != nil {
			return usage(err)
		}
		a.lab = lab.Own(config)
	}
	if len(args) == 0 && isTerminal(os.Stdin) {
		r := request.Usual()
		r.Warmups = 0
		return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Screen: "Paste"})
	}
	log, err := a.readLog(cmd.Context(), append(args, "-")[0])
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("plan") {
		if number < 1 || number > log.Len() {
			return usage(fmt.Errorf("--plan must be from 1 to %d for this file", log.Len()))
		}
		log = log.Only(number - 1)
	}
	if err := a.readCatalog(cmd.Context(), log); err != nil {
		return err
	}
	if err := a.saveOpened(log); err != nil {
		return err
	}
	if a.interactive() {
		return a.explore(cmd, ui.Options{Log: log})
	}
	if a.gate.limits != nil {
		err := log.Each(cmd.Context(), a.gate.asked(failOnFindings), a.progress.report, func(run *engine.Run) { a.gate.checkRun(run.Where, run) })
		if err != nil {
			return err
		}
	}
	return a.gate.close(a.printLog(log))
}

// readCatalog reads the plans against the catalog of --dsn, if that was given, and disconnects.
func (a *app) readCatalog(ctx context.Context, log *archive.Log) error {
	if a.lab == nil {
		return nil
	}
	defer a.lab.Close()
	return archive.Consult(ctx, a.lab.Engine, request.Request{}, log, a.progress.report)
}

// readLog reads a file, standard input or a run of the history, masked under --redact.
func (a *app) readLog(ctx context.Context, path string) (*archive.Log, error) {
	a.signals.setMode(exitAtOnce)
	defer a.signals.setMode(cancelThenExit)
	if id, ok := strings.CutPrefix(path, origin.HistoryPrefix); ok {
		return a.archive().Recall(id)
	}
	in, name, progress := os.Stdin, "standard input", a.progress.report
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fileError(path, err)
		}
		defer file.Close()
		in, name = file, path
	}
	if isTerminal(in) {
		progress = func(engine.Progress) {} // it would write over what is being typed
	}
	log, err := a.archive().Scan(ctx, name, in, progress)
	_, unreadable := errors.AsType[*parse.Error](err)
	if unreadable && isApplicationLog(in) {
		return nil, fmt.Errorf("%s is an application's log, which has queries but no plans. To run them: hotleaf check %[1]s --dsn DSN", name)
	}
	if err != nil {
		return nil, fileError(name, err)
	}
	return log, nil
}

// isApplicationLog looks at the start of a file again. A pipe cannot be read twice, so for a pipe it is false.
func isApplicationLog(file *os.File) bool {
	start := make([]byte, 256<<10)
	n, _ := file.ReadAt(start, 0)
	text := string(start[:n])
	return applog.Is(text) && !strings.Contains(text, "(cost=") // if it has a plan, the parser's error is more useful
}

// saveOpened writes the file that --save names, if it names one.
func (a *app) saveOpened(log *archive.Log) error {
	switch {
	case a.flags.save == "":
		return nil
	case log.Len() > 1:
		return usage(fmt.Errorf("--save takes one plan, and there are %d. Choose one with --plan NUMBER", log.Len()))
	default:
		return a.archive().Save(a.flags.save, log.Run(0))
	}
}

func fileError(name string, err error) error {
	if fault, ok := errors.AsType[*parse.Error](err); ok && fault.Line > 0 {
		return fmt.Errorf("%s:%d: %s", name, fault.Line, fault.Problem)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", name, failure.Err)
	}
	return fmt.Errorf("%s: %w", name, err)
}
