package doc

import (
	"bufio"
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/units"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// writeHTML prints one page that loads nothing and runs no script. Its folds are the browser's own.
func writeHTML(out io.Writer, d Document) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"text":    units.Printable,
		"code":    func(code string) string { return strings.Join(codeLines(code), "\n") },
		"changes": Block.changeLines,
		"drawn":   func(t *Table) string { return strings.Join(t.aligned(), "\n") },
		"mood":    func(m Mood) string { return [...]string{Good: "good", Bad: "bad", Drawing: "drawing"}[m] },
		"percent": func(share float64) string { return strconv.FormatFloat(100*min(1, max(0, share)), 'f', 1, 64) },
		"changeMood": func(line string) string {
			return map[string]string{"-": "bad", "+": "good"}[line[:min(1, len(line))]]
		},
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	title := "hotleaf"
	if len(d) > 0 {
		title = cmp.Or(d[0].Heading, title)
	}
	buffered := bufio.NewWriter(out)
	err = page.Execute(buffered, struct {
		Title  string
		Style  template.CSS
		Blocks Document
	}{title, template.CSS(pageStyle), d})
	return cmp.Or(err, buffered.Flush())
}
