package lesson

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func sampleLesson() *Lesson {
	return &Lesson{source: "sample", Steps: []Step{{Title: "One node"}, {Title: "A join", Choices: []string{"Once", "Twice"}}, {Title: "Loops"}}}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// homeWith returns a home folder in which the sample lesson's bookmark has this text.
func homeWith(t *testing.T, text string) (home, path string) {
	t.Helper()
	home = t.TempDir()
	path = filepath.Join(home, "lessons", "af2bdbe1aa9b6ec1e2ade1d6.json")
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return home, path
}

func wantBookmark(t *testing.T, l *Lesson, home string, want Bookmark) {
	t.Helper()
	got, err := l.Bookmark(home)
	if err != nil || got.Step != want.Step || !maps.Equal(got.Predictions, want.Predictions) {
		t.Errorf("got %+v and error %v, want %+v", got, err, want)
	}
}

func TestABookmarkOfFormat1OpensAndIsWrittenTheSame(t *testing.T) {
	sample, l := readText(t, "testdata/bookmark-1.json"), sampleLesson()
	home, _ := homeWith(t, sample)
	want := Bookmark{Step: 2, Predictions: map[int]int{1: 1}}
	wantBookmark(t, l, home, want)

	fresh := t.TempDir()
	if err := l.KeepBookmark(fresh, want); err != nil {
		t.Fatal(err)
	}
	if got := readText(t, l.bookmarkPath(fresh)); got != sample {
		t.Errorf("it was written as\n%s", got)
	}
}

func TestABookmarkFollowsTheStepsOfAnEditedLesson(t *testing.T) {
	home, _ := homeWith(t, readText(t, "testdata/bookmark-1.json"))
	l := sampleLesson()
	slices.Reverse(l.Steps[1].Choices)
	l.Steps = slices.Insert(l.Steps, 0, Step{Title: "Welcome"})
	wantBookmark(t, l, home, Bookmark{Step: 3, Predictions: map[int]int{2: 0}})
	l.Steps = l.Steps[:3]
	wantBookmark(t, l, home, Bookmark{})
}

func TestAFinishedLessonOrADamagedBookmarkStartsAgain(t *testing.T) {
	sample, l := readText(t, "testdata/bookmark-1.json"), sampleLesson()
	for _, text := range []string{"", sample[:len(sample)/2], "[1]", `{"step": {"number": -4}}`, `{"step": {"number": 99}}`} {
		home, _ := homeWith(t, text)
		wantBookmark(t, l, home, Bookmark{})
	}
	home, _ := homeWith(t, sample)
	if err := l.KeepBookmark(home, Bookmark{Step: len(l.Steps)}); err != nil {
		t.Fatal(err)
	}
	wantBookmark(t, l, home, Bookmark{})
}

func TestANewerBookmarkIsLeftAsItIs(t *testing.T) {
	const newer = `{"hotleaf_bookmark": 2, "step": "third"}`
	home, path := homeWith(t, newer)
	err := sampleLesson().KeepBookmark(home, Bookmark{Step: 1})
	if err == nil || !strings.Contains(err.Error(), "Upgrade hotleaf") || readText(t, path) != newer {
		t.Errorf("got error %v, and the file has %s", err, readText(t, path))
	}
}
