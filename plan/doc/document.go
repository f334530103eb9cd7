// Package doc holds a result as headings, lines and tables, and writes it as text, Markdown, HTML, CSV or JSON.
package doc

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// A Document is a report before it has a format. Its text may come from anywhere:
// each format escapes what it has to.
type Document []Block

// A Block is a part of a Document. Its members are shown in this order, and any may be empty.
type Block struct {
	Heading  string
	Lines    []string // sentences, each on a line of its own
	Warnings []string // sentences on what may mislead; each is shown after "Warning: "
	Changes  []string // a diff, from Changes
	Code     string   // SQL, or a drawing
	Table    *Table
	// Graphics takes the place of the Table on a web page. No other format calls it.
	Graphics func() Graphics
	// Folded hides a long part behind its Heading in Markdown and HTML. ForReview leaves it out of plain text, whose reader has it at hand.
	Folded, ForReview bool
}

// Sentences returns the lines and then the warnings, as they are printed.
func (b Block) Sentences() []string {
	sentences := slices.Clone(b.Lines)
	for _, warning := range b.Warnings {
		sentences = append(sentences, "Warning: "+warning)
	}
	return sentences
}

// A Table is rows of cells under titles.
type Table struct {
	Columns []Column
	Rows    [][]Cell
	// Drawn marks a table whose spacing carries meaning, such as a tree.
	Drawn bool

	Below map[int][]string // lines under some rows of a drawn table, which no column has to fit
}

// A Column is a table's title for one cell of each row.
type Column struct {
	Title    string
	Right    bool // aligned as a number
	Optional bool // may be left out of a narrow screen
}

// Columns makes columns from titles. A leading "?" makes one optional, and then a ">" aligns it to the right.
func Columns(titles ...string) []Column {
	columns := make([]Column, len(titles))
	for i, title := range titles {
		title, columns[i].Optional = strings.CutPrefix(title, "?")
		columns[i].Title, columns[i].Right = strings.CutPrefix(title, ">")
	}
	return columns
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// A Cell is text for a reader. If it shows a number, Number is that number, unrounded, for CSV.
type Cell struct {
	Text   string
	Number plan.Figure
	Mood   Mood
}

// A Mood lets the explorer colour a cell. The text must make the same point without it.
type Mood uint8

// The moods.
const (
	Neutral Mood = iota
	Good
	Bad
	Drawing
)

// Unmeasured stands where a plan has no figure, which is not the same as zero.
const Unmeasured = "–"

// Text returns a cell of words.
func Text(text string) Cell { return Cell{Text: text} }

// Count returns a cell that shows a whole number.
func Count(f plan.Figure) Cell { return Figure(f, units.Count[float64]) }

// Duration returns a cell that shows milliseconds.
func Duration(f plan.Figure) Cell { return Figure(f, units.MS) }

// Share returns a cell that shows a share from 0 to 1.
func Share(share float64) Cell { return Figure(plan.Known(share), units.Percent) }

// Rows returns a cell for a count of rows that rounding may have moved by up to margin.
func Rows(rows plan.Figure, margin float64, write func(float64) string) Cell {
	cell := Figure(rows, write)
	switch {
	case !rows.Known || margin < 0.5:
	case rows.Value == 0:
		cell.Text = "≤" + write(margin)
	default:
		cell.Text = "~" + cell.Text
	}
	return cell
}

// Figure returns a cell that shows a number as write puts it, or the mark for what was not measured.
func Figure(f plan.Figure, write func(float64) string) Cell {
	if !f.Known {
		return Cell{Text: Unmeasured}
	}
	return Cell{Text: write(f.Value), Number: f}
}

// A Format is a way to print a result.
type Format string

// The formats.
const (
	FormatText     Format = "text"
	FormatJSON     Format = "json"
	FormatMarkdown Format = "markdown"
	FormatHTML     Format = "html"
	FormatCSV      Format = "csv"
)

// Write prints the document as text, Markdown, HTML or CSV. CSV holds only its first table.
func (d Document) Write(out io.Writer, format Format) error {
	switch format {
	case FormatText:
		return writeText(out, d)
	case FormatMarkdown:
		return writeMarkdown(out, d)
	case FormatHTML:
		return writeHTML(out, d)
	case FormatCSV:
		return writeCSV(out, d)
	default:
		return fmt.Errorf("a document cannot be written as %q", format)
	}
}

// Size returns a cell that shows a number of bytes.
func Size(bytes int64) Cell {
	return Cell{Text: units.Bytes(bytes), Number: plan.Known(float64(bytes))}
}
