package plan

import "strings"

// IsScan reports whether n reads a table.
func (n *Node) IsScan() bool { return n.Relation != "" && n.Type != "ModifyTable" }

// IsBitmap reports whether n is a part of a bitmap scan: the Bitmap Heap Scan, or one of the nodes that build its bitmap.
func (n *Node) IsBitmap() bool { return strings.HasPrefix(n.Type, "Bitmap") }

// TableScan returns the Bitmap Heap Scan for which n builds a bitmap, since only that names the table. Any other node returns itself.
func (n *Node) TableScan() *Node {
	for n.Relation == "" && n.Parent != nil && n.IsBitmap() {
		n = n.Parent
	}
	return n
}

// Indexes returns the indexes that a scan reads, those behind a bitmap included.
func (n *Node) Indexes() []string {
	if n.Index != "" {
		return []string{n.Index}
	}
	var names []string
	if n.IsBitmap() {
		for _, child := range n.Inputs() {
			names = append(names, child.Indexes()...)
		}
	}
	return names
}
