package main

import (
	"encoding/json"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/ui/uitest"
)

// TestSurfaceOfJSON lists each field by its path in what a command prints. Some fields show only
// for rare plans, so it also lists every name that the source can write.
func TestSurfaceOfJSON(t *testing.T) {
	t.Parallel()
	const hotAndCool = recordedPlan + " ../../docs/examples/covering.txt"
	catalog := filepath.Join(t.TempDir(), "indexes.md")
	if err := os.WriteFile(catalog, []byte("| Index |\n| --- |\n| gone_idx |\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	h := e2e.Shared(t)
	lines := fieldNames(t)
	for _, c := range []struct{ name, args string }{
		{"survey", "--dsn " + surveyDSN(t)},
		{"open", "open " + recordedPlan},
		{"diff", "diff " + hotAndCool},
		{"run", "run list-page --dataset issues --warmups 0"},
		{"compare", "compare V3b --cursor 80 --topics 5 --runs 1 --warmups 0"},
		{"verify", "verify V3b-prod --topics rank:1,10001-10050"},
		{"sweep", "sweep V3b --slices 1 --topics 5 --warmups 0"},
		{"replay", "replay V3b --topics 3 --seed 12 --workers 1"},
		{"try", "try list-page --dataset issues --warmups 1"},
		{"indexes", "indexes --dataset issues"},
		{"indexes --check", "indexes --dataset issues --check " + catalog},
		{"top", "top --dataset issues"},
		{"history", "history"},
		{"learn", "learn"},
		{"db status", "db status"},
	} {
		lines = append(lines, fieldPaths(c.name+": ", printedJSON(t, h, c.args))...)
	}
	// Whether the shared home has a twin, or a statement that has become slower, depends on other tests. These names are listed from the source.
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "db status: twins[]") || strings.Contains(line, "].slower.")
	})
	holdSurface(t, "json", lines)
}

func surveyDSN(t *testing.T) string {
	config := pgtest.Empty(t)
	return "postgres:///" + config.Database + "?user=" + config.User + "&host=" + url.QueryEscape(config.Host)
}

func printedJSON(t *testing.T, h uitest.Hotleaf, args string) (value any) {
	t.Helper()
	result := h.Run(t, append(strings.Fields(args), "--format", "json")...)
	if err := json.Unmarshal([]byte(result.Stdout), &value); err != nil {
		t.Fatalf("hotleaf %s: %v\n%s", args, err, result.Stderr)
	}
	return value
}

// planMembers hold a whole live plan, whose lists fill or not with the timing. The recorded plan covers their fields.
var planMembers = regexp.MustCompile(`^(run: plans\[\]|try: before|try: after)\.\w+$`)

func fieldPaths(prefix string, value any) (paths []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			paths = append(paths, fieldPaths(strings.TrimSuffix(prefix, ".")+"[].", item)...)
		}
	case map[string]any:
		for key, member := range value {
			paths = append(paths, prefix+key)
			if !planMembers.MatchString(prefix + key) {
				paths = append(paths, fieldPaths(prefix+key+".", member)...)
			}
		}
	}
	return paths
}

var writtenField = regexp.MustCompile(`(?:\bo\.(?:Text|Texts|Figure|Int|Bool|Flag|Object)\(|\bList\(o, )"(\w+)"`)

func fieldNames(t *testing.T) (names []string) {
	t.Helper()
	for _, source := range sources(t, "../..") {
		for _, match := range writtenField.FindAllStringSubmatch(source, -1) {
			names = append(names, "anywhere: "+match[1])
		}
	}
	return names
}

// sources returns the Go files under a folder by path, without the tests.
func sources(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		files[path] = string(text)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("no source in %s: %v", dir, err)
	}
	return files
}
