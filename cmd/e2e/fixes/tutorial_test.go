package fixes

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

var (
	fencedBlock = regexp.MustCompile("(?s)```(sh|text)\n(.*?)\n```")
	figure      = regexp.MustCompile(`\d[\d,.]*( [mµ]?s)?`)
)

func TestTheTutorialPrintsWhatItShows(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../../docs/start/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	h := uitest.Hotleaf{Home: uitest.NewHome(t)}
	blocks := fencedBlock.FindAllStringSubmatch(string(page), -1)
	if len(blocks) == 0 {
		t.Fatal("the tutorial has no commands")
	}
	var printed string
	for _, block := range blocks {
		language, text := block[1], block[2]
		if language == "sh" {
			command := strings.Fields(strings.ReplaceAll(text, "docs/", "../../../docs/"))
			printed = figure.ReplaceAllString(h.Output(t, command[1:]...), "N")
			continue
		}
		e2e.WantText(t, printed, strings.Split(figure.ReplaceAllString(text, "N"), "\n")...)
	}
}
