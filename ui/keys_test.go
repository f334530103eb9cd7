package ui

import (
	"flag"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func TestTheManualListsTheKeys(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Keys\n\nThis page is made from the explorer's own table of keys by `go test ./ui -run Manual -update`.\n")
	for _, group := range keyGroups {
		page.WriteString("\n## " + group.title + "\n\n| Key | What it does |\n| --- | --- |\n")
		for _, b := range group.bindings {
			page.WriteString("| `" + strings.ReplaceAll(b.keysShown(), " ", "` `") + "` | " + b.help + " |\n")
		}
	}
	const path = "../docs/keys.md"
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); err != nil || string(stored) != page.String() {
		t.Errorf("%s is out of date (%v). Run: go test ./ui -run Manual -update", path, err)
	}
}

func TestNoKeyMeansTwoThingsOnOneScreen(t *testing.T) {
	for _, id := range tabs {
		for _, group := range keyGroups {
			for _, b := range group.bindings {
				for _, key := range b.keys {
					if group.appliesTo(id) && actionFor(key, id) != b.action {
						t.Errorf("%q is taken twice on %s", key, kindOf(id).title)
					}
				}
			}
		}
	}
}
