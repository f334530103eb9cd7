package check

import (
	"cmp"
	"path/filepath"
	"slices"

	"example.com/hotleaf/queries/workload"
)

// commonRoot returns the folder that both the baseline's queries and those under root are to be named from.
// Otherwise an update of b/ would drop or replace the entries of a/, as both would have names such as q.sql.
func (b *Baseline) commonRoot(root string) string {
	home, err := filepath.Abs(filepath.Dir(b.path))
	if root == "" || err != nil {
		return root
	}
	own := filepath.Join(home, filepath.FromSlash(b.Folder))
	// If none of its files is there, they or the baseline have been moved, and the names still hold.
	if b.Folder != "" && own != root && slices.ContainsFunc(b.Files(), func(file string) bool { return workload.HasFile(own, file) }) {
		root = workload.Above(own, root)
		b.Queries = renamed(b.Queries, own, root)
	}
	folder, _ := filepath.Rel(home, root) // both are absolute
	b.Folder = filepath.ToSlash(folder)
	return root
}

func renamed(entries map[string]*entry, from, to string) map[string]*entry {
	if from == to {
		return entries
	}
	moved := map[string]*entry{}
	for name, e := range entries {
		name, file := workload.Renamed(name, cmp.Or(e.File, name), from, to)
		if e.File != "" {
			e.File = file
		}
		moved[name] = e
	}
	return moved
}
