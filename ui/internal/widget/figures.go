package widget

import (
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/ui/internal/draw"
)

// Cell dims what is zero or unmeasured, so that the figures that matter stand out.
func Cell(cell doc.Cell, tone draw.Tone) draw.Line {
	if cell.Text == doc.Unmeasured || cell.Number.Known && cell.Number.Value == 0 {
		tone = draw.Dim
	}
	return draw.Text(tone, cell.Text)
}

// Amount writes a time, or a count of buffers or cost.
func Amount(measure plan.Measure, amount float64) string {
	if measure == plan.ByTime {
		return units.MS(amount)
	}
	return units.Short(amount)
}

// OtherMeasure switches between time and buffers.
func OtherMeasure(measure plan.Measure) plan.Measure {
	if measure == plan.ByTime {
		return plan.ByBuffers
	}
	return plan.ByTime
}

// Ranks lists the costliest steps.
func Ranks(measure plan.Measure, ranks []report.Rank, width int) []draw.Line {
	lines := []draw.Line{draw.Rule("Costliest steps, by their own "+measure.String(), width)}
	for _, rank := range ranks {
		line := draw.Text(draw.Plain, Amount(measure, rank.Amount)).FitRight(10).
			Join(draw.Text(draw.Dim, units.Percent(rank.Share)).FitRight(5), draw.Text(draw.Warn, " "+units.Bar(rank.Share, 8)).Fit(10)).
			Add(draw.Plain, rank.Name)
		if rank.Node == nil {
			line = line.Add(draw.Dim, "  (not a node)")
		}
		if rank.Amount > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// NarrowGuides redraws a tree's guides with one cell for each level.
var NarrowGuides = strings.NewReplacer("├─", "├", "└─", "└", "│ ", "│", "  ", " ")

// FitName is Fit, but it cuts a single name in the middle, since related names share their start.
func FitName(name draw.Line, width int) draw.Line {
	whole := name.Width()
	if whole <= width || width < 5 || strings.Contains(name.String(), " ") {
		return name.Fit(width)
	}
	head := width / 3
	return name.Cut(0, head).Add(draw.Dim, "…").Join(name.Cut(whole-(width-head-1), whole))
}

// CurrentTab draws the chosen one of several labels, each of which has a space at both ends.
func CurrentTab(label string) draw.Line { return chosen(draw.Tab, label) }

// CurrentView is CurrentTab for the labels below a tab, in a lighter colour.
func CurrentView(label string) draw.Line { return chosen(draw.Caret, label) }

func chosen(tone draw.Tone, label string) draw.Line {
	if draw.Colourless() {
		label = "[" + label[1:len(label)-1] + "]"
	}
	return draw.Text(tone, label)
}

// Tail keeps the end of a name, which is where related tables differ.
func Tail(name string, width int) string {
	runes := []rune(name)
	if len(runes) > width {
		return "…" + string(runes[len(runes)-width+1:])
	}
	return name
}
