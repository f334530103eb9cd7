package ui

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"example.com/hotleaf/ui/internal/app"
)

func TestEveryScreenThatACommandStartsOnExists(t *testing.T) {
	groups := start(t, Options{}, 80, 24).Manual()
	paths, _ := filepath.Glob("../cmd/hotleaf/*.go")
	title, found := regexp.MustCompile(`\bScreen: "([^"]*)"`), 0
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range title.FindAllStringSubmatch(string(source), -1) {
			found++
			if !slices.ContainsFunc(groups, func(g app.Group) bool { return g.Title == match[1] }) {
				t.Errorf("%s starts on %q, which is no screen", path, match[1])
			}
		}
	}
	if found == 0 {
		t.Error("no command names a screen")
	}
}
