package parse

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

const queryTextLabel = "Query Text:"

// startsTextPlan reports whether a line, without its indentation, can be the first of a plan.
func startsTextPlan(text string) bool {
	if text == "" || !isUpper(text[0]) && text[0] != '-' {
		return false
	}
	return strings.HasPrefix(text, queryTextLabel) || splitNodeLine(text).isNode()
}

// readPlan reads the plan that starts at an offset, up to the next one.
func (s *textSource) readPlan(start int) (plans []*plan.Plan, size int, err error) {
	tree := textTree{source: s}
	at, found := s.readQuery(start, &tree.fields)
	if !found {
		return nil, at - start, nil
	}
	line := s.wholeLine(at, s.physicalLine(at).indent, 0)
	tree.margin = line.indent
	if err := tree.addNode(line); err != nil {
		return nil, 0, err
	}
	// A stray line is only worth a warning if the plan goes on below it.
	var strays []textLine
	last, ended, inProse := line, false, false
	for at = line.end; at < len(s.text); at = line.end {
		line = s.wholeLine(at, tree.margin, last.indent)
		if line.kind == blankLine {
			inProse = true
			continue
		}
		if tree.isFollowedBy(line, ended, inProse) {
			break
		}
		if !tree.takes(line, inProse, ended) {
			strays, inProse = append(strays, line), true
			continue
		}
		tree.warnOfStrays(strays)
		if startsAdvice(line) {
			line.end = tree.addAdvice(line)
		} else if err := tree.add(line); err != nil {
			return nil, 0, err
		}
		strays, inProse, last = strays[:0], false, line
		ended = ended || line.kind == summaryLine && len(tree.open) <= 1 && tree.owner() == nil
	}
	for i, stray := range strays {
		endsTheTree := !ended && i == 0
		if isPieceOfNode(stray) || endsTheTree && standsForNodes(stray) {
			tree.warnOfStrays(strays[i:])
			break
		}
	}
	if !ended {
		tree.checkEnd(last)
	}
	if s.rejoined {
		s.rejoined = false
		tree.check.warnings = append(tree.check.warnings, "Lines were wrapped at spaces, as in an email, and have been joined again.")
	}
	p, err := tree.finish()
	if err != nil {
		return nil, 0, err
	}
	return []*plan.Plan{p}, at - start, nil
}

// isFollowedBy reports whether the line starts another plan.
func (t *textTree) isFollowedBy(line textLine, ended, inProse bool) bool {
	inTree := !ended && !inProse
	switch {
	case line.kind == arrowLine:
		return (ended || t.check.fragment && line.indent <= t.margin) && startsTextPlan(line.text)
	case line.indent > t.margin+1 && inTree:
		return false
	case line.kind == strayLine && inTree && holdsFigures(line.text):
		return startsKnownNode(line.text) // otherwise it is a piece of a node line
	default:
		return startsTextPlan(line.text) || structuredReader(t.source.data[line.start:], true) != nil
	}
}

// takes reports whether the line belongs to the plan.
func (t *textTree) takes(line textLine, inProse, ended bool) bool {
	switch line.kind {
	case arrowLine:
		return !ended && (!inProse || line.indent > t.margin || startsTextPlan(line.text))
	case summaryLine:
		return true
	case detailLine:
		return line.indent > t.margin+1 || !inProse
	case strayLine:
		return line.indent > t.margin+1 && !inProse && !ended && !holdsFigures(line.text)
	default:
		return line.indent > t.margin && !ended
	}
}

// standsForNodes reports whether a stray line is a piece of a node, or marks where some were left out.
func standsForNodes(line textLine) bool {
	return isPieceOfNode(line) || omission().MatchString(line.text)
}

func isPieceOfNode(line textLine) bool {
	return holdsFigures(line.text) || strings.Contains(line.text, " loops=")
}

// checkEnd warns if the last line of a plan without a summary breaks off.
func (t *textTree) checkEnd(last textLine) {
	if last.kind == detailLine && (nesting{}).after(last.text).depth > 0 {
		t.warnOfLoss(last, "ends inside a bracket. The plan was probably cut off.")
	}
}

func (t *textTree) warnOfStrays(strays []textLine) {
	if len(strays) == 0 {
		return
	}
	t.check.damaged = t.check.damaged || slices.ContainsFunc(strays, standsForNodes)
	more := ""
	if len(strays) > 1 {
		more = fmt.Sprintf(" So were %d more after it.", len(strays)-1)
	}
	t.warn(strays[0], fmt.Sprintf("is not part of a plan, and was left out: %.60q.%s", strays[0].text, more))
}

// readQuery reads what auto_explain prints above the tree, and returns the root's offset.
// If no root follows, it returns where to look on.
func (s *textSource) readQuery(start int, fields *plan.Fields) (offset int, found bool) {
	first := s.physicalLine(start)
	if !strings.HasPrefix(first.text, queryTextLabel) {
		return start, true
	}
	root, quotes := -1, strings.Count(first.text, "'")
	line := s.physicalLine(first.end)
	for ; line.start < len(s.text) && !strings.HasPrefix(line.text, queryTextLabel); line = s.physicalLine(line.end) {
		if startsTextPlan(line.text) && (holdsFigures(line.text) || line.indent == first.indent) {
			// A node inside a constant is the root only for want of another: the quote may be a comment's.
			if quotes%2 == 0 || root < 0 {
				root = line.start
			}
			if quotes%2 == 0 || line.kind == arrowLine {
				break
			}
		}
		quotes += strings.Count(line.text, "'")
	}
	if root < 0 {
		return first.end, false
	}
	margin := s.text[start : start+strings.Index(s.text[start:], queryTextLabel)]
	header := strings.ReplaceAll(s.text[start+len(margin)+len(queryTextLabel):root], "\n"+margin, "\n")
	query, parameters, _ := strings.Cut(header, "\nQuery Parameters:")
	*fields = pairsToFields("Query Text", strings.TrimSpace(query), "Query Parameters", strings.TrimSpace(parameters))
	return root, true
}
