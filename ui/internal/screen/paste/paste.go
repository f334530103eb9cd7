// Package paste opens what is pasted into the explorer. Its screen waits for the first paste.
package paste

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/hotleaf/plan/analysis"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/applog"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

type paster struct {
	screen.Host
	count int
	query string // pasted before its plan
}

// New makes the screen.
func New(host screen.Host) screen.Spec {
	p := &paster{Host: host}
	invitation := screen.NewSheet(host, doc.Document{{Heading: "Paste a plan", Lines: []string{
		"", "Paste the output of EXPLAIN here: as text, JSON, YAML or XML, with psql's borders or without, or a piece of a server's log.", "",
		"This gives the most detail:", "",
	}, Code: "EXPLAIN (ANALYZE, BUFFERS, SETTINGS) SELECT ...;"}, {Lines: []string{
		"ANALYZE runs the statement. If it changes data, put it between BEGIN and ROLLBACK.", "",
		"Then paste the query too, to see which part of the SQL belongs to each node. Nothing leaves this machine.",
	}}}, key.History.For("history"))
	return screen.Spec{
		Title: "Paste", Page: func() screen.Page { return screen.Page{Body: invitation} },
		Receive: screen.On(func(msg screen.Pasted) { p.take(msg.Text) }),
	}
}

// take reads in the background, as a pasted log may be long. What is on screen stays until there is something to replace it.
func (p *paster) take(text string) {
	s := p.Session()
	r := s.Request
	// A terminal sends a line break as a carriage return.
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	name := "pasted plan"
	if p.count > 0 {
		name += " " + units.Count(p.count+1)
	}
	p.Start("The paste", func(ctx context.Context, progress engine.Reporter) (func(), error) {
		// A query may hold a plan in a constant or a comment, but a plan is never valid SQL.
		isLog := applog.Is(text)
		if !isLog && isSQL(text) {
			return func() { p.edit(text) }, nil
		}
		log, err := s.Archive.Scan(ctx, name, strings.NewReader(text), progress)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			if s.Lab != nil && !s.Lab.IsPrivate() {
				err = archive.Consult(ctx, s.Lab.Engine, r, log, progress) // the plan opens even if the catalog cannot be read
			}
			return func() { p.open(log) }, err
		case isLog:
			sql, err := queries.LogAsSQL("the paste", text)
			if err != nil {
				return nil, err
			}
			return func() { p.edit(sql) }, nil
		case queries.NotSQL("The paste", text) != nil:
			return func() { p.Say(queries.NotSQL("The paste", text).Error() + ".") }, nil
		case startsAsSQL(text) && !strings.Contains(text, "QUERY PLAN") && !strings.Contains(text, "(cost="):
			return func() { p.edit(text) }, nil // the user can correct it in the editor
		default:
			return func() { p.Say(refusal(text, err)) }, nil
		}
	})
}

func refusal(text string, err error) string {
	looksLikePlan := strings.Contains(text, "(cost=") || strings.Contains(text, "(actual ") || strings.Contains(text, "Node Type")
	if !looksLikePlan && !errors.Is(err, parse.ErrMySQL) {
		return "The paste is neither a plan nor SQL, so nothing has changed."
	}
	return fmt.Sprintf("The paste cannot be read as a plan, so nothing has changed: %v.", err)
}

func (p *paster) open(log *archive.Log) {
	s := p.Session()
	p.count++
	p.Say("")
	if log.Len() > 1 {
		s.Log = log
		p.Send(screen.Open{Title: screen.QueriesTitle})
		return
	}
	run := log.Run(0)
	if run.SQL == "" && p.query != "" {
		run = p.withQuery(run, p.query)
	}
	p.query = ""
	defer p.Fail(nil) // an error of the last query is not this plan's
	if s.Run != nil && screen.SameTables(s.Run, run) {
		s.Compare(s.Run, run)
	}
	p.Send(screen.ShowPlan{Run: run})
}

// edit never runs the text. Without a database, the query can only be read beside its plan.
func (p *paster) edit(sql string) {
	s := p.Session()
	p.Say("")
	if s.Lab != nil {
		p.Send(screen.EditSQL{Text: sql})
		return
	}
	editor := &widget.Editor{Accept: "show beside the plan", Keep: func(text string) { p.query = text }, Run: p.attach}
	if s.Run != nil {
		editor.Keep = func(string) {} // it is this plan's, and not the next one's
	}
	editor.Keep(sql)
	editor.Load(sql, 0)
	p.Open(editor)
}

func (p *paster) attach(sql string) error {
	s := p.Session()
	all, err := queries.Read(screen.Typed, sql, nil)
	switch {
	case err != nil:
		return err
	case len(all) > 1:
		return errors.New("the SQL has several statements, but a plan belongs to only one. Delete the others")
	case s.Run == nil:
		p.Say("There is no database to run the query on. Paste its plan to see the query and the plan together.")
	default:
		p.Send(screen.ShowPlan{Run: p.withQuery(s.Run, sql)})
	}
	return nil
}

func (p *paster) withQuery(run *engine.Run, sql string) *engine.Run {
	with := *run
	with.SQL = sqltext.WithoutExplain(sql)
	if p.Session().Redacts() {
		with.SQL = sqltext.Redact(with.SQL)
	} else {
		with.Analysis = analysis.OfQuery(run.Plan, run.Facts, with.SQL)
	}
	return &with
}
