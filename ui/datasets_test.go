package ui

import (
	"strings"
	"testing"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

func TestMain(m *testing.M) { uitest.Main(m) }

func TestAScreenNamesTheDatasetThatItMeasuredAndTheMenuFollowsTheDataset(t *testing.T) {
	s := uitest.Hotleaf{Home: pgtest.Home(t)}.Start(t, "indexes", "--dataset", "issues")
	s.WaitFor("r refresh")
	s.Press("1", ":")
	menu := s.WaitFor("Choose the dataset", "Diff")
	for _, word := range []string{"cursors", "Choose the index set", "variants"} {
		if strings.Contains(menu, word) {
			t.Errorf("%q is in the menu:\n%s", word, menu)
		}
	}
	s.Press("D", "enter")
	s.WaitFor("Or type a dataset")
	s.Type("hotspot")
	s.Press("enter")
	s.WaitFor("is hot")
	s.Press("u")
	screen := s.WaitFor("Changed since this result was measured: dataset", "r refresh")
	title, _, _ := strings.Cut(screen, "\n")
	if !strings.Contains(title, "issues") {
		t.Errorf("the title is %q", title)
	}
	s.Press(":")
	s.WaitFor("Choose the cursors", "Choose the index set", "Verify that the variants")
	s.Press("ctrl+c")
	s.Wait()
}
