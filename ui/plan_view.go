package ui

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

const (
	// From this width on, the details stand beside the tree.
	sideDetailsWidth = 160
	briefHeight      = 3
)

func (s *planScreen) view(_ *model, width, height int) []draw.Line {
	rows := len(s.outline.Rows)
	if width >= sideDetailsWidth && !s.details.toggled {
		treeWidth := width - max(60, width*2/5)
		s.details.x, s.details.y = treeWidth, 0
		left := append(s.tree(treeWidth, height-briefHeight), s.brief(treeWidth)...)
		left = append(left, s.overview(treeWidth, height-len(left))...)
		details := s.details.view(s.analysis, s.node(), width-treeWidth-1, height)
		return draw.Beside(left, details, treeWidth, height)
	}
	// The details take the room that the tree leaves, or most of it when asked for.
	treeHeight := height - briefHeight
	switch {
	case width >= sideDetailsWidth:
	case s.details.toggled:
		treeHeight = min(rows+1, max(4, height/3))
	case rows+1+briefHeight+6 <= height:
		treeHeight = rows + 1
	}
	lines := append(draw.Fill(s.tree(width, treeHeight), treeHeight), s.brief(width)...)
	s.details.x, s.details.y = 0, len(lines)
	return append(lines, s.details.view(s.analysis, s.node(), width, height-len(lines))...)
}

// overview fills spare room with the costliest steps and the heat map.
func (s *planScreen) overview(width, height int) []draw.Line {
	if s.ranks == nil {
		s.ranks = report.Ranking(s.analysis, 5)
	}
	if height <= len(s.ranks) {
		return nil
	}
	lines := append(rankLines(s.analysis.Plan.Measure(), s.ranks, width), nil)
	leaf := s.analysis.Partitions.LeafOf(s.node())
	if leaf == nil && len(s.analysis.Partitions.Leaves) > 0 {
		leaf = s.analysis.Partitions.Leaves[0]
	}
	if leaf != nil && height-len(lines) > 3 {
		lines = append(lines, s.heat.view(s.analysis, leaf, width, height-len(lines))...)
	}
	return lines
}

func rankLines(measure plan.Measure, ranks []report.Rank, width int) []draw.Line {
	lines := []draw.Line{draw.Rule("Costliest steps, by "+measure.String(), width)}
	for _, rank := range ranks {
		line := draw.Text(draw.Plain, amountText(measure, rank.Amount)).FitRight(10).
			Join(draw.Text(draw.Dim, units.Percent(rank.Share)).FitRight(5), draw.Text(draw.Warn, " "+units.Bar(rank.Share, 8)).Fit(10))
		if line = line.Add(draw.Plain, rank.Name); rank.Node == nil {
			line = line.Add(draw.Dim, "  (not a node)")
		}
		if rank.Amount > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

func amountText(measure plan.Measure, amount float64) string {
	if measure == plan.ByTime {
		return units.MS(amount)
	}
	return units.Short(amount)
}

// brief names the selected node in full and says what it did.
func (s *planScreen) brief(width int) []draw.Line {
	n := s.node()
	title, words := n.Target(), report.Describe(s.analysis, n)
	if title == "" {
		title = n.Title()
	}
	if s.outline.Rows[s.selected].IsGroup() {
		title, _ = s.outline.Name(s.selected)
		words = "These siblings are summed in one row. Press → to list them, or 2 to compare them."
	}
	lines := []draw.Line{draw.Rule(title, width)}
	return draw.Fill(append(lines, draw.Indent(draw.First(draw.Wrap(draw.Plain, words, width-3), briefHeight-1), 1)...), briefHeight)
}
