package check

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	"example.com/hotleaf/plan/plantest"
)

const samplePath = "testdata/format-1.yaml"

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func saved(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "hotleaf.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFormat1IsReadAndKeptWhole(t *testing.T) {
	sample := read(t, samplePath)
	for name, text := range map[string]string{
		"as written": sample, "from Windows": "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"with a newer member": sample + "more: 1\n", "edited by hand": strings.ReplaceAll(sample, "'", ""),
	} {
		b, err := Load(saved(t, text), false)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if again, _ := b.encode(); again != strings.Replace(sample, "baseline: 1", "baseline: 2", 1) || *b.Queries["recent.sql"].Buffers != 2040 {
			t.Errorf("%s gives:\n%s", name, again)
		}
		if files := slices.Sorted(slices.Values(b.Files())); !slices.Equal(files, []string{"orders.sql", "recent.sql"}) {
			t.Errorf("%s has the files %q", name, files)
		}
	}
}

func TestFormat2IsReadAndWrittenAsItWas(t *testing.T) {
	const path = "testdata/format-2.yaml"
	b, err := Load(path, false)
	if err != nil {
		t.Fatal(err)
	}
	recent := b.Queries["recent.sql"]
	if again, _ := b.encode(); again != read(t, path) || *recent.Rows != 50 || recent.Pins["1"].CTID != "(12,3)" {
		t.Errorf("it gives:\n%s", again)
	}
}

func TestUpdatesAtOnceKeepEachOthersEntries(t *testing.T) {
	const writers = 12
	path := filepath.Join(t.TempDir(), "hotleaf.yaml")
	var loaded []*Baseline
	for range writers {
		b, err := Load(path, true)
		if err != nil {
			t.Fatal(err)
		}
		loaded = append(loaded, b)
	}
	var all errgroup.Group
	for i, b := range loaded {
		all.Go(func() error {
			return b.update(t.Context(), func(latest *Baseline) { latest.Queries[strconv.Itoa(i)] = &entry{Plan: "Result\n"} })
		})
	}
	if err := all.Wait(); err != nil {
		t.Fatal(err)
	}
	b, err := Load(path, false)
	if left, _ := os.ReadDir(filepath.Dir(path)); err != nil || len(b.Queries) != writers || len(left) != 1 {
		t.Errorf("%v: it left %v with:\n%s", err, left, read(t, path))
	}
}

func TestABaselinePastTheLimitIsNeitherReadNorWritten(t *testing.T) {
	sample := read(t, samplePath)
	if _, err := Load(saved(t, sample+strings.Repeat("#", maxBytes)), true); err == nil || !strings.Contains(err.Error(), "larger than 8 MiB") {
		t.Errorf("reading: %v", err)
	}
	path := saved(t, sample)
	err := (&Baseline{path: path}).update(t.Context(), func(b *Baseline) { b.Queries["huge.sql"] = &entry{Plan: strings.Repeat("x", maxBytes)} })
	if err == nil || !strings.Contains(err.Error(), "larger than 8 MiB") || read(t, path) != sample {
		t.Errorf("writing: %v", err)
	}
}

func TestWhatCannotBeReadIsRefusedEvenForAnUpdate(t *testing.T) {
	sample := read(t, samplePath)
	for text, want := range map[string]string{
		strings.Replace(sample, "baseline: 1", "baseline: 3", 1): "Upgrade hotleaf",
		"hotleaf_baseline: 99999999999999999999\n[":              "Upgrade hotleaf",
		"SELECT 1;\n": "is not a hotleaf baseline",
		strings.Replace(sample, "  recent", "<<<<<<< HEAD\n  recent", 1):    "merge conflict",
		strings.Replace(sample, "buffers: 2040", "buffers: many", 1):        "is damaged",
		strings.Replace(sample, "  recent", "  empty.sql:\n  recent", 1):    "has no plan for empty.sql",
		strings.Replace(sample, "  orders.sql:Cancel:", "  recent.sql:", 1): "is damaged",
	} {
		if _, err := Load(saved(t, text), true); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	for cut := range len(strings.TrimSpace(sample)) {
		if (&Baseline{text: sample[:cut]}).parse() == nil {
			t.Errorf("its first %d bytes pass for a baseline", cut)
		}
	}
	if _, err := Load(filepath.Join(t.TempDir(), "gone", "hotleaf.yaml"), true); err == nil || !strings.Contains(err.Error(), "cannot write") {
		t.Errorf("in a folder that is not there: %v", err)
	}
}

func TestSavingKeepsALinkAndTheMode(t *testing.T) {
	target := saved(t, read(t, samplePath))
	link := target + ".link"
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	b, err := Load(link, true)
	if err != nil {
		t.Fatal(err)
	}
	delete(b.Queries, "recent.sql")
	if err := b.save(); err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(target)
	if left, _ := os.ReadDir(filepath.Dir(target)); strings.Contains(read(t, target), "recent") || info.Mode().Perm() != 0o600 || len(left) != 2 {
		t.Errorf("it left %v, with mode %v:\n%s", left, info.Mode(), read(t, target))
	}
}

func TestAnyTextSurvivesTheBaseline(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"null", "~", "1e3", "2025-01-01", "no", `\N`, " a", "a: b", "<<", "x\n<<<<<<< y\n", "\n a"}))
	plantest.Check(t, func(t *rapid.T) {
		name := text.Draw(t, "name")
		e := &entry{Values: rapid.MapOf(text, text).Draw(t, "values"), Plan: "Seq Scan on " + text.Draw(t, "table") + "\n"}
		written, err := (&Baseline{Queries: map[string]*entry{name: e}}).encode()
		back := &Baseline{text: written}
		if err == nil {
			err = back.parse()
		}
		if got := back.Queries[name]; err != nil || got == nil || got.Plan != e.Plan || !maps.Equal(got.Values, e.Values) {
			t.Fatalf("%v:\n%s", err, written)
		}
	})
}
