package lessons

import (
	"fmt"
	"strings"

	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/widget"
	"example.com/hotleaf/ui/lesson"
)

// A page is the panel's lines, at one width.
type page struct {
	lines []draw.Line
	width int
	low   bool // it stands below a plan, and has few lines
}

// say adds paragraphs, each with a blank line after it.
func (t *page) say(tone draw.Tone, words string) {
	for _, paragraph := range lesson.Paragraphs(words) {
		if paragraph != "" {
			t.lines = append(append(t.lines, draw.Indent(draw.Wrap(tone, paragraph, t.width-1), 1)...), nil)
		}
	}
}

// show adds lines whose spacing matters.
func (t *page) show(lines ...draw.Line) {
	for _, line := range lines {
		t.lines = append(t.lines, draw.Indent(line.Fold(t.width), 1)...)
	}
	if len(lines) > 0 {
		t.lines = append(t.lines, nil)
	}
}

// showSQL keeps the lines of SQL where there is the height for them.
func (t *page) showSQL(sql string) {
	if t.low {
		sql = strings.Join(strings.Fields(sql), " ")
	}
	if sql != "" {
		t.show(widget.Highlight(sql)...)
	}
}

// showText adds a plan or a drawing, without wrapping it at spaces.
func (t *page) showText(text string) {
	var lines []draw.Line
	for line := range strings.Lines(text) {
		lines = append(lines, draw.Text(draw.Accent, strings.TrimRight(line, "\n")))
	}
	t.show(lines...)
}

func (t *page) showOutcome(o *lesson.Outcome) {
	t.showText(o.Drawing)
	if o.Raw != nil {
		t.lines = append(t.lines, draw.Text(draw.Dim, " EXPLAIN prints:"))
		for _, line := range o.Raw {
			t.lines = append(t.lines, draw.Indent(draw.Wrap(draw.Accent, line, t.width-1), 1)...)
		}
		t.lines = append(t.lines, nil)
	}
	t.showText(strings.Join(o.Scores, "\n"))
	t.say(draw.Dim, o.Note)
}

func (p *panel) words(width int) []draw.Line {
	t := &page{width: width, low: p.low && p.shown().Run != nil}
	switch {
	case p.at == len(p.steps()):
		t.say(draw.Plain, p.lastPage())
	case p.pending(), p.asking():
		p.question(t)
	case p.practising():
		p.exercise(t)
	default:
		p.answer(t)
	}
	for len(t.lines) > 0 && t.lines[len(t.lines)-1] == nil {
		t.lines = t.lines[:len(t.lines)-1]
	}
	return t.lines
}

func (p *panel) lastPage() string {
	right := 0
	for step, choice := range p.predictions {
		if choice+1 == p.steps()[step].Answer {
			right++
		}
	}
	return fmt.Sprintf("That is the end of the lesson. Right predictions: %d of %d. Press Enter for the list of lessons.", right, len(p.predictions))
}

func (p *panel) question(t *page) {
	step := p.steps()[p.at]
	t.showSQL(step.Shown())
	t.showText(step.Plan)
	t.say(draw.Plain, step.Ask)
	for i, choice := range step.Choices {
		for at, line := range draw.Wrap(draw.Strong, choice, t.width-3) {
			indented := draw.Space(1 + 2*min(at, 1)).Join(line)
			t.lines = append(t.lines, indented.Row(i == p.choice.Selected && p.focused, t.width+1))
		}
	}
}

func (p *panel) exercise(t *page) {
	step, taken := p.steps()[p.at], p.taken[p.at]
	t.showSQL(step.Shown())
	if taken.attempt == nil {
		t.say(draw.Plain, step.Ask)
		return
	}
	t.say(draw.Warn, "✗ Not yet: "+taken.draft)
	t.say(draw.Plain, taken.attempt.Explanation)
	t.showOutcome(taken.attempt)
}

func (p *panel) answer(t *page) {
	step, taken := p.steps()[p.at], p.taken[p.at]
	t.showSQL(step.Shown())
	t.say(draw.Dim, step.Ask)
	switch {
	case taken.outcome.Caveat() != "":
		t.say(draw.Warn, taken.outcome.Caveat())
	case taken.attempt != nil && taken.attempt.Solved:
		t.say(draw.Good, "✓ As good as the best. "+taken.attempt.Explanation)
	case step.Choices == nil:
	case p.predictions[p.at]+1 == step.Answer:
		t.say(draw.Good, "✓ As you predicted: "+step.Choices[step.Answer-1])
	default:
		t.say(draw.Warn, "✗ Not as you predicted. The answer is: "+step.Choices[step.Answer-1])
	}
	t.say(draw.Plain, taken.outcome.Explanation)
	t.showText(step.Plan)
	t.showOutcome(p.shown())
}
