package screen

import (
	"cmp"
	"context"
	"errors"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/widget"
)

// Measured is embedded by a screen that does work of its own. It keeps the result, and knows when that is stale.
type Measured struct {
	Host
	Depends Inputs
	// AsksForValues makes missing parameters open a prompt, and not an error. Set it for work on the session's own query.
	AsksForValues bool

	asked  request.Request // of the work that was last started
	result Result
}

// A Result is what a screen's work produced.
type Result struct {
	Body Body
	Tip  string
	// Covers has the requests of the plans that the result can open. Opening one changes the session's request, but must not make the result stale.
	Covers []request.Request
	// Origin is where it was measured, if not on the lab's database.
	Origin origin.Origin

	partial bool // the work stopped early
}

// Measure starts work on the request as it is now. The last result stays until there is a new one.
func (m *Measured) Measure(name string, work func(context.Context, request.Request, engine.Reporter) (Result, error)) {
	s := m.Session()
	r := s.Request
	if !m.Depends.Has(Query) {
		r.Detail = s.Detail
	}
	m.asked = r
	m.Start(name, func(ctx context.Context, progress engine.Reporter) (func(), error) {
		result, err := work(ctx, r, progress)
		if m.lacksValues(err) {
			return func() { m.Send(Press{Key: key.Params}) }, nil
		}
		if result.Body == nil {
			return nil, err
		}
		result.Covers = append(result.Covers, r)
		result.Origin = cmp.Or(result.Origin, s.Lab.Origin(r.Data))
		result.partial = err != nil || ctx.Err() != nil
		return func() { m.result, s.HasResult = result, true }, err
	})
}

// lacksValues reports whether to ask for the parameters, in place of showing this error.
func (m *Measured) lacksValues(err error) bool {
	missing, ok := errors.AsType[*engine.MissingParamsError](err)
	return ok && missing.Refusal == nil && m.AsksForValues
}

// Await shows the screen without its last result, which may be of another query.
func (m *Measured) Await() {
	m.result = Result{}
	m.Show()
}

// Visit returns a command that shows the screen, and runs its work unless that is done or under way.
func (m *Measured) Visit(run func()) func() {
	return func() {
		done := m.result.Body != nil && !m.result.partial && m.stale() == 0
		underWay := m.Busy() && !m.SinceAsked().Has(m.Depends)
		if done || underWay {
			m.Show()
		} else {
			run()
		}
	}
}

// SinceAsked returns what has changed since the work was last started.
func (m *Measured) SinceAsked() Inputs { return Changed(m.asked, m.Session().Request) }

func (m *Measured) stale() (changed Inputs) {
	for _, r := range m.result.Covers {
		changed = Changed(r, m.Session().Request) & m.Depends
		if changed == 0 {
			break
		}
	}
	return changed
}

// Page returns the result.
func (m *Measured) Page() Page {
	return Page{Body: m.result.Body, Origin: m.result.Origin, Stale: m.stale(), Tip: m.result.Tip}
}

// Follows is true for any change except another query. For that, the screen must depend on the query, and nothing else may have changed.
func (m *Measured) Follows(changed Inputs) bool {
	return !changed.Has(Query) || changed == Query && m.Depends.Has(Query)
}

// A Proposal says what some work would do, or why it cannot start.
type Proposal struct {
	About, Obstacle string
	Hints           key.Hints
}

// Offering returns a Page for work that takes a while, and so waits for Enter.
func (m *Measured) Offering(title string, propose func() Proposal, run func()) func() Page {
	return func() Page {
		if m.result.Body != nil || m.Busy() {
			return m.Page()
		}
		p := propose()
		obstacle := cmp.Or(m.Session().Obstacle(Database), p.Obstacle)
		sheet := NewSheet(m, doc.Document{{Heading: title, Lines: []string{p.About, "", cmp.Or(obstacle, "Press enter to start.")}}})
		if obstacle != "" {
			return Page{Body: sheet}
		}
		sheet.Keys = append(key.Hints{key.Enter.For("start")}, p.Hints...)
		return Page{Body: offer{sheet, run}}
	}
}

type offer struct {
	*widget.Sheet
	accept func()
}

func (o offer) Act(k key.Key) bool {
	if k == key.Enter {
		o.accept()
	}
	return k == key.Enter
}
