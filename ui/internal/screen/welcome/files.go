package welcome

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/study"
)

const (
	mostFiles = 200
	// The search stops early, as the working folder may be a home or the root.
	deepestFolder, mostEntries = 3, 5000
	largestFile                = 256 << 10 // a larger one is a dump
)

var skippedFolders = []string{"node_modules", "vendor", "migrations", "migrate"}

// sqlFiles returns the .sql files in a folder and a few levels below it, the nearest first.
func sqlFiles(root string) (paths []string) {
	depth := func(path string) int { return strings.Count(path, string(filepath.Separator)) }
	entries := 0
	// A folder that cannot be read has nothing to offer.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		entries++
		switch {
		case entry == nil || path == root:
		case entry.IsDir():
			tooFar := entries > mostEntries || depth(path) >= deepestFolder
			if tooFar || entry.Name()[0] == '.' || slices.Contains(skippedFolders, entry.Name()) {
				return filepath.SkipDir
			}
		case entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(path), ".sql"):
			info, err := entry.Info()
			if err == nil && info.Size() <= largestFile {
				paths = append(paths, path)
			}
		}
		return nil
	})
	slices.SortStableFunc(paths, func(a, b string) int { return depth(a) - depth(b) })
	return paths
}

// readFile puts ./ before the path, so that a file is never taken for a built-in query.
func readFile(path string) ([]queries.Query, error) {
	return queries.Find("."+string(filepath.Separator)+path, nil, study.Builtin)
}

// describeFile says what a file holds.
func describeFile(path string) string {
	all, err := readFile(path)
	switch {
	case err != nil:
		return "no SQL that can be read"
	case len(all) > 1:
		return units.Plural(len(all), "statement")
	default:
		return all[0].Description
	}
}
