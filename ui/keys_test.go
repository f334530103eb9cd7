package ui

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/ui/internal/app"
	"example.com/hotleaf/ui/internal/key"
)

var update = flag.Bool("update", false, "rewrite docs/reference/keys.md")

func TestTheManualListsTheKeys(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Keys\n\nThis page is made from the screens' own keys by `go test ./ui -run Manual -update`.\n" +
		"The explorer's help and menu offer only those that work on the database and query at hand.\n")
	for _, group := range start(t, Options{}, 80, 24).Manual() {
		if len(group.Commands) > 0 {
			page.WriteString("\n## " + group.Title + "\n\n| Key | What it does |\n| --- | --- |\n")
		}
		for _, c := range group.Commands {
			page.WriteString("| `" + strings.ReplaceAll(c.Key.Shown(), " ", "` `") + "` | " + c.Help + " |\n")
		}
	}
	const path = "../docs/reference/keys.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); err != nil || string(stored) != page.String() {
		t.Errorf("%s is out of date (%v). Run: go test ./ui -run Manual -update", path, err)
	}
}

// A screen may narrow these general keys, as v chooses the sides on Compare. Any other would be lost there, in the menu too.
const narrowed = "v c i s t w y esc"

func TestNoKeyMeansTwoThings(t *testing.T) {
	claim := func(taken map[string]string, group app.Group) {
		for _, c := range group.Commands {
			for press := range strings.FieldsSeq(string(c.Key)) {
				if taken[press] != "" {
					t.Errorf("%s: %q means both %q and %q", group.Title, press, taken[press], c.Help)
				}
				taken[press] = c.Help
			}
		}
	}
	groups := start(t, Options{}, 80, 24).Manual()
	firstScreen := 1 + slices.IndexFunc(groups, func(g app.Group) bool { return g.Title == "Everywhere" })
	general := map[string]string{}
	for _, group := range groups[:firstScreen] {
		claim(general, group)
	}
	maps.DeleteFunc(general, func(press, _ string) bool {
		return key.Key(narrowed).Matches(press) || key.Find(press, key.Moves) != ""
	})
	for _, group := range groups[firstScreen:] {
		claim(maps.Clone(general), group)
	}
}
