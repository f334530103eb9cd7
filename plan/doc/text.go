package doc

import (
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"example.com/hotleaf/plan/units"
)

func writeText(out io.Writer, d Document) error {
	var parts []string
	for _, block := range d {
		if block.ForReview {
			continue
		}
		var lines []string
		if block.Heading != "" {
			lines = append(lines, units.Printable(block.Heading))
		}
		for _, line := range block.Sentences() {
			lines = append(lines, units.Printable(line))
		}
		for _, line := range append(block.changeLines(), codeLines(block.Code)...) {
			lines = append(lines, strings.TrimRight("    "+line, " "))
		}
		if block.Table != nil {
			if len(block.Lines)+len(block.Warnings) > 0 || block.Code != "" {
				lines = append(lines, "")
			}
			lines = append(lines, block.Table.aligned()...)
		}
		if len(lines) > 0 {
			parts = append(parts, strings.Join(lines, "\n"))
		}
	}
	return writeParts(out, parts)
}

func writeParts(out io.Writer, parts []string) error {
	if len(parts) == 0 {
		return nil
	}
	_, err := io.WriteString(out, strings.Join(parts, "\n\n")+"\n")
	return err
}

func (b Block) changeLines() []string { return codeLines(strings.Join(b.Changes, "\n")) }

func codeLines(code string) []string {
	var lines []string
	for line := range strings.Lines(code) {
		lines = append(lines, units.Printable(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return lines
}

// aligned returns the titles and rows as lines, padded into columns.
func (t *Table) aligned() []string {
	titles := make([]Cell, len(t.Columns))
	for i, column := range t.Columns {
		titles[i] = Text(column.Title)
	}
	rows := append([][]Cell{titles}, t.Rows...)
	widths := make([]int, len(t.Columns))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(units.Printable(cell.Text)))
		}
	}
	lines := make([]string, 0, len(rows))
	for r, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			text := units.Printable(cell.Text)
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(text))
			switch {
			case widths[i] == 0:
			case t.Columns[i].Right:
				line.WriteString(padding + text + "  ")
			default:
				line.WriteString(text + padding + "  ")
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
		for _, remark := range t.Below[r-1] {
			lines = append(lines, units.Printable(remark))
		}
	}
	return lines
}
