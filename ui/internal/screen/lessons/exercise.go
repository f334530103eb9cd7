package lessons

import (
	"cmp"
	"context"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/widget"
)

// askIndex takes the learner's index. One that does not parse keeps the prompt open, with the error.
func (p *panel) askIndex() {
	step, t := p.at, p.taken[p.at]
	exercise := p.steps()[step].Exercise
	best, _ := sqltree.ParseCreateIndex(exercise.Best) // it has been built
	start := cmp.Or(t.draft, "CREATE INDEX ON "+best.Relation()+" (")
	p.Open(widget.NewPrompt("Your index", sqltext.OneLine(exercise.SQL), start, func(sql string) error {
		t.draft = sql
		index, err := sqltree.ParseCreateIndex(sql)
		if err == nil {
			p.attempt(step, index)
		}
		return err
	}))
}

func (p *panel) attempt(step int, index sqltree.CreateIndex) {
	p.Start("Lesson", func(ctx context.Context, report engine.Reporter) (func(), error) {
		outcome, err := p.session.Attempt(ctx, step, index, report)
		if err != nil {
			return nil, err
		}
		return func() {
			if p.open == p {
				p.taken[step].attempt, p.taken[step].revealed = outcome, outcome.Solved
				p.turnTo(p.at)
			}
		}, nil
	})
}
