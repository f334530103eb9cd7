package archive

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/hotleaf/queries/engine"
)

func TestASavedRunKeepsItsNestedStatements(t *testing.T) {
	open := func(path string) *engine.Run {
		t.Helper()
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		log, err := New("", false).Scan(t.Context(), path, bytes.NewReader(text), engine.Silent)
		if err != nil {
			t.Fatal(err)
		}
		return log.Run(0)
	}
	sample := open("testdata/format-1-nested.json")
	for _, redact := range []bool{false, true} {
		path := filepath.Join(t.TempDir(), "run.json")
		if err := New("", redact).Save(path, sample); err != nil {
			t.Fatal(err)
		}
		run := open(path)
		statements := run.Plan.Inside.Statements
		if len(statements) != 1 || statements[0].Calls != 8 || run.Plan.Total.Buffers.Shared() < statements[0].Blocks {
			t.Fatalf("redacted: %t, and of %v buffers: %+v", redact, run.Plan.Total.Buffers, statements)
		}
		if f := run.Tree().Findings[0]; f.Node.Relation != "review" || !strings.Contains(f.Fix.SQL(), "CREATE INDEX") {
			t.Errorf("redacted: %t, and the finding is %+v", redact, f)
		}
		if text, err := os.ReadFile(path); err != nil || strings.Contains(string(text), "secret") == redact {
			t.Errorf("redacted: %t, and the file is %s (%v)", redact, text, err)
		}
	}
}
