package doc

import (
	"html"
	"io"
	"strings"
	"unicode"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/units"
)

func writeMarkdown(out io.Writer, d Document) error {
	var parts []string
	for _, block := range d {
		if block.Folded {
			parts = append(parts, "<details><summary>"+html.EscapeString(units.Printable(block.Heading))+"</summary>")
		} else if block.Heading != "" {
			parts = append(parts, "### "+escapeMarkdown(block.Heading))
		}
		for _, line := range block.Sentences() {
			if line != "" {
				parts = append(parts, escapeListMarker(escapeMarkdown(line)))
			}
		}
		if block.Changes != nil {
			parts = append(parts, strings.Replace(fenced(block.changeLines()), "\n", "diff\n", 1))
		}
		if block.Code != "" {
			parts = append(parts, fenced(codeLines(block.Code)))
		}
		switch {
		case block.Table == nil:
		case block.Table.Drawn:
			parts = append(parts, fenced(block.Table.aligned()))
		default:
			parts = append(parts, markdownTable(block.Table))
		}
		if block.Folded {
			parts = append(parts, "</details>")
		}
	}
	return writeParts(out, parts)
}

func markdownTable(t *Table) string {
	titles, rules := "|", "|"
	for _, column := range t.Columns {
		titles += " " + escapeMarkdown(column.Title) + " |"
		if column.Right {
			rules += " ---: |"
		} else {
			rules += " --- |"
		}
	}
	var out strings.Builder
	out.WriteString(titles + "\n" + rules)
	for _, row := range t.Rows {
		out.WriteString("\n|")
		for _, cell := range row {
			out.WriteString(" " + escapeMarkdown(cell.Text) + " |")
		}
	}
	return out.String()
}

// fenced wraps lines in a fence that is longer than any run of backticks in them.
func fenced(lines []string) string {
	body, fence := strings.Join(lines, "\n"), "```"
	for strings.Contains(body, fence) {
		fence += fence
	}
	return fence + "\n" + body + "\n" + fence
}

func escapeMarkdown(text string) string {
	runes := []rune(strings.TrimSpace(units.Printable(text)))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case r == '_' && inWord(i-1) && inWord(i+1): // never emphasis, and names stay readable
		case r == ':' && i+1 < len(runes) && runes[i+1] == '/', strings.ContainsRune("\\`*_[]<>|#~&$", r):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

var listMarker = lazyregexp.New(`^(\d+[.)](\s|$)|[-+=])`)

func escapeListMarker(line string) string {
	if !listMarker().MatchString(line) {
		return line
	}
	at := len(line) - len(strings.TrimLeft(line, "0123456789"))
	return line[:at] + `\` + line[at:]
}
