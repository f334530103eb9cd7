package ui

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/ui/internal/draw"
)

// beside lays the panel out with the body, which it asks for at the size that is left.
func (p *lessonPanel) beside(width, height int, body func(width, height int) []draw.Line) []draw.Line {
	if width >= sidePanelWidth {
		panelWidth := min(60, max(40, width/3))
		return draw.Beside(body(width-panelWidth-1, height), p.view(panelWidth, height), width-panelWidth-1, height)
	}
	panel := []draw.Line{draw.Rule("Exploring. L returns to the lesson", width)}
	if p.focused {
		panel = p.view(width, max(3, height-6))
	}
	return append(draw.Fill(body(width, height-len(panel)), height-len(panel)), panel...)
}

func (p *lessonPanel) view(width, height int) []draw.Line {
	title := p.session.Lesson.Title
	if p.at < len(p.steps()) {
		title = fmt.Sprintf("%d of %d · %s", p.at+1, len(p.steps()), p.steps()[p.at].Title)
	}
	text := p.words(width - 2)
	if number, name, _ := strings.Cut(title, " · "); draw.Width(title)+4 > width && name != "" {
		title, text = "Step "+number, append(draw.Indent(draw.Wrap(draw.Strong, name, width-3), 1), text...)
	}
	if len(text) >= height || height < roomyPanel {
		text = slices.DeleteFunc(text, func(line draw.Line) bool { return line == nil })
	}
	if len(text) < height {
		return append([]draw.Line{draw.Rule(title, width)}, text...)
	}
	if p.asking() {
		p.text.top = len(text) // the choices must be in view
	}
	from, to := p.text.window(len(text), height-1)
	return append([]draw.Line{draw.Rule(title+" ·"+position(from, to, len(text))+" ↑↓", width)}, text[from:to]...)
}

func (p *lessonPanel) words(width int) []draw.Line {
	say := func(tone draw.Tone, text string) []draw.Line { return draw.Indent(draw.Wrap(tone, text, width-1), 1) }
	if p.at == len(p.steps()) {
		right := 0
		for i, guess := range p.guesses {
			if guess+1 == p.steps()[i].Answer {
				right++
			}
		}
		return say(draw.Plain, fmt.Sprintf("That is the end of the lesson. You predicted %d of %d. Enter lists the lessons.", right, len(p.guesses)))
	}
	step := p.steps()[p.at]
	if p.asking() {
		lines := append(say(draw.Plain, step.Ask), nil)
		for i, choice := range step.Choices {
			lines = append(lines, draw.Text(draw.Strong, " "+choice).Row(i == p.choice.selected && p.focused, width+1))
		}
		return lines
	}
	outcome, answer := p.outcomes[p.at], step.Choices[step.Answer-1]
	var lines []draw.Line
	switch {
	case outcome.Caveat() != "":
		lines = say(draw.Warn, outcome.Caveat())
	case p.guesses[p.at]+1 == step.Answer:
		lines = say(draw.Good, "✓ As you predicted: "+answer)
	default:
		lines = say(draw.Warn, "✗ Not as you predicted. The answer is: "+answer)
	}
	lines = append(append(append(lines, nil), say(draw.Plain, outcome.Explanation)...), nil)
	for line := range strings.Lines(outcome.Drawing) {
		lines = append(lines, draw.Text(draw.Accent, "  "+strings.TrimRight(line, "\n")))
	}
	return lines
}

func (p *lessonPanel) hints() []string {
	if p.asking() {
		return []string{"↑↓", "predict", "enter", "run it", "esc", "explore", "←", "back"}
	}
	return []string{"enter", "go on", "esc", "explore", "←", "back", "L", "lessons"}
}
