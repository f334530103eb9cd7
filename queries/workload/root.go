package workload

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Root returns the folder that the files are named from, or "" if there is none.
func (s *Set) Root() string { return s.root }

// Widen names the files from a folder above the Root.
func (s *Set) Widen(root string) {
	for i := range s.Items {
		it := &s.Items[i]
		it.Name, it.File = Renamed(it.Name, it.File, s.root, root)
	}
	s.root = root
}

// Renamed gives the names that a query and its file have from another root. One that is in no file there keeps its own.
func Renamed(name, file, from, to string) (newName, newFile string) {
	if !HasFile(from, file) {
		return name, file
	}
	newFile = nameFrom(to, filepath.Join(from, filepath.FromSlash(file)))
	return newFile + strings.TrimPrefix(name, file), newFile
}

// HasFile reports whether a root has a file of that name.
func HasFile(root, file string) bool {
	info, err := os.Stat(filepath.Join(root, filepath.FromSlash(file)))
	return err == nil && !info.IsDir()
}

// Above returns the nearest folder that holds both folders.
func Above(a, b string) string {
	for !within(a, b) && filepath.Dir(a) != a {
		a = filepath.Dir(a)
	}
	return a
}

// chooseRoot returns the folder that files are named from. That is the nearest folder that holds all the others,
// unless a higher one gives more files the names that a baseline knows them by.
func chooseRoot(folders []string, sources []source, known []string) string {
	if len(folders) == 0 {
		return ""
	}
	nearest := folders[0]
	for _, folder := range folders {
		nearest = Above(nearest, folder)
	}
	had := map[string]bool{}
	for _, name := range known {
		had[name] = true
	}
	best, most := nearest, 0
	for root, below := nearest, ""; root != below && len(had) > 0; root, below = filepath.Dir(root), root {
		kept := 0
		for _, from := range sources {
			if had[nameFrom(root, from.absolute)] {
				kept++
			}
		}
		if kept > most {
			best, most = root, kept
		}
	}
	return best
}

func within(folder, path string) bool {
	rest, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rest)
}

func nameFrom(root, path string) string {
	name, err := filepath.Rel(root, path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(name)
}

// Covers reports whether a file lies within the paths that the Set was read from, even if the file is gone. The name "" stands for a log.
func (s *Set) Covers(file string) bool {
	if file == "" {
		return slices.ContainsFunc(s.Items, Item.Observed)
	}
	if s.root == "" {
		return slices.ContainsFunc(s.Items, func(it Item) bool { return it.File == file })
	}
	path := filepath.Join(s.root, filepath.FromSlash(file))
	return slices.ContainsFunc(s.paths, func(given string) bool { return within(given, path) })
}
