package lessons

import (
	"context"
	"slices"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
	"example.com/hotleaf/ui/lesson"
)

// A panel is one lesson under way. While it has the focus it takes the arrows and Enter.
type panel struct {
	*school
	session *lesson.Session
	taken   []*progress // of the steps that have been run
	at      int         // the step on show; one past the last at the end
	choice  widget.List
	text    widget.Pager
	focused bool
	narrow  bool // the panel stands below the screen, and leaves it too little room for pictures
	looking bool // so it has stepped aside for them
}

// progress is what came of one step.
type progress struct {
	outcome *lesson.Outcome
	guess   int

	// In an exercise:
	draft    string
	attempt  *lesson.Outcome // the last
	revealed bool
}

func (p *panel) steps() []lesson.Step { return p.session.Lesson.Steps }

// pending reports whether the step on show has yet to be run, and asking whether it waits for a prediction.
func (p *panel) pending() bool { return p.at == len(p.taken) && p.at < len(p.steps()) }
func (p *panel) asking() bool  { return p.pending() && p.steps()[p.at].Choices != nil }

// practising reports whether the step on show is an exercise whose answer is still hidden.
func (p *panel) practising() bool {
	return p.at < len(p.taken) && p.steps()[p.at].Exercise != nil && !p.taken[p.at].revealed
}

// shown returns the outcome whose plan and pictures belong on the screen, or an empty one.
func (p *panel) shown() *lesson.Outcome {
	if p.at >= len(p.taken) {
		return new(lesson.Outcome)
	}
	switch t := p.taken[p.at]; {
	case t.attempt != nil && (t.attempt.Solved || !t.revealed):
		return t.attempt
	case p.practising():
		return new(lesson.Outcome)
	default:
		return t.outcome
	}
}

func (p *panel) showsPictures() bool { return p.shown().Pictures != nil && (p.looking || !p.narrow) }
func (p *panel) hidesPictures() bool { return p.shown().Pictures != nil && !p.showsPictures() }

// Act reports whether the panel took the key. Any other goes to the explorer, and the focus with it.
func (p *panel) Act(k key.Key) bool {
	steps := k == key.Space && p.showsPictures() || p.looking && slices.Contains([]key.Key{key.Up, key.Down, key.Top, key.Bottom}, k)
	switch {
	case !p.focused, steps, k == "", k == key.Lessons, k == key.Help, k == key.Explain, k == key.Back && p.Busy():
		return false
	case k == key.Enter, k == key.Left, k == key.Right:
		p.turn(k)
		return true
	case p.asking():
		p.focused = p.choice.Move(k, len(p.steps()[p.at].Choices))
	default:
		p.focused = p.text.Act(k)
	}
	return p.focused || k == key.Back
}

func (p *panel) turn(k key.Key) {
	switch {
	case p.Busy():
	case k == key.Left && p.looking:
		p.turnTo(p.at)
	case k == key.Left:
		p.turnTo(max(0, p.at-1))
	case p.practising() && k == key.Enter:
		p.askIndex()
	case p.practising():
		p.taken[p.at].revealed = true
		p.turnTo(p.at)
	case k == key.Enter && p.hidesPictures():
		p.looking = true
		p.revisit()
	case p.at < len(p.taken):
		p.turnTo(p.at + 1)
	case k == key.Enter && p.pending():
		p.take()
	case k == key.Enter:
		p.end()
		p.choose()
	}
}

func (p *panel) turnTo(step int) {
	p.at, p.text.Top, p.choice.Selected, p.looking = step, 0, 0, false
	p.revisit()
	if p.pending() && !p.asking() {
		p.take()
	}
}

// revisit shows the plan and the pictures of the step on show, and nothing of any other. The lesson makes its own comparisons.
func (p *panel) revisit() {
	s, outcome := p.Session(), p.shown()
	if outcome.Run == nil {
		s.Clear(p.session.Data(p.at))
	} else {
		s.Compare(nil, outcome.Run)
	}
	p.Send(screen.ShowPlan{Node: outcome.Node})
	if p.showsPictures() {
		p.Send(screen.ShowPictures{Origin: outcome.Run.Origin, Pictures: outcome.Pictures})
	}
}

func (p *panel) take() {
	step, guess := p.at, p.choice.Selected
	p.Start("Lesson", func(ctx context.Context, report engine.Reporter) (func(), error) {
		outcome, err := p.session.Take(ctx, step, report)
		if err != nil {
			return nil, err
		}
		return func() {
			if p.open == p && len(p.taken) == step {
				p.taken = append(p.taken, &progress{outcome: outcome, guess: guess})
				p.turnTo(step)
			}
		}, nil
	})
}

func (p *panel) Hints(ofScreen key.Hints) key.Hints {
	explore, back := key.Back.For("explore"), key.Left.For("back")
	switch {
	case !p.focused:
		others := slices.DeleteFunc(ofScreen, func(hint key.Hint) bool { return hint == key.Lessons.For("lessons") })
		return slices.Insert(others, 0, key.Lessons.For("lesson"))
	case p.Busy():
		return key.Hints{key.Back.For("stop")}
	case p.asking():
		return key.Hints{key.UpDown("predict"), key.Enter.For("run it"), explore, back}
	case p.pending():
		return key.Hints{key.Enter.For("run it"), explore, back}
	case p.practising():
		return key.Hints{key.Enter.For("write an index"), key.Right.For("show the answer"), explore, back}
	case p.hidesPictures():
		return key.Hints{key.Enter.For("see the pages"), key.Right.For("go on"), explore, back}
	case p.showsPictures():
		return key.Hints{key.Enter.For("go on"), key.Space.For("step through"), explore, back}
	default:
		return key.Hints{key.Enter.For("go on"), explore, back, key.Lessons.For("lessons")}
	}
}

func (p *panel) Intro() string {
	title := p.session.Lesson.Title + "."
	switch {
	case p.asking():
		return title + " Make a prediction, and the plan that settles it appears here."
	case p.practising():
		return title + " Write an index, and what the query does with it appears here."
	default:
		return title
	}
}
