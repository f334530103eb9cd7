package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
)

// logInterval spaces out progress that goes to a file, and keeps a quick command silent there.
const logInterval = 2 * time.Second

// progressPrinter writes progress to standard error: one line that rewrites itself on a
// terminal, and a line now and then elsewhere.
type progressPrinter struct {
	last  time.Time
	shown bool
	bars  []float64 // one for each worker of a replay
}

func (p *progressPrinter) setBars(bars []float64) { p.bars = bars }

func (p *progressPrinter) report(progress engine.Progress) {
	line := units.Printable(progress.Step)
	if progress.Fraction > 0 {
		line += ": " + units.Percent(progress.Fraction)
	}
	if progress.Left >= time.Second {
		line += ", " + progress.Left.Round(time.Second).String() + " left"
	}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil {
		for _, fraction := range p.bars {
			const cells = 4
			line += " " + strings.Repeat("█", int(fraction*cells)) + strings.Repeat("░", cells-int(fraction*cells))
		}
		fmt.Fprint(os.Stderr, "\r"+ansi.EraseLineRight+ansi.Truncate(line, max(20, width-1), ""))
		p.shown = true
		return
	}
	if p.last.IsZero() {
		p.last = time.Now()
	}
	if time.Since(p.last) >= logInterval || progress.Announce {
		p.last = time.Now()
		fmt.Fprintln(os.Stderr, line)
	}
}

func (p *progressPrinter) clear() {
	if p.shown {
		eraseProgress()
		p.shown = false
	}
}

func eraseProgress() {
	if isTerminal(os.Stderr) {
		fmt.Fprint(os.Stderr, "\r"+ansi.EraseLineRight)
	}
}
