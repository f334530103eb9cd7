package lesson

import (
	"context"
	"fmt"
	"strings"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/engine"
)

// A Handout is a lesson with every step taken, to be printed.
type Handout struct {
	lesson   *Lesson
	first    int // the steps before it are not printed
	outcomes []*Outcome
}

// Handout takes every step, and keeps those from the first one that is wanted, counted from 0.
func (s *Session) Handout(ctx context.Context, first int, progress engine.Reporter) (*Handout, error) {
	h := &Handout{lesson: s.Lesson, first: first}
	for i := range s.Lesson.Steps {
		outcome, err := s.Take(ctx, i, progress)
		if err != nil {
			return nil, fmt.Errorf("%s, step %d: %w", s.Lesson.Name, i+1, err)
		}
		h.outcomes = append(h.outcomes, outcome)
	}
	return h, nil
}

// Document gives each step's question, and then its answer with this run's figures.
func (h *Handout) Document() doc.Document {
	d := doc.Document{{Heading: h.lesson.Title}}
	if h.lesson.Summary != "" {
		d[0].Lines = []string{h.lesson.Summary + "."}
	}
	for i := h.first; i < len(h.outcomes); i++ {
		step, o := h.lesson.Steps[i], h.outcomes[i]
		question := doc.Block{Heading: fmt.Sprintf("%d. %s", i+1, step.Title), Code: strings.TrimSpace(step.Shown() + "\n\n" + step.Plan)}
		answer := doc.Block{Lines: Paragraphs(o.Explanation), Code: o.printed()}
		switch {
		case step.Choices != nil:
			question.Lines = []string{"Predict: " + step.Ask}
			answer.Lines = Paragraphs(fmt.Sprintf("Answer: (%c). %s", 'a'+step.Answer-1, o.Explanation))
		case step.Exercise != nil:
			question.Lines = []string{"Exercise: " + step.Ask}
		}
		for c, choice := range step.Choices {
			question.Lines = append(question.Lines, fmt.Sprintf("(%c) %s", 'a'+c, choice))
		}
		if o.Note != "" {
			answer.Lines = append(answer.Lines, o.Note)
		}
		if o.Run != nil {
			answer.Lines = append(answer.Lines, "Measured: "+o.Run.Heading()+": "+report.Totals(o.Run.Plan)+".")
		}
		if o.Caveat() != "" {
			answer.Lines = append(answer.Lines, o.Caveat())
		}
		d = append(d, question, answer)
	}
	return d
}

func (s *Step) answer() string {
	switch {
	case s.Exercise != nil:
		return s.Exercise.Best
	case s.Choices != nil:
		return s.Choices[s.Answer-1]
	default:
		return ""
	}
}

// JSON writes the steps.
func (h *Handout) JSON(o doc.Object) {
	o.Text("lesson", h.lesson.Name)
	o.Text("title", h.lesson.Title)
	taken := h.first
	doc.List(o, "steps", h.lesson.Steps[h.first:], func(o doc.Object, step Step) {
		outcome := h.outcomes[taken]
		taken++
		o.Text("title", step.Title)
		o.Text("question", step.Ask)
		o.Texts("choices", step.Choices)
		o.Text("answer", step.answer())
		o.Text("explanation", outcome.Explanation)
		o.Text("drawing", outcome.printed())
		o.Bool("holds", len(outcome.Breaches) == 0)
		o.Texts("breaches", outcome.Breaches)
	})
}

// A Syllabus lists lessons.
type Syllabus []*Lesson

// Document shows the lessons' names, and what each teaches.
func (s Syllabus) Document() doc.Document {
	table := &doc.Table{Columns: doc.Columns("lesson", "what you see")}
	for _, l := range s {
		table.Add(doc.Text(l.Name), doc.Text(l.Summary))
	}
	return doc.Document{{Table: table}, {Lines: []string{"Take one with: hotleaf learn NAME"}}}
}

// JSON writes the lessons.
func (s Syllabus) JSON(o doc.Object) {
	doc.List(o, "lessons", s, func(o doc.Object, l *Lesson) {
		o.Text("name", l.Name)
		o.Text("title", l.Title)
		o.Text("summary", l.Summary)
		o.Int("steps", int64(len(l.Steps)))
	})
}
