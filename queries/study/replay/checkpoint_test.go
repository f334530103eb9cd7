package replay

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/queries/study/cursor"
)

// sample returns a copy of the stored sample, which has had one page of three rows and then a crash in mid-write.
func sample(t *testing.T) *Checkpoint {
	t.Helper()
	c, err := Lock(t.TempDir(), map[string]string{"--limit": "3"})
	if err == nil {
		err = os.CopyFS(c.folder, os.DirFS("testdata/version1"))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestAVersion1CheckpointResumes(t *testing.T) {
	c := sample(t)
	// The folder's name is part of the format: it is how the same settings find it again.
	if err := c.Resume(); err != nil || filepath.Base(c.folder) != "abeb220caff4d69f" {
		t.Fatalf("folder %s, error %v", filepath.Base(c.folder), err)
	}
	w, err := newWorker(Client{PerTopic: true}, c, newStreams(&c.Course), 0)
	if err != nil {
		t.Fatal(err)
	}
	log, err := c.openLog(0, w.Rows)
	if err != nil {
		t.Fatal(err)
	}
	defer log.file.Close()
	var rows []int64
	err = log.each(func(_ int, sequence int64) { rows = append(rows, sequence) })
	if got := w.cursors(&w.position).ByTopic(); err != nil || !slices.Equal(rows, []int64{11, 12, 14}) || got["a"][7] != 14 || got["b"][7] != 12 || w.Pages != 1 {
		t.Errorf("rows %v, cursors %v, error %v", rows, got, err)
	}
}

func TestCheckpointsThatCannotBeUsedSayWhy(t *testing.T) {
	for content, want := range map[string]string{`{"hotleaf_checkpoint": 2}`: "newer hotleaf", `{"hotleaf_ch`: "damaged", `{"hotleaf_checkpoint": 1}`: "incomplete"} {
		c := sample(t)
		if err := os.WriteFile(filepath.Join(c.folder, manifestName), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := c.Resume(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", content, err, want)
		}
		if err := c.Begin(Course{}); (err != nil) != (want == "newer hotleaf") {
			t.Errorf("%s: starting afresh gave %v", content, err)
		}
	}
	held := sample(t)
	if _, err := Lock(filepath.Dir(held.folder), held.Settings); err == nil {
		t.Error("two replays share one checkpoint")
	}
}

func TestSampledTopicsAreFoundAgainInTheirOrder(t *testing.T) {
	c := &Checkpoint{folder: "testdata/sampled"}
	if err := c.Resume(); err != nil {
		t.Fatal(err)
	}
	err := c.Course.FindTopics(func(from []cursor.Originator) ([]string, error) {
		if !slices.Equal(from, []cursor.Originator{{ID: 7, Lowest: 1, Highest: 20}}) {
			t.Errorf("it samples %v", from)
		}
		return []string{"c", "b", "a"}, nil
	})
	if got := newStreams(&c.Course).topics; err != nil || !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("topics %q, error %v", got, err)
	}
}
