package tree

import (
	"cmp"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/outline"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/ui/internal/draw"
)

// A detailLevel is how many of a node's conditions and keys are shown under it.
type detailLevel int

const (
	automatic detailLevel = iota
	fullDetail
	oneLine // only what fits beside a node
)

// The most lines under a node.
const linesIfImportant, linesIfAsked = 3, 8

type remarkKey struct {
	node   *plan.Node
	folded bool
}

// remarks keeps the drawn clauses of each node, such as its index, its conditions and its sort keys.
type remarks struct {
	detailLevel
	drawn map[remarkKey][]draw.Line // a line for each clause
	tags  map[remarkKey]draw.Line
	spare map[*plan.Node]bool // has been given a line that the tree left over
}

func (s *view) clauses(i int) (clauses []draw.Line, tags draw.Line) {
	row, r := s.outline.Rows[i], &s.remarks
	if row.IsGroup() {
		return nil, nil
	}
	k := remarkKey{row.Node, !s.outline.IsOpen(i)}
	clauses, known := r.drawn[k]
	if known {
		return clauses, r.tags[k]
	}
	for _, c := range report.Clauses(s.analysis, row.Node, k.folded) {
		clauses = append(clauses, drawClause(c))
		if c.Word == "spills" || c.Word == "disabled" {
			tags = tags.Add(draw.Warn, " "+c.Word)
		}
	}
	r.drawn[k], r.tags[k] = clauses, tags
	return clauses, tags
}

func drawClause(c report.Clause) draw.Line {
	if c.Alert {
		return draw.Text(draw.Warn, c.String())
	}
	line := draw.Text(draw.Dim, c.Word+" ").Add(draw.Plain.Or(draw.Accent, c.Word == "using"), c.Text)
	if c.Outcome != "" {
		// The outcome goes first, so that it stays in view if the line is cut.
		line = draw.Text(draw.Dim, c.Word+" ").Add(draw.Warn, c.Outcome).Add(draw.Dim, ": ").Add(draw.Plain, c.Text)
	}
	return line
}

var between = draw.Text(draw.Dim, " · ")

func joined(clauses []draw.Line) (line draw.Line) {
	for i, clause := range clauses {
		if i > 0 {
			line = line.Join(between)
		}
		line = line.Join(clause)
	}
	return line
}

// packed puts the clauses into at most most lines. A clause wraps only if there are lines left after every clause has started.
func packed(clauses []draw.Line, width, most int) []draw.Line {
	var lines []draw.Line
	for _, clause := range clauses {
		last := len(lines) - 1
		if last >= 0 && (len(lines) == most || lines[last].Width()+between.Width()+clause.Width() <= width) {
			lines[last] = lines[last].Join(between, clause)
		} else {
			lines = append(lines, clause)
		}
	}
	var folded []draw.Line
	spare := most - len(lines)
	for _, line := range lines {
		if spare == 0 || line.Width() <= width {
			folded = append(folded, line.Clip(width))
			continue
		}
		parts := draw.First(line.Fold(width-1), spare+1)
		folded, spare = append(folded, parts...), spare-len(parts)+1
	}
	return folded
}

// isImportant reports whether a row gets lines under it, even if the tree then has to scroll.
func (s *view) isImportant(i int) bool {
	const largeShare, shareIfWasteful, largeMiss = 0.2, 0.05, 100
	n := s.outline.Rows[i].Node
	share := s.analysis.Plan.Share(s.analysis.Plan.Measure(), &n.Self)
	wasteful := !n.IsScan() && share >= shareIfWasteful && n.RowsRemoved() > n.Rows().Value
	isMarked := s.hasFinding(n) || s.outline.IsHot(i)
	miss := outline.MissOf(n)
	underestimated := miss.Starts && miss.Low && miss.Factor >= largeMiss
	return isMarked || share >= largeShare || wasteful || underestimated
}

// linesUnder returns how many lines row i may have under it.
func (s *view) linesUnder(i int) int {
	switch {
	case s.remarks.detailLevel == oneLine || s.outline.Rows[i].IsGroup():
		return 0
	case s.remarks.detailLevel == fullDetail:
		return linesIfAsked
	case s.isImportant(i) && !s.layout.terse:
		return linesIfImportant
	case s.remarks.spare[s.outline.Rows[i].Node]:
		return 1
	default:
		return 0
	}
}

// shareSpareLines gives the lines that the tree leaves over to its costliest nodes, and returns how many lines it then wants.
func (s *view) shareSpareLines(height int) (wanted int) {
	rows := s.outline.Rows
	clear(s.remarks.spare)
	if len(rows) >= height {
		return len(rows)
	}
	order := make([]int, len(rows))
	for i := range rows {
		order[i], wanted = i, wanted+s.linesOf(i)
	}
	measure := s.analysis.Plan.Measure()
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Compare(measure.Of(&rows[b].Node.Self), measure.Of(&rows[a].Node.Self))
	})
	for _, i := range order {
		if wanted < height && !rows[i].IsGroup() {
			wanted -= s.linesOf(i)
			s.remarks.spare[rows[i].Node] = true
			wanted += s.linesOf(i)
		}
	}
	return wanted
}
