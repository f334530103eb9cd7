package workload

import (
	"os"
	"path/filepath"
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
func Above(a, b string) string { return chooseRoot([]string{a, b}, nil, nil) }
