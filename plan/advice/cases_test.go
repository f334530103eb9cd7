package advice_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/tools/txtar"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/plantest"
)

var update = flag.Bool("update", false, "rewrite the expected findings in testdata/cases, and the lists of rules in docs/reference/findings.md")

// A caseFile is a text file in testdata/cases with these sections. docs/internals/contributing.md says how to add one.
//
//	setup     SQL that makes the tables; only -record reads it
//	settings  name=value pairs for the query; only -record reads them
//	query     the statement
//	plan      what EXPLAIN printed
//	catalog   what the server said of the plan's tables, as JSON
//	findings  the expected advice
type caseFile struct{ *txtar.Archive }

func (c caseFile) section(name string) string {
	for _, file := range c.Files {
		if file.Name == name {
			return strings.TrimSpace(string(file.Data))
		}
	}
	return ""
}

func (c caseFile) setSection(name, text string) {
	c.Files = slices.DeleteFunc(c.Files, func(file txtar.File) bool { return file.Name == name })
	c.Files = append(c.Files, txtar.File{Name: name, Data: []byte(text)})
}

func (c caseFile) advise(t *testing.T) string {
	t.Helper()
	var known catalog.Catalog
	if text := c.section("catalog"); text != "" {
		if err := json.Unmarshal([]byte(text), &known); err != nil {
			t.Fatalf("the catalog: %v", err)
		}
	}
	return adviceText(analysis.OfQuery(plantest.Parse(t, c.section("plan")), known, c.section("query")))
}

func casePaths(t *testing.T) []string {
	paths, err := filepath.Glob("testdata/cases/*/*.txt")
	if err != nil || paths == nil {
		t.Fatalf("no cases were found: %v", err)
	}
	return paths
}

func readCase(t *testing.T, path string) caseFile {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return caseFile{archive}
}

func TestCases(t *testing.T) {
	for _, path := range casePaths(t) {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			c := readCase(t, path)
			if *record && c.section("plan") == "" {
				c.record(t)
			}
			got, want := c.advise(t), c.section("findings")+"\n"
			switch {
			case got == want && !*record:
			case *update || *record && want == "\n":
				c.setSection("findings", got)
				if err := os.WriteFile(path, txtar.Format(c.Archive), 0o644); err != nil {
					t.Fatal(err)
				}
			case got != want:
				t.Errorf("the advice has changed. If that is right, run this test with -update.\n%s", udiff.Unified(path, "now", want, got))
			}
		})
	}
}

// adviceText writes all that a user can see of the advice, except the scripts, which have tests of their own.
func adviceText(a *analysis.Analysis) string {
	var lines []string
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	addFix := func(label string, fix *advice.Fix) {
		if fix != nil {
			add("  %s (%s): %s", label, fix.Certainty, strings.Join(strings.Fields(fix.SQL()+" "+fix.Query), " "))
		}
	}
	for _, f := range a.Findings {
		add("%s: %s", f.Rule, f.Title)
		add("  node %d, table %q, share %.0f%%", f.Node.ID, f.Table, 100*f.Share)
		add("  %s", f.Message)
		addFix("fix", f.Fix)
		for _, other := range f.Alternatives {
			addFix("alternative", other)
		}
	}
	if lines == nil {
		add("no findings")
	}
	for _, leaf := range a.Partitions.Hot {
		if cause, known := a.Causes[leaf]; known {
			add("hot leaf %s: %s, confirmed %t. %s", leaf.Label, cause.Name, cause.Confirmed, cause.Summary)
		}
	}
	if scan := a.Focus(); len(a.Findings) > 0 && scan.IsScan() {
		for _, use := range a.IndexUses(scan) {
			add("index %s, used %t, serves %t: %s", use.Index.Name, use.Used, use.Serves, use.Reason)
		}
	}
	if a.Rewritable {
		add("rewrites written: %d", len(a.Rewrites))
	}
	return strings.Join(lines, "\n") + "\n"
}
