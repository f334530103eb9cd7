package ui

import (
	"cmp"
	"context"
	"slices"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/lab"
)

type trialWork func(context.Context, lab.Request, lab.Reporter) (*lab.Trial, error)

func (m *model) beginTry(options Options) {
	if options.Index != "" {
		m.failure = m.tryOwnIndex(options.Index)
		return
	}
	m.tryNumber(options.Finding)
}

func (m *model) tryNumber(number int) {
	m.try(func(ctx context.Context, r lab.Request, progress lab.Reporter) (*lab.Trial, error) {
		return m.lab.Try(ctx, r, number, progress)
	})
}

// tryBest takes the cure from the plan on screen if there is one, so that the query need not run to find it.
func (m *model) tryBest() {
	if m.run == nil || m.run.Request == nil {
		m.tryNumber(0)
		return
	}
	if at := slices.IndexFunc(m.run.Findings, func(f advice.Finding) bool { return f.Fix != nil }); at >= 0 {
		m.tryFinding(m.run.Findings[at])
	} else {
		m.notice = "Nothing to try: no finding has a fix. Press I to try an index of your own."
	}
}

func (m *model) tryFinding(finding advice.Finding) {
	switch m.notice = m.obstacle(tryCure); {
	case m.notice != "":
	case finding.Fix == nil:
		m.notice = "This finding has no fix to try. Press I to try an index of your own."
	case m.run.Request == nil:
		m.notice = "This plan was saved earlier. Run its query again, and then try the cure."
	default:
		m.adopt(m.run)
		m.try(func(ctx context.Context, r lab.Request, progress lab.Reporter) (*lab.Trial, error) {
			return m.lab.TryFinding(ctx, r, finding, progress)
		})
	}
}

func (m *model) askIndex() {
	note := "One CREATE INDEX. It is built on a scratch copy."
	if m.lab.Sandbox() == nil {
		note = "One CREATE INDEX. It is not built: HypoPG estimates it, if it is installed."
	}
	m.overlay = newPrompt("Index to try", note, cmp.Or(m.indexDraft, "CREATE INDEX ON "), m.tryOwnIndex)
}

func (m *model) tryOwnIndex(sql string) error {
	m.indexDraft = sql
	index, err := sqltext.ParseIndex(sql)
	if err == nil {
		m.try(func(ctx context.Context, r lab.Request, progress lab.Reporter) (*lab.Trial, error) {
			return m.lab.TryIndex(ctx, r, index, progress)
		})
	}
	return err
}

func (m *model) try(work trialWork) {
	r := m.request
	if r.Query.Name == "" {
		m.notice = "There is no query to try a cure on. " + m.waysToAQuery()
		return
	}
	m.again[tryScreenID] = func() { m.try(work) }
	m.await(tryScreenID)
	m.start("Try", func(ctx context.Context, progress lab.Reporter) (func(), error) {
		trial, err := work(ctx, r, progress)
		if err != nil {
			return nil, err
		}
		return func() { m.keep(tryScreenID, m.trialSheet(trial), trial.Where) }, nil
	})
}

func (m *model) trialSheet(t *lab.Trial) *sheet {
	keys := []string{"I", "your index"}
	summary, details := t.Sections()
	if t.After == nil {
		return &sheet{document: t.Document(), keys: keys}
	}
	ways := &report.Table{Columns: report.Columns("open", "what it shows")}
	ways.Add(report.Text("after"), report.Text(report.Totals(t.After.Plan)))
	ways.Add(report.Text("before"), report.Text(report.Totals(t.Before.Plan)))
	ways.Add(report.Text("diff"), report.Text("The two plans, step by step"))
	return &sheet{
		document: slices.Concat(summary, report.Document{{Table: ways}}, details), keys: append([]string{"enter", "open"}, keys...),
		open: func(block, row int) {
			if runs := []*lab.Run{t.After, t.Before}; block == len(summary) && row < len(runs) {
				m.show(runs[1-row]) // so that each is compared with the other
				m.openRun(runs[row])
			} else {
				m.openDiff(t.Before, t.After)
			}
		},
	}
}
