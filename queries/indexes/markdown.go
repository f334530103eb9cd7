package indexes

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"example.com/hotleaf/plan/lazyregexp"
)

// An entry is what a row of a Markdown catalog says about which index it means.
type entry struct {
	line             int
	text             string
	path             []string // a name after its qualifiers, each as written
	columns          []string
	primary, partial bool
}

var (
	delimiters  = lazyregexp.New(`^[-:|\s]*-[-:|\s]*$`)
	tableCell   = lazyregexp.New(`(?:\\.|[^|])*`)
	indexTitle  = lazyregexp.New(`(?i)^(index|indexes|indices|index[ _]?name)$`)
	link        = lazyregexp.New(`(^|[^\\])\[([^\]\\]*)\]\([^)]*\)`)
	emphasis    = lazyregexp.New(`^\*{1,2}([^*]+)\*{1,2}`)
	markup      = lazyregexp.New("\\\\[[:punct:]]|`|\\*\\*|<!--.*?-->")
	nextName    = lazyregexp.New("`\\s*(?:,|/|and|<br ?/?>)\\s*`")
	namePart    = lazyregexp.New(quotedName + `|[^\s."(),:;]+`)
	leadingName = lazyregexp.New(`^(?:` + namePart().String() + `)(?:\.(?:` + namePart().String() + `))*`)
	primaryMark = lazyregexp.New(`(?i)\b(pk|primary key)($|[^-\w])`)
	partialMark = lazyregexp.New(`(?i)\b(where|partial)\b`)
	remark      = lazyregexp.New(`(?i)^(unique|partial|pk|primary key)\b`)
	ordering    = lazyregexp.New(`(?i)\s+(asc|desc|nulls\s+(first|last)|\w+_ops)\b`)
)

// entries reads the tables that have a column titled Index. All else is prose.
func entries(markdown string) (all []entry) {
	source := []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(markdown))
	// To a parser of blocks, a table is a paragraph. Importing goldmark's extension for tables would add 2 ms to the start of every command.
	document := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(source))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && (n.Kind() == ast.KindParagraph || n.Kind() == ast.KindTextBlock) {
			all = append(all, tableEntries(n.Lines(), source)...)
		}
		return ast.WalkContinue, nil
	})
	return all
}

// tableEntries reads the cells under the title Index, if the lines of a paragraph hold such a table.
func tableEntries(lines *text.Segments, source []byte) (all []entry) {
	column := -1
	var above []string
	for _, line := range lines.Sliced(0, lines.Len()) {
		row := strings.TrimSpace(string(line.Value(source)))
		cells := tableCell().FindAllString(strings.TrimPrefix(row, "|"), -1)
		switch {
		case !strings.Contains(row, "|"): // prose, with no empty line between it and the table
		case column < 0 && delimiters().MatchString(row):
			column = slices.IndexFunc(above, func(title string) bool { return indexTitle().MatchString(plain(title)) })
		case column >= 0 && column < len(cells):
			for _, name := range nextName().Split(cells[column], -1) {
				if e := readEntry(plain(name)); e.path != nil {
					e.line = 1 + bytes.Count(source[:line.Start], []byte("\n"))
					all = append(all, e)
				}
			}
		}
		above = cells
	}
	return all
}

// plain takes the links, emphasis, code marks, comments and escapes off a cell's text.
func plain(text string) string {
	text = emphasis().ReplaceAllString(link().ReplaceAllString(strings.TrimSpace(text), "$1$2"), "$1")
	return strings.TrimSpace(markup().ReplaceAllStringFunc(text, func(mark string) string {
		if mark[0] == '\\' {
			return mark[1:]
		}
		return ""
	}))
}

func readEntry(text string) entry {
	name := leadingName().FindString(text)
	if strings.Trim(name, "-–—…") == "" || strings.HasPrefix(name, "~~") { // a filler, or struck out
		return entry{}
	}
	rest := text[len(name):]
	return entry{
		text: text, path: namePart().FindAllString(name, -1), columns: columnList(rest),
		primary: primaryMark().MatchString(rest), partial: partialMark().MatchString(rest),
	}
}

// columnList splits the first parentheses that hold more than a remark.
func columnList(text string) (columns []string) {
	depth, start := 0, 0
	for i, r := range text {
		if r == '(' {
			depth++
			if depth == 1 {
				start = i + 1
			}
		}
		if depth == 1 && (r == ',' || r == ')') {
			columns, start = append(columns, strings.TrimSpace(text[start:i])), i+1
		}
		if r == ')' && depth > 0 {
			depth--
			if depth == 0 && !remark().MatchString(columns[0]) {
				return columns
			} else if depth == 0 {
				columns = nil
			}
		}
	}
	return nil
}

// bare reduces a key to what its author and the server would both write.
func bare(key string) string {
	return strings.NewReplacer(" ", "", `"`, "", "(", "", ")", "", "::text", "").Replace(strings.ToLower(ordering().ReplaceAllString(key, "")))
}
