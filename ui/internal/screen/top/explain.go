package top

import (
	"context"
	"errors"
	"strings"

	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/statements"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

// A statement is one that the user has chosen to explain.
type statement struct {
	name, sql        string
	nested, estimate bool
}

// offer asks before it runs anything, because one of the costliest statements must not be run by accident.
func (t *top) offer(chosen statement) {
	if !statements.HasPlan(chosen.sql) {
		t.Say("This command has no plan. With pg_stat_statements.track = all, the statements inside it are listed too.")
		return
	}
	const estimate = "generic"
	choices := []lab.Choice{
		{Name: estimate, Description: "Show its generic plan, and do not run it"},
		{Name: "run", Description: "Ask for its parameters, and run it"},
	}
	t.Open(widget.NewPicker("Explain "+chosen.name, choices, "", func(answer string) error {
		chosen.estimate = answer == estimate
		t.explain(chosen)
		return nil
	}))
}

func (t *top) explain(chosen statement) {
	s := t.Session()
	on, asked := s.Lab, s.Request
	t.Start(chosen.name, func(ctx context.Context, progress engine.Reporter) (func(), error) {
		q, err := engine.LookUp(ctx, on.Engine, asked, progress, func(tx *db.Tx) (queries.Query, error) {
			return statements.Revive(ctx, tx, chosen.name, chosen.sql, chosen.nested)
		})
		if untyped, ok := errors.AsType[*statements.UntypedError](err); ok {
			return func() { t.askFor(untyped, chosen) }, nil
		}
		if err != nil {
			return nil, err
		}
		return func() {
			r := s.RequestFor(q)
			r.Generic, r.NoAnalyze, r.Params = chosen.estimate, chosen.estimate, nil
			s.Own = []queries.Query{q}
			t.Send(screen.Run{Request: r})
		}, nil
	})
}

func (t *top) askFor(untyped *statements.UntypedError, chosen statement) {
	shown := untyped.SQL
	if t.Session().Redacts() {
		shown = sqltext.Redact(shown)
	}
	line := []rune(sqltext.OneLine(shown))
	const lead = 40
	before, _, _ := strings.Cut(string(line), untyped.Param)
	note := "pg_stat_statements does not keep this value or its type. Write either one as SQL, such as 'day', 5 or bigint. The value is used in: " +
		units.Clip(string(line[max(0, len([]rune(before))-lead):]), 2*lead)
	t.Open(widget.NewPrompt("What value does "+untyped.Param+" replace?", note, "", func(answer string) error {
		if strings.TrimSpace(answer) == "" {
			return errors.New("write a constant or a type")
		}
		chosen.sql = untyped.With(answer)
		t.explain(chosen)
		return nil
	}))
}
