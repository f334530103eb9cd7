package outline

import (
	"slices"
	"strings"
)

// Guides returns the tree lines before row i, leaving out the first skip levels.
func (o *Outline) Guides(i, skip int) string {
	var parts []string
	for row, own := o.Rows[i], true; row.Depth > skip; row, own = o.Rows[row.Parent], false {
		switch {
		case own && row.last:
			parts = append(parts, "└─")
		case own:
			parts = append(parts, "├─")
		case row.last:
			parts = append(parts, "  ")
		default:
			parts = append(parts, "│ ")
		}
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

var goingOn = strings.NewReplacer("├─", "│ ", "└─", "  ")

// GuidesBelow returns the tree lines before a remark that stands under row i.
func (o *Outline) GuidesBelow(i, skip int) string {
	guides := goingOn.Replace(o.Guides(i, skip))
	if o.IsOpen(i) {
		return guides + "│   "
	}
	return guides + "    "
}

// Hidden returns how many nodes are folded into the node of row i. Its figures include theirs.
func (o *Outline) Hidden(i int) int {
	row := o.Rows[i]
	if row.group != nil || o.IsOpen(i) {
		return 0
	}
	first, end := row.Node.Subtree()
	return end - first - 1
}

// IsHot reports whether row i is the scan of a hot leaf.
func (o *Outline) IsHot(i int) bool {
	row := o.Rows[i]
	return row.group == nil && o.nodeFigures(row.Node, false).hot > 0
}

// Marker returns the symbol before row i's name: hot, unfolded, folded, or none of these.
func (o *Outline) Marker(i int) string {
	switch {
	case o.IsHot(i):
		return "▲"
	case o.IsOpen(i):
		return "▾"
	case o.Rows[i].Foldable():
		return "▸"
	default:
		return "─"
	}
}

// Name returns what row i does, and to what.
func (o *Outline) Name(i int) (title, target string) {
	row := o.Rows[i]
	if row.group != nil {
		return row.group.name, ""
	}
	title = row.Node.Title()
	if name, _, _ := strings.Cut(row.Node.SubplanName, " (returns"); name != "" {
		title = name + " › " + title
	}
	return title, o.analysis.Target(row.Node)
}
