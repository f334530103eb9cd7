package indexes

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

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
	lines := bytes.Split(source, []byte("\n"))
	// Only blocks are parsed. Within a cell, the stars of a glob would pass for emphasis.
	tables := util.Prioritized(extension.NewTableParagraphTransformer(), 0)
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...), parser.WithParagraphTransformers(tables))
	for _, cell := range indexCells(blocks.Parse(text.NewReader(source)), source) {
		line := bytes.Count(source[:cell.Start], []byte("\n"))
		if !bytes.ContainsRune(lines[line], '|') {
			continue // prose that follows a table with no empty line between
		}
		for _, name := range nextName().Split(string(cell.Value(source)), -1) {
			if e := readEntry(plain(name)); e.path != nil {
				e.line = line + 1
				all = append(all, e)
			}
		}
	}
	return all
}

// indexCells finds the cells under the title Index, in tables at any depth.
func indexCells(n ast.Node, source []byte) (cells []text.Segment) {
	if n.Kind() != extast.KindTable {
		for _, child := range children(n) {
			cells = append(cells, indexCells(child, source)...)
		}
		return cells
	}
	rows := children(n)
	column := slices.IndexFunc(children(rows[0]), func(title ast.Node) bool {
		return indexTitle().MatchString(plain(string(title.Lines().Value(source))))
	})
	if column < 0 {
		return nil
	}
	for _, row := range rows[1:] {
		content := children(row)[column].Lines()
		cells = append(cells, content.Sliced(0, content.Len())...)
	}
	return cells
}

func children(n ast.Node) (all []ast.Node) {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		all = append(all, child)
	}
	return all
}

// plain takes the links, emphasis, code marks, comments and escapes off a cell's text.
func plain(text string) string {
	text = emphasis().ReplaceAllString(link().ReplaceAllString(text, "$1$2"), "$1")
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
