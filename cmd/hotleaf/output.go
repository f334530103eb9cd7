package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/hotleaf/plan/report"
)

var formats = []string{"text", "json", "markdown", "csv"}

// formatFlag refuses an unknown format as the flags are read, before any work is done.
type formatFlag struct{ value *string }

func (f formatFlag) String() string { return *f.value }
func (formatFlag) Type() string     { return "format" }

func (f formatFlag) Set(text string) error {
	if *f.value = strings.ToLower(text); !slices.Contains(formats, *f.value) {
		return fmt.Errorf("the formats are %s", strings.Join(formats, ", "))
	}
	return nil
}

func (f *flags) addFormatFlag(cmd *cobra.Command) {
	cmd.Flags().Var(formatFlag{&f.format}, "format", "print as "+strings.Join(formats, ", ")+", and do not open the explorer")
	complete(cmd, "format", formats...)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// interactive reports whether to open the explorer rather than print.
func (a *app) interactive() bool {
	return a.flags.format == "" && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb"
}

// A printable is a result in all its formats.
type printable interface {
	Document() report.Document
	JSON(report.Object)
}

func (a *app) print(result printable) error {
	a.progress.clear()
	switch format := report.Format(a.flags.format); format {
	case report.FormatJSON:
		return report.WriteJSON(os.Stdout, result.JSON)
	case "":
		return result.Document().Write(os.Stdout, report.FormatText)
	default:
		return result.Document().Write(os.Stdout, format)
	}
}
