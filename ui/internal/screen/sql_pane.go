package screen

import (
	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/locate"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/widget"
)

// Places ties the current run's nodes to its SQL.
func (s *Session) Places() *locate.Query {
	if s.places == nil {
		s.places = locate.Read(s.Run.Analysis, s.Run.SQL)
	}
	return s.places
}

// An SQLPane shows the current run's query, with a node marked in it. Its zero value is ready, and it lasts as long as the run.
type SQLPane struct {
	source *widget.Source
	node   *plan.Node
}

// Source returns the query with the node marked, and reports whether that is another node than the last.
func (p *SQLPane) Source(s *Session, n *plan.Node) (source *widget.Source, moved bool) {
	if p.source == nil {
		p.source = widget.NewSource(s.Run.SQL)
	}
	moved = n != p.node
	if moved {
		p.node = n
		p.source.Mark(s.Places().Of(n))
	}
	return p.source, moved
}

// View draws the part of the query around the marks, under a rule, in at most height lines. It draws nothing without a query.
func (p *SQLPane) View(s *Session, n *plan.Node, width, height int) []draw.Line {
	if s.Run.SQL == "" || height < 2 {
		return nil
	}
	source, _ := p.Source(s, n)
	return source.Pane(width, height)
}
