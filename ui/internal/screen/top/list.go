package top

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/activity"
	"example.com/hotleaf/queries/statements"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// The blocks of the list.
const (
	problemBlock = iota
	statementBlock
	nestedBlock
)

// A list holds one reading of the sessions and the statements, and can be sorted without reading again.
// If one of the two could not be read, it is nil and has an error.
type list struct {
	*widget.Sheet
	top *top

	now                *activity.Activity
	counted            *statements.Top
	nowErr, countedErr error

	problems []activity.Problem
	unmasked *statements.Top // in the order shown, since a masked statement could not be explained
}

func (l *list) sort(order string) {
	document := doc.Document{unread(activity.ProblemsHeading, "The sessions", l.nowErr), unread("The costliest statements", "They", l.countedErr)}
	if l.now != nil {
		l.top.Session().Mask(l.now)
		document[problemBlock], l.problems = l.now.ProblemBlock(), l.now.Problems()
	}
	if l.counted != nil {
		shown := l.counted.Sorted(order)
		l.top.Session().Mask(shown)
		document, l.unmasked = append(document[:statementBlock], shown.Document()...), l.counted.Sorted(order)
	}
	l.Sheet = screen.NewSheet(l.top, document)
	l.Open = l.open
}

// unread takes the place of the sessions or the statements, and says why they are missing.
func unread(heading, subject string, err error) doc.Block {
	if err == nil || errors.Is(err, context.Canceled) {
		return doc.Block{Heading: heading, Lines: []string{subject + " were not read. Press r to read them."}}
	}
	return doc.Block{Heading: heading, Lines: []string{subject + " cannot be read: " + err.Error() + "."}}
}

func (l *list) open(block, row int) {
	switch {
	case block == statementBlock:
		l.top.offer(statement{name: fmt.Sprint("statement ", row+1), sql: l.unmasked.Statements[row].SQL})
	case block == nestedBlock:
		l.top.offer(statement{name: fmt.Sprint("nested statement ", row+1), sql: l.unmasked.Nested[row].SQL, nested: true})
	case l.problems[row].Session != nil:
		l.top.Send(screen.ShowSession{PID: l.problems[row].Session.PID})
	default:
		l.top.Say(l.problems[row].Advice())
	}
}

// selectedSession returns nil unless the selected row is a session.
func (l *list) selectedSession() *activity.Session {
	if block, row, ok := l.Selection(); ok && block == problemBlock {
		return l.problems[row].Session
	}
	return nil
}

func (l *list) Act(k key.Key) bool {
	switch k {
	case screen.CopyCancel.Key:
		screen.CopyCancelSQL(l.top, l.selectedSession())
	case key.SortNext, key.SortPrevious:
		orders := statements.Orders()
		at := max(0, slices.Index(orders, l.top.options.Sort))
		l.top.options.Sort = orders[(at+k.Direction()+len(orders))%len(orders)]
		l.sort(l.top.options.Sort)
	default:
		return l.Sheet.Act(k)
	}
	return true
}

func (l *list) Hints() key.Hints {
	var hints key.Hints
	block, _, selected := l.Selection()
	switch {
	case l.selectedSession() != nil:
		hints = key.Hints{key.Enter.For("session"), screen.CopyCancel.Key.For("copy cancel")}
	case selected && block == problemBlock:
		hints = key.Hints{key.Enter.For("what to do")}
	case l.counted != nil:
		hints = key.Hints{key.Enter.For("plan"), key.SortNext.For("sort"), windowKey.For("window")}
	}
	return append(hints, key.Rerun.For("refresh"), key.UpDown("move"))
}
