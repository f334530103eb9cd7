package lessons

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
	"example.com/hotleaf/ui/lesson"
)

// A panel is one lesson under way. While it has the focus it takes the arrows and Enter.
type panel struct {
	*manager
	session     *lesson.Session
	taken       []*progress // of the steps that have been run, which are always the first ones
	predictions map[int]int // by step
	at          int         // the step on show; one past the last at the end
	resumed     bool        // the lesson was opened on this step by its bookmark
	choice      widget.List
	text        widget.Pager
	more        bool // some of the text is below the panel's last line
	focused     bool
	low         bool // the panel is below the screen, which leaves too little room for pictures
	minimized   bool // the panel has shrunk to its title, to make room for the pictures
}

// progress is what came of one step.
type progress struct {
	outcome *lesson.Outcome

	// In an exercise:
	draft    string
	attempt  *lesson.Outcome // the last
	revealed bool
}

func (p *panel) steps() []lesson.Step { return p.session.Lesson.Steps }

// pending reports whether the step on show has yet to be run.
func (p *panel) pending() bool { return p.at >= len(p.taken) && p.at < len(p.steps()) }

// asking reports whether the step on show waits for a prediction. One that was jumped over has been run, but still asks.
func (p *panel) asking() bool {
	_, predicted := p.predictions[p.at]
	return !predicted && p.at < len(p.steps()) && p.steps()[p.at].Choices != nil
}

// practising reports whether the step on show is an exercise whose answer is still hidden.
// An index can be tried only until the next step has run, since that may change the scratch copy.
func (p *panel) practising() bool {
	return p.at == len(p.taken)-1 && p.steps()[p.at].Exercise != nil && !p.taken[p.at].revealed
}

// shown returns the outcome whose plan and pictures belong on the screen, or an empty one.
func (p *panel) shown() *lesson.Outcome {
	if p.at >= len(p.taken) || p.asking() {
		return new(lesson.Outcome)
	}
	switch t := p.taken[p.at]; {
	case t.attempt != nil && (t.attempt.Solved || p.practising()):
		return t.attempt
	case p.practising():
		return new(lesson.Outcome)
	default:
		return t.outcome
	}
}

func (p *panel) showsPictures() bool { return p.shown().Pictures != nil && (p.minimized || !p.low) }
func (p *panel) hidesPictures() bool { return p.shown().Pictures != nil && !p.showsPictures() }

// hasMoreToRead reports whether Enter scrolls, so that a learner who presses only Enter misses nothing.
func (p *panel) hasMoreToRead() bool {
	enterHasOtherUse := p.minimized || p.pending() || p.practising()
	return p.more && !enterHasOtherUse
}

// Act reports whether the panel took the key. Most other keys move the focus to the explorer.
func (p *panel) Act(k key.Key) bool {
	isVertical := slices.Contains([]key.Key{key.Up, key.Down, key.Top, key.Bottom}, k)
	stepsThroughPicture := k == key.Space && p.showsPictures() || p.minimized && isVertical
	keepsFocus := slices.Contains([]key.Key{"", key.Lessons, key.Help, key.Explain}, k) || k == key.Back && p.Busy()
	switch {
	case !p.focused, stepsThroughPicture, keepsFocus:
		return false
	case k == key.Enter, k == key.Left, k == key.Right:
		p.turn(k)
		return true
	case k == key.Search:
		p.chooseStep()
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
	case k == key.Left && p.minimized:
		p.turnTo(p.at)
	case k == key.Left:
		p.turnTo(max(0, p.at-1))
	case p.practising() && k == key.Enter:
		p.askIndex()
	case p.practising():
		p.taken[p.at].revealed = true
		p.turnTo(p.at)
	case k == key.Enter && p.asking():
		p.predictions[p.at] = p.choice.Selected
		p.turnTo(p.at)
	case k == key.Enter && p.hasMoreToRead():
		p.text.Act(key.PageDown)
	case k == key.Enter && p.hidesPictures():
		p.minimized = true
		p.revisit()
	case p.at < len(p.taken):
		p.turnTo(p.at + 1)
	case k == key.Enter && p.pending():
		p.catchUp()
	case k == key.Enter:
		p.end()
		p.choose()
	}
}

