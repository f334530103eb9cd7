package history

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/hotleaf/plan/plantest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
		t.Errorf("%s: %v, %v; want mode %v", path, info.Mode(), err, want)
	}
}

func TestWritersAtTheSameInstantKeepEveryRunPrivately(t *testing.T) {
	_, record := sample(t)
	home := filepath.Join(t.TempDir(), "new")
	if list, err := (Store{home}).List(); len(list) != 0 || err != nil {
		t.Fatalf("a missing history lists %v, %v", list, err)
	}
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			if _, err := (Store{home}).Add(record); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	list, err := Store{home}.List()
	if files, _ := os.ReadDir(Store{home}.folder()); err != nil || len(list) != 20 || len(files) != 20 {
		t.Fatalf("%d runs in %d files, %v", len(list), len(files), err)
	}
	wantMode(t, list[0].path, 0o600)
	wantMode(t, Store{home}.folder(), 0o700)
	wantMode(t, home, map[bool]fs.FileMode{true: 0o711, false: 0o700}[os.Geteuid() == 0])
}

func TestADamagedFileHidesNoOtherAndListingReadsNoPlan(t *testing.T) {
	text, record := sample(t)
	store := Store{t.TempDir()}
	for _, content := range []string{text, "", `{"hotleaf_run": 9}`, text[:len(text)-30]} {
		record.Summary.At = record.Summary.At.Add(time.Second)
		entry, err := store.Add(record)
		must(t, err)
		must(t, os.WriteFile(entry.path, []byte(content), 0o600))
	}
	list, err := store.List()
	if err != nil || len(list) != 4 || list[0].Fault != nil || list[1].Fault == nil || list[2].Fault == nil || list[3].Title != "orders.sql" {
		t.Fatalf("got %+v, %v", list, err)
	}
	last, err := store.Find(lastID)
	must(t, err)
	if _, err := last.Read(); last.ID != list[0].ID || err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("the last run is %s, and reading it gives %v", last.ID, err)
	}
	must(t, last.Delete())
	if _, err := store.Find(last.ID); err == nil {
		t.Error("the deleted run is still found")
	}
	if found, err := store.Find(list[3].ID[:7]); err != nil || found.ID != list[3].ID {
		t.Errorf("the start of an ID finds %s, %v", found.ID, err)
	}
}

func TestSaveReplacesNothingButASavedRun(t *testing.T) {
	text, record := sample(t)
	path := filepath.Join(t.TempDir(), "run.json")
	for content, refusal := range map[string]string{"SELECT 1": "not a saved run", `{"hotleaf_run": 2}`: "newer hotleaf", text + " ": "", "": ""} {
		must(t, os.WriteFile(path, []byte(content), 0o600))
		err := Save(path, record)
		now, _ := os.ReadFile(path)
		if refused := refusal != ""; refused != (string(now) == content) || refused != (err != nil) || refused && !strings.Contains(err.Error(), refusal) {
			t.Errorf("over %.20q: %v, and the file holds %.20q", content, err, now)
		}
	}
	wantMode(t, path, 0o600)
	for _, path := range []string{filepath.Dir(path), filepath.Join(path+"-missing", "run.json"), "-"} {
		if err := Save(path, record); err == nil {
			t.Errorf("saved to %s", path)
		}
	}
}

func BenchmarkHistory(b *testing.B) {
	record := &Record{Plan: plantest.Recorded(b, "pg18-hotspot-v3b.json")}
	store := Store{b.TempDir()}
	add := func() Entry {
		entry, err := store.Add(record)
		must(b, err)
		return entry
	}
	for range 1000 {
		add()
	}
	b.Run("list 1000", func(b *testing.B) {
		for b.Loop() {
			_, err := store.List()
			must(b, err)
		}
	})
	b.Run("read one", func(b *testing.B) {
		for entry := add(); b.Loop(); {
			_, err := entry.Read()
			must(b, err)
		}
	})
	b.Run("add one", func(b *testing.B) {
		for b.Loop() {
			add()
		}
	})
}
