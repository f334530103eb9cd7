package plan

import "strings"

// Indexes returns the indexes that a scan reads, those behind a bitmap included.
func (n *Node) Indexes() []string {
	if n.Index != "" {
		return []string{n.Index}
	}
	var names []string
	if strings.HasPrefix(n.Type, "Bitmap") {
		for _, child := range n.Inputs() {
			names = append(names, child.Indexes()...)
		}
	}
	return names
}
