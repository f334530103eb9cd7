package indexes

import (
	"regexp"
	"slices"
	"strings"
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
	htmlComment = regexp.MustCompile(`(?s)(?:^|[^\\])<!--.*?-->`)
	ruleRow     = regexp.MustCompile(`^[\s|:]*-[-\s|:]*$`)
	tableCell   = regexp.MustCompile(`((?:\\.|[^|\\])*\\?)(?:\||$)`)
	indexTitle  = regexp.MustCompile(`(?i)^(index|indexes|indices|index[ _]?name)$`)
	link        = regexp.MustCompile(`(^|[^\\])\[([^\]\\]*)\]\([^)]*\)`)
	emphasis    = regexp.MustCompile(`^\*{1,2}([^*]+)\*{1,2}`)
	markup      = regexp.MustCompile("\\\\[[:punct:]]|`|\\*\\*")
	nextName    = regexp.MustCompile("`\\s*(?:,|/|and|<br ?/?>)\\s*`")
	namePart    = regexp.MustCompile(quotedName + `|[^\s."(),:;]+`)
	leadingName = regexp.MustCompile(`^(?:` + namePart.String() + `)(?:\.(?:` + namePart.String() + `))*`)
	primaryMark = regexp.MustCompile(`(?i)\b(pk|primary key)($|[^-\w])`)
	partialMark = regexp.MustCompile(`(?i)\b(where|partial)\b`)
	remark      = regexp.MustCompile(`(?i)^(unique|partial|pk|primary key)\b`)
	ordering    = regexp.MustCompile(`(?i)\s+(asc|desc|nulls\s+(first|last)|\w+_ops)\b`)
)

// entries reads the tables that have a column titled Index. All else is prose.
func entries(markdown string) (all []entry) {
	markdown = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(markdown)
	markdown = htmlComment.ReplaceAllStringFunc(markdown, func(comment string) string {
		start := strings.Index(comment, "<!--")
		return comment[:start] + strings.Repeat("\n", strings.Count(comment[start:], "\n"))
	})
	column, fence, previous := -1, "", ""
	for i, line := range strings.Split(markdown, "\n") {
		switch line = strings.TrimSpace(strings.TrimLeft(line, "> \t")); {
		case fence != "":
			if strings.HasPrefix(line, fence) {
				fence = ""
			}
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			column, fence = -1, line[:len(line)-len(strings.TrimLeft(line, "`~"))]
		case !strings.Contains(line, "|"):
			column = -1
		case ruleRow.MatchString(line):
			if column < 0 {
				column = slices.IndexFunc(cells(previous), func(title string) bool { return indexTitle.MatchString(plain(title)) })
			}
		case column >= 0 && column < len(cells(line)):
			for _, text := range nextName.Split(cells(line)[column], -1) {
				if e := readEntry(plain(text)); e.path != nil {
					e.line = i + 1
					all = append(all, e)
				}
			}
		}
		previous = line
	}
	return all
}

func cells(line string) (texts []string) {
	for _, match := range tableCell.FindAllStringSubmatch(strings.TrimPrefix(line, "|"), -1) {
		texts = append(texts, strings.TrimSpace(match[1]))
	}
	return texts
}

// plain takes the links, emphasis, code marks and escapes off a cell's text.
func plain(text string) string {
	text = emphasis.ReplaceAllString(link.ReplaceAllString(text, "$1$2"), "$1")
	return strings.TrimSpace(markup.ReplaceAllStringFunc(text, func(mark string) string {
		if mark[0] == '\\' {
			return mark[1:]
		}
		return ""
	}))
}

func readEntry(text string) entry {
	name := leadingName.FindString(text)
	if strings.Trim(name, "-–—…") == "" || strings.HasPrefix(name, "~~") { // a filler, or struck out
		return entry{}
	}
	rest := text[len(name):]
	return entry{
		text: text, path: namePart.FindAllString(name, -1), columns: columnList(rest),
		primary: primaryMark.MatchString(rest), partial: partialMark.MatchString(rest),
	}
}

// columnList splits the first parentheses that hold more than a remark.
func columnList(text string) (columns []string) {
	depth, start := 0, 0
	for i, r := range text {
		if r == '(' {
			if depth++; depth == 1 {
				start = i + 1
			}
		}
		if depth == 1 && (r == ',' || r == ')') {
			columns, start = append(columns, strings.TrimSpace(text[start:i])), i+1
		}
		if r == ')' && depth > 0 {
			if depth--; depth == 0 && !remark.MatchString(columns[0]) {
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
	return strings.NewReplacer(" ", "", `"`, "", "(", "", ")", "", "::text", "").Replace(strings.ToLower(ordering.ReplaceAllString(key, "")))
}
