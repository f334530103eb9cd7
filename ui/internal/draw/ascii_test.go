package draw

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode"
)

func TestEverySymbolThatIsDrawnHasAStandIn(t *testing.T) {
	module := os.DirFS("../../..")
	// These have symbols that they read in users' text, and never draw.
	readers := regexp.MustCompile(`^queries/(redact\.go|indexes/markdown\.go|applog/(lines|stream)\.go|workload/log_(calls|statements)\.go|study/cursor/)`)
	for _, folder := range []string{"ui", "plan/report", "plan/doc", "plan/outline", "plan/units", "queries"} {
		err := fs.WalkDir(module, folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") || readers.MatchString(path) {
				return err
			}
			source, err := fs.ReadFile(module, path)
			for _, symbol := range string(source) {
				if symbol > unicode.MaxASCII && standIns[symbol] == 0 {
					t.Errorf("%s has %c, which an ASCII terminal would show as a question mark", path, symbol)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
