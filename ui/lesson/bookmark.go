package lesson

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"example.com/hotleaf/queries/history"
)

const bookmarkVersion = 1

// A Bookmark is how far a learner has come in a lesson. Its zero value is the start.
type Bookmark struct {
	Step        int         // from 0
	Predictions map[int]int // by step, the choice that was made, both from 0
}

// bookmarkFile is a Bookmark as it is stored. It has the titles of steps and the words of choices,
// so that it still fits a lesson whose steps have been moved.
type bookmarkFile struct {
	Version     int          `json:"hotleaf_bookmark"`
	Lesson      string       `json:"lesson"`
	Step        storedStep   `json:"step"`
	Predictions []storedStep `json:"predictions"`
}

type storedStep struct {
	Number int    `json:"number"` // from 1
	Title  string `json:"title"`
	Choice string `json:"choice,omitempty"`
}

func (l *Lesson) bookmarkPath(home string) string {
	sum := sha256.Sum256([]byte(l.source))
	return filepath.Join(home, "lessons", hex.EncodeToString(sum[:12])+".json")
}

// readBookmarkFile returns an empty one for a file that is missing or damaged, so that the lesson starts again.
func readBookmarkFile(path string) (bookmarkFile, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return bookmarkFile{}, err
	}
	var file bookmarkFile
	damaged := json.Unmarshal(data, &file) != nil
	if file.Version > bookmarkVersion {
		return bookmarkFile{}, fmt.Errorf("a newer hotleaf wrote %s. Upgrade hotleaf, or delete that file", path)
	}
	if damaged {
		return bookmarkFile{}, nil
	}
	return file, nil
}

// findStep returns the place that a stored step has now, or -1 if it is gone.
func (l *Lesson) findStep(stored storedStep) int {
	at := stored.Number - 1
	if at >= 0 && at < len(l.Steps) && l.Steps[at].Title == stored.Title {
		return at
	}
	if stored.Title == "" {
		return -1
	}
	return slices.IndexFunc(l.Steps, func(s Step) bool { return s.Title == stored.Title })
}

// Bookmark reads from a home folder where the learner stopped.
func (l *Lesson) Bookmark(home string) (Bookmark, error) {
	b := Bookmark{Predictions: map[int]int{}}
	if home == "" {
		return b, nil
	}
	file, err := readBookmarkFile(l.bookmarkPath(home))
	b.Step = l.findStep(file.Step)
	if b.Step < 0 {
		b.Step = 0
		return b, err
	}
	for _, stored := range file.Predictions {
		at := l.findStep(stored)
		if at >= 0 && slices.Contains(l.Steps[at].Choices, stored.Choice) {
			b.Predictions[at] = slices.Index(l.Steps[at].Choices, stored.Choice)
		}
	}
	return b, nil
}

// KeepBookmark stores where the learner is. Past the last step it removes the bookmark, so that the lesson can be taken again.
func (l *Lesson) KeepBookmark(home string, b Bookmark) error {
	if home == "" {
		return nil
	}
	path := l.bookmarkPath(home)
	if _, err := readBookmarkFile(path); err != nil {
		return err
	}
	if b.Step >= len(l.Steps) {
		return os.RemoveAll(path)
	}
	file := bookmarkFile{Version: bookmarkVersion, Lesson: l.source, Step: storedStep{Number: b.Step + 1, Title: l.Steps[b.Step].Title}}
	for _, at := range slices.Sorted(maps.Keys(b.Predictions)) {
		file.Predictions = append(file.Predictions, storedStep{at + 1, l.Steps[at].Title, l.Steps[at].Choices[b.Predictions[at]]})
	}
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	if err := history.MakeFolder(home, filepath.Dir(path)); err != nil {
		return err
	}
	return renameio.WriteFile(path, append(data, '\n'), 0o600, renameio.WithTempDir(filepath.Dir(path)))
}
