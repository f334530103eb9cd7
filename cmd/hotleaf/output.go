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

// interactiveUnlessRedacted is for the commands that always print under --redact, because masked output is meant to be passed on.
func (a *app) interactiveUnlessRedacted() bool { return a.interactive() && !a.flags.redact }

// A printable is a result in all its formats.
type printable interface {
	Document() doc.Document
	JSON(doc.Object)
}

// withFullTable is a result whose table for CSV has more than its document shows.
type withFullTable interface{ Table() *doc.Table }

// withFullDocument is a result whose web page also has the query and its plans, which the reader does not have.
type withFullDocument interface{ FullDocument() doc.Document }

func (f *flags) printFormat() doc.Format {
	return cmp.Or(doc.Format(f.format), doc.FormatText)
}

func (a *app) print(result printable) error {
	a.progress.clear()
	format := a.flags.printFormat()
	if found, ok := result.(withFix); ok && format == formatSQL {
		return printMigration(found.BestFix())
	}
	if format == formatSQL {
		return usage(errNoMigration)
	}
	if format == doc.FormatJSON {
		return doc.WriteJSON(os.Stdout, result.JSON)
	}
	if full, ok := result.(withFullTable); ok && format == doc.FormatCSV {
		return doc.Document{{Table: full.Table()}}.Write(os.Stdout, format)
	}
	if full, ok := result.(withFullDocument); ok && format == doc.FormatHTML {
		return full.FullDocument().Write(os.Stdout, format)
	}
	return result.Document().Write(os.Stdout, format)
}

func warn(text string) { fmt.Fprintln(os.Stderr, "hotleaf: "+units.Printable(text)) }
