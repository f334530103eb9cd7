package tree

import (
	"slices"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/widget"
)

const (
	// From this width on, the query and the details stand beside the tree.
	sidePaneWidth = 160
	briefHeight   = 3
	leastPane     = 5
	// Below this height, as above a lesson, the tree has all the lines.
	leastShared = 10
)

func (s *view) View(width, height int) []draw.Line {
	s.followSelection()
	alone := height < leastShared && !s.details.toggled
	if alone != s.alone {
		s.alone = alone
		s.forgetLayout()
	}
	if alone {
		s.layOut(width, height)
		s.details.x, s.details.y = 0, height
		return s.tree(height)
	}
	if width >= sidePaneWidth && !s.details.toggled {
		return s.sideBySide(width, height)
	}
	// The query and the details take the room that the tree leaves, or most of it when asked for.
	treeHeight, asked := height-briefHeight, s.details.toggled && width < sidePaneWidth
	if asked {
		treeHeight = max(4, height/3)
	}
	s.layOut(width, treeHeight)
	if asked || s.layout.wanted+leastPane <= treeHeight && width < sidePaneWidth {
		treeHeight = min(treeHeight, s.layout.wanted)
	}
	lines := append(draw.Fill(s.tree(treeHeight), treeHeight), s.brief(width)...)
	room := height - len(lines)
	var query []draw.Line
	if !asked {
		query = s.query.View(s.Session(), s.outerNode(), width, max(min(room, leastPane+1), room/2))
	}
	s.details.x, s.details.y = 0, len(lines)+len(query)
	return slices.Concat(lines, query, s.detailLines(width, room-len(query), query != nil))
}

func (s *view) sideBySide(width, height int) []draw.Line {
	treeWidth := width - max(56, width*3/8)
	paneWidth := width - treeWidth - 1
	s.layOut(treeWidth, height-briefHeight)
	left := append(s.tree(height-briefHeight), s.brief(treeWidth)...)
	left = append(left, s.overview(treeWidth, height-len(left))...)
	right := s.query.View(s.Session(), s.outerNode(), paneWidth, height*2/5)
	s.details.x, s.details.y = treeWidth, len(right)
	right = draw.Fill(append(right, s.detailLines(paneWidth, height-len(right), right != nil)...), height)
	// draw.Beside has lipgloss measure every row again, which doubles the time of this frame.
	for i, row := range draw.Fill(left, height) {
		right[i] = row.Fit(treeWidth).Join(draw.Divider, right[i])
	}
	return right
}

func (s *view) detailLines(width, height int, ruled bool) []draw.Line {
	if !ruled {
		return s.details.view(s, width, height)
	}
	lines := s.details.view(s, width, height-1)
	if lines == nil {
		return nil
	}
	return append([]draw.Line{draw.Rule("Details", width)}, lines...)
}

// overview fills spare room with the costliest steps and the heat map.
func (s *view) overview(width, height int) []draw.Line {
	if s.ranks == nil {
		s.ranks = report.Ranking(s.Session().Run.Analysis, 5)
	}
	if height <= len(s.ranks) {
		return nil
	}
	lines := append(widget.Ranks(s.analysis.Plan.Measure(), s.ranks, width), nil)
	leaf := s.analysis.Partitions.LeafOf(s.node())
	if leaf == nil && len(s.analysis.Partitions.Leaves) > 0 {
		leaf = s.analysis.Partitions.Leaves[0]
	}
	if leaf != nil && height-len(lines) > 3 {
		lines = append(lines, s.heat.View(s.analysis, leaf, width, height-len(lines))...)
	}
	return lines
}

// brief names the selected node in full and says what it did. A spare line has what the tree had no room for.
func (s *view) brief(width int) []draw.Line {
	n := s.node()
	title, words := n.Target(), report.Describe(s.analysis, n)
	if title == "" {
		title = n.Title()
	}
	if s.outline.Rows[s.Selected].IsGroup() {
		title, _ = s.outline.Name(s.Selected)
		words = "These similar nodes are summed in one row. Press → to list them, or 2 to compare them."
	}
	lines := append([]draw.Line{draw.Rule(title, width)}, draw.Marked(draw.Plain, "", words, width, briefHeight-1)...)
	if clauses, _ := s.clauses(s.Selected); s.linesUnder(s.Selected) == 0 && !s.fitsBeside(s.Selected) {
		lines = append(lines, draw.Space(1).Join(joined(clauses)).Clip(width-1))
	}
	return draw.Fill(lines, briefHeight)
}
