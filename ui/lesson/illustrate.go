package lesson

import (
	"context"
	"slices"
	"strings"

	"example.com/hotleaf/plan/explain"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/pages"
)

// draw reads the pages behind the outcome's node. A lesson goes on without a picture that cannot be had.
func (s *Session) draw(ctx context.Context, a action, o *Outcome, progress engine.Reporter) {
	picture, err := pages.Read(ctx, s.lab.Trials, o.Run, o.Node, progress)
	s.pictures[a.Name] = picture
	if err != nil {
		o.Note = "There is no picture: " + err.Error() + "."
		return
	}
	picture.Caption = a.Score
	s.figures.set(a.Name+".drawn", picture.Figures())
}

func (s *Session) isAboutAMissingPicture(claim string) bool {
	for name, picture := range s.pictures {
		if picture == nil && strings.Contains(claim, name+".drawn.") {
			return true
		}
	}
	return false
}

func (s *Session) illustrate(step *Step, o *Outcome) {
	for _, name := range step.Pictures {
		if s.pictures[name] != nil {
			o.Pictures = append(o.Pictures, s.pictures[name])
		}
	}
	if step.Raw && o.Node != nil {
		o.Raw = rawLines(o)
	}
}

// rawLines returns a node's own line of EXPLAIN, and those of its counters.
func rawLines(o *Outcome) []string {
	lines, nodes := explain.Lines(o.Run.Plan, o.Node)
	counters := []string{"Buffers", "Heap Fetches", "Rows Removed by Filter", "Sort Method"}
	var own []string
	for i, line := range lines {
		line = strings.TrimSpace(line)
		label, _, _ := strings.Cut(line, ":")
		if nodes[i] == o.Node && (own == nil || slices.Contains(counters, label)) {
			own = append(own, line)
		}
	}
	return own
}

// Shown returns the SQL that goes with a step's question.
func (s *Step) Shown() string {
	if s.Exercise != nil {
		return strings.TrimSpace(s.Exercise.SQL)
	}
	return strings.TrimSpace(s.Code)
}

// Paragraphs splits a step's text at its line ends.
func Paragraphs(text string) []string { return strings.Split(strings.TrimSpace(text), "\n") }

// printed returns all that the outcome shows beside its words, as text.
func (o *Outcome) printed() string {
	const width, height = 72, 16
	parts := []string{o.Drawing, strings.Join(o.Raw, "\n"), strings.Join(o.Scores, "\n")}
	for _, p := range o.Pictures {
		lines := []string{p.Name()}
		for _, line := range p.Draw(width, height, p.Steps()) {
			lines = append(lines, strings.TrimRight(line.Text, " "))
		}
		parts = append(parts, strings.Join(append(lines, p.Notes...), "\n"))
	}
	if o.Pictures != nil {
		parts = append(parts, pages.Legend)
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
