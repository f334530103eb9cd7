// Package try is the screen that searches for a fix.
package try

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/tune"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/widget"
)

const ownIndex key.Key = "I"

// Start is the message that begins a search.
type Start struct{ Search tune.Search }

// An attempt is what the user has asked to try: one fix, or several.
type attempt struct {
	name    string // two attempts with one name are the same
	ofQuery bool   // it means nothing for another query or dataset
	search  tune.Search
}

var everyFix = attempt{name: "every fix"}

type trier struct {
	screen.Measured
	attempt attempt
	consent consent
	draft   string                       // the last index that was typed
	soFar   *atomic.Pointer[tune.Result] // of the search that is under way
}

// New makes the screen.
func New(host screen.Host) screen.Spec {
	t := &trier{Measured: screen.Measured{Host: host, Depends: screen.AllInputs, AsksForValues: true}, attempt: everyFix}
	return screen.Spec{
		Title: "Try", Page: t.page, Run: t.again, Receive: t.receive, Copies: screen.CopyReport,
		Follows: func(changed screen.Inputs) bool { return !changed.Has(screen.Query | screen.Dataset) },
		Commands: []screen.Command{
			{Key: key.Try, Help: "Search for a fix, or try the selected finding's fixes", Needs: screen.Database, Do: t.tryAll},
			{Key: ownIndex, Help: "Try an index of your own", Needs: screen.Database, Do: t.askIndex},
		},
		Local: []screen.Command{{Key: chooseTwin, Help: "Choose whether to measure on a twin, or refresh it", Needs: screen.Database, Do: t.askAgain}},
		Terms: []screen.Term{
			{Name: "buffers", Meaning: "Shared and temporary buffers. The gain is the buffers before a fix divided by those after it. A fix that comes from you or from a finding needs a gain of at least 1.3x. Any other fix needs at least 2x. A fix is also accepted if it is much faster in repeated runs."},
			{Name: "rows", Meaning: "Whether a rewrite returns the same rows as the query, compared on the server in one snapshot."},
			screen.BeforeAfter, {Name: "insert cost", Meaning: "Time and WAL for each inserted row, measured with and without the index and rolled back."},
		},
	}
}

func (t *trier) receive(msg screen.Msg) {
	switch msg := msg.(type) {
	case screen.TryFinding:
		t.tryFinding(msg.Finding)
	case Start:
		t.consent = consent{sql: t.Session().Request.Query.Source, twin: t.Session().Request.Twin} // the flags give the answer
		t.measure(attempt{name: "as started", ofQuery: msg.Search.Finding > 0 || msg.Search.Rewrites != nil, search: msg.Search})
	}
}

func (t *trier) again() {
	if t.attempt.ofQuery && t.SinceAsked().Has(screen.Query|screen.Dataset) {
		t.attempt = everyFix
	}
	t.measure(t.attempt)
}

func (t *trier) tryAll() {
	if !t.Session().MayHaveFix() {
		t.Say("Nothing to try: no wasted work was found. Press I to try an index of your own.")
		return
	}
	t.visit(everyFix)
}

func (t *trier) tryFinding(finding advice.Finding) {
	s := t.Session()
	switch {
	case s.Lab == nil:
		t.Say(s.Obstacle(screen.Database))
	case finding.Fixes() == nil && s.Run.Request != nil && s.Run.Plan.Inside.Functions != nil:
		t.visit(everyFix) // the fix may lie inside a function, where only a twin can look
	case finding.Fixes() == nil:
		t.Say("This finding has no fix to try. Press t on the plan to search for another plan, or I to try an index of your own.")
	case s.Run.Request == nil:
		t.Say("This plan was saved earlier. Run its query again, and then try the fix.")
	case s.Redacts(): // the finding's SQL has lost its constants, so the search finds it again
		s.Adopt()
		number := 1 + slices.IndexFunc(s.Run.Findings, func(f advice.Finding) bool { return f.Node == finding.Node && f.Message == finding.Message })
		t.visit(attempt{finding.Message, true, tune.Search{Finding: number}})
	default:
		s.Adopt()
		t.visit(attempt{finding.Message, true, tune.Search{Only: &finding}})
	}
}

func (t *trier) askIndex() {
	note := "Write one CREATE INDEX. The index is built on a scratch copy."
	if !t.Session().Meets(screen.Private) {
		note = "Write one CREATE INDEX. The index is built only on a twin, a local copy of your tables. Without a twin, HypoPG estimates it, if it is installed."
	}
	t.Open(widget.NewPrompt("Index to try", note, cmp.Or(t.draft, "CREATE INDEX ON "), t.tryIndex))
}

func (t *trier) tryIndex(sql string) error {
	t.draft = sql
	index, err := sqltree.ParseCreateIndex(sql)
	if err == nil {
		t.visit(attempt{name: sql, search: tune.Search{Indexes: []sqltree.CreateIndex{index}}})
	}
	return err
}

// visit goes back to the last result if that was of the same attempt and still holds.
func (t *trier) visit(c attempt) {
	if c.name == t.attempt.name {
		t.Visit(func() { t.measure(c) })()
	} else {
		t.measure(c)
	}
}

func (t *trier) measure(c attempt) {
	if t.Session().Request.Query.Name == "" {
		t.Say("There is no query to try a fix on. " + t.Session().WaysToAQuery())
		return
	}
	if t.mustAsk() {
		t.askTwin(c)
		return
	}
	on, soFar, consented := t.Session().Lab, new(atomic.Pointer[tune.Result]), t.spendConsent()
	t.attempt, t.soFar = c, soFar
	c.search.Watch = func(trial *tune.Result) {
		t.Session().Mask(trial)
		soFar.Store(trial)
	}
	t.Await()
	t.Measure("Try", func(ctx context.Context, r request.Request, progress engine.Reporter) (screen.Result, error) {
		trial, err := c.search.Run(ctx, on.Trials, consented(r), progress)
		if trial == nil {
			return screen.Result{}, err
		}
		t.Session().Mask(trial)
		result := resultOf(t, trial)
		t.Session().KeepTrial(trial, append(slices.Clone(result.Covers), r))
		return result, err
	})
}

// page fills the ranking in while the search goes on.
func (t *trier) page() screen.Page {
	page := t.Page()
	if t.soFar != nil && t.soFar.Load() != nil {
		ranking := t.soFar.Load().Ranking().Table
		page.Waiting = func(width int) []draw.Line { return rankingSoFar(ranking, width) }
	}
	return page
}
