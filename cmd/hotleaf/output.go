package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

var formats = []string{"text", "json", "markdown", "html", "csv"}

// ownFormats is the annotation in which a command names the formats that it has beside the usual ones.
const ownFormats = "formats"

func (f *flags) addFormatFlag(cmd *cobra.Command) {
	formats := slices.Concat(formats, strings.Fields(cmd.Annotations[ownFormats]))
	cmd.Flags().Var(choiceFlag{&f.format, "format", formats}, "format", "print as "+strings.Join(formats, ", ")+", and do not open the explorer")
	complete(cmd, "format", formats...)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// interactive reports whether to open the explorer rather than print.
func (a *app) interactive() bool {
	wantsPrint := a.flags.format != "" || a.flags.table != "" || a.flags.save != "" || a.gate.limits != nil
	return !wantsPrint && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
}

// exploresOwnRuns is interactive for a command that prints under --redact, as masked output is meant to be passed on.
func (a *app) exploresOwnRuns() bool { return a.interactive() && !a.flags.redact }

// A printable is a result in all its formats.
type printable interface {
	Document() doc.Document
	JSON(doc.Object)
}

// A tabular result has a fuller table for CSV than its document shows.
type tabular interface{ Table() *doc.Table }

// A summarised result has a fuller document for a web page, whose reader lacks the query and its plans.
type summarised interface{ FullDocument() doc.Document }

func (f *flags) printFormat() doc.Format {
	return cmp.Or(doc.Format(f.format), doc.FormatText)
}

func (a *app) print(result printable) error {
	a.progress.clear()
	format := a.flags.printFormat()
	if format == formatSQL {
		return printMigration(result)
	}
	if format == doc.FormatJSON {
		return doc.WriteJSON(os.Stdout, result.JSON)
	}
	if full, ok := result.(tabular); ok && format == doc.FormatCSV {
		return doc.Document{{Table: full.Table()}}.Write(os.Stdout, format)
	}
	if full, ok := result.(summarised); ok && format == doc.FormatHTML {
		return full.FullDocument().Write(os.Stdout, format)
	}
	return result.Document().Write(os.Stdout, format)
}

func warn(text string) { fmt.Fprintln(os.Stderr, "hotleaf: "+units.Printable(text)) }
