package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/hotleaf/"

func TestImportsRunOneWay(t *testing.T) {
	t.Parallel()
	mayImport := map[string][]string{
		"cmd":      {"cmd", "ui", "queries", "plan", "fixtures"},
		"ui":       {"ui", "queries", "plan"},
		"queries":  {"queries", "fixtures", "plan"},
		"plan":     {"plan"},
		"fixtures": {"fixtures", "plan"},
	}
	// These serve tests alone, so they count as test files, and nothing else may import them.
	forTests := []string{"cmd/e2e", "ui/uitest", "fixtures/pgtest"}
	const study = "queries/study"
	top := func(path string) string { return strings.Split(path, "/")[0] }

	out, err := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	var parsers []string
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		if mayImport[top(from)] == nil {
			t.Errorf("%s is outside the top-level packages", from)
		}
		for _, path := range paths[1:] {
			if strings.Contains(path, "pg_query_go") {
				parsers = append(parsers, from)
			}
			to, ours := strings.CutPrefix(path, module)
			if ours && !slices.Contains(forTests, from) && (slices.Contains(forTests, to) || !slices.Contains(mayImport[top(from)], top(to))) {
				t.Errorf("%s must not import %s", from, to)
			}
			isGeneral := top(from) == "queries" && from != "queries/lab" && !strings.HasPrefix(from, study)
			if isGeneral && strings.HasPrefix(to, study) {
				t.Errorf("%s must not know the built-in example, but imports %s", from, to)
			}
		}
	}
	parsers = slices.Compact(parsers)
	if want := []string{"plan/internal/pgnode", "plan/sqleffects", "plan/sqltext", "plan/sqltree"}; !slices.Equal(parsers, want) {
		t.Errorf("pg_query_go is imported by %v, want %v", parsers, want)
	}
}