func (p *panel) chooseStep() {
	var choices []lab.Choice
	for i, step := range p.steps() {
		choices = append(choices, lab.Choice{Name: strconv.Itoa(i + 1), Description: step.Title})
	}
	p.Open(widget.NewPicker("Go to a step", choices, strconv.Itoa(p.at+1), func(number string) error {
		p.turnTo(slices.Index(lab.Names(choices), number))
		return nil
	}))
}

func (p *panel) turnTo(step int) {
	p.resumed = p.resumed && step == p.at
	p.at, p.text.Top, p.more, p.minimized = step, 0, false, false
	p.choice.Selected = p.predictions[step]
	p.revisit()
	p.keepBookmark()
	if !p.Busy() { // a step that is running catches up when it ends
		p.catchUp()
	}
}

func (p *panel) keepBookmark() {
	err := p.session.Lesson.KeepBookmark(p.Session().Archive.Home(), lesson.Bookmark{Step: p.at, Predictions: p.predictions})
	if err != nil {
		p.Say("Your place in the lesson is not saved: " + err.Error() + ".")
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

// catchUp runs the steps up to the one on show, and that one too unless it waits for a prediction.
// None can be left out, since a step uses the figures and the scratch copy of those before it.
func (p *panel) catchUp() {
	step := len(p.taken)
	if !p.pending() || step == p.at && p.asking() {
		return
	}
	prefix := ""
	if step < p.at {
		prefix = fmt.Sprintf("Running the earlier steps (%d of %d): ", step+1, p.at)
	}
	p.Start("Lesson", func(ctx context.Context, report engine.Reporter) (func(), error) {
		outcome, err := p.session.Take(ctx, step, func(progress engine.Progress) {
			progress.Step = prefix + progress.Step
			report(progress)
		})
		if err != nil {
			return nil, err
		}
		stopped := ctx.Err() != nil
		return func() {
			if p.open != p || len(p.taken) != step {
				return
			}
			p.taken = append(p.taken, &progress{outcome: outcome})
			if step == p.at {
				p.revisit()
			} else if !stopped {
				p.catchUp()
			}
		}, nil
	})
}

func (p *panel) Hints(ofScreen key.Hints) key.Hints {
	others := key.Hints{key.Back.For("explore"), key.Left.For("back"), key.Search.For("steps")}
	var first key.Hints
	switch {
	case !p.focused:
		ofScreen = slices.DeleteFunc(ofScreen, func(hint key.Hint) bool { return hint == key.Lessons.For("lessons") })
		return slices.Insert(ofScreen, 0, key.Lessons.For("lesson"))
	case p.Busy():
		return key.Hints{key.Back.For("stop")}
	case p.asking():
		first = key.Hints{key.UpDown("predict"), key.Enter.For("run it")}
	case p.pending():
		first = key.Hints{key.Enter.For("run it")}
	case p.practising():
		first = key.Hints{key.Enter.For("write an index"), key.Right.For("show the answer")}
	case p.hasMoreToRead():
		first = key.Hints{key.Enter.For("read more"), key.Right.For("go on")}
	case p.hidesPictures():
		first = key.Hints{key.Enter.For("see the pages"), key.Right.For("go on")}
	case p.showsPictures():
		first = key.Hints{key.Enter.For("go on"), key.Space.For("step through")}
	default:
		first, others = key.Hints{key.Enter.For("go on")}, append(others, key.Lessons.For("lessons"))
	}
	return append(first, others...)
}

func (p *panel) Intro() string {
	title := p.session.Lesson.Title + "."
	switch {
	case p.asking():
		return title + " Make a prediction. The query then runs, and its plan appears here."
	case p.practising():
		return title + " Write an index. The query then runs with it, and its plan appears here."
	default:
		return title
	}
}
