package pages

import (
	"slices"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/pages"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
)

// widest keeps an entry's keys and its heap page near each other on a large screen.
const widest = 100

// A view shows one picture, or two side by side, at the same step.
type view struct {
	origin      origin.Origin
	pictures    []*pages.Picture
	step, steps int
}

func newView(origin origin.Origin, pictures ...*pages.Picture) *view {
	v := &view{origin: origin, pictures: pictures}
	for _, p := range pictures {
		v.steps = max(v.steps, p.Steps())
	}
	v.step = v.steps
	return v
}

var tones = map[doc.Mood]draw.Tone{doc.Neutral: draw.Dim, doc.Good: draw.Good, doc.Bad: draw.Warn, doc.Drawing: draw.Strong}

func (v *view) View(width, height int) []draw.Line {
	last := v.pictures[len(v.pictures)-1]
	head := draw.Marked(draw.Plain, "", "Looking up "+last.Lookup, width, 2)
	for _, note := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.pictures[0].Notes, last.Notes)))) {
		head = append(head, draw.Paragraph(draw.Dim, note, width)...)
	}
	legend := draw.Text(draw.Dim, pages.Legend).Fold(width)
	room, each := height-len(head)-len(legend), min(widest, (width+1)/len(v.pictures)-1)
	var body []draw.Line
	for i, p := range v.pictures {
		lines := []draw.Line{draw.Rule(p.Name(), each)}
		for _, line := range p.Draw(each-1, room-1, v.step) {
			lines = append(lines, draw.Space(1).Add(tones[line.Mood], line.Text))
		}
		if i == 0 {
			body = lines
		} else {
			body = draw.Beside(body, lines, i*(each+1)-1, width, min(room, max(len(body), len(lines))))
		}
	}
	return draw.Fill(slices.Concat(head, body, legend), height)
}

func (v *view) Act(k key.Key) bool {
	const stride = 10
	to, moves := map[key.Key]int{
		key.Space: (v.step + 1) % (v.steps + 1), key.Down: v.step + 1, key.Up: v.step - 1,
		key.PageDown: v.step + stride, key.PageUp: v.step - stride, key.Top: 0, key.Bottom: v.steps,
	}[k]
	if moves {
		v.step = max(0, min(to, v.steps))
	}
	return moves
}

func (*view) Click(_, _ int) {}

func (*view) Hints() key.Hints {
	return key.Hints{key.Space.For("step through"), key.Up.For("back"), key.Bottom.For("to the end")}
}
