package ui

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/lab"
)

// runText runs what the user wrote, or offers a choice if it is several statements.
func (m *model) runText(sql string) error {
	m.draft = sql
	all, err := queries.Parse("SQL", sql, slices.Collect(maps.Keys(m.request.Params)))
	if err == nil {
		m.offerQueries(all)
	}
	return err
}

func (m *model) offerQueries(all []queries.Query) {
	if !all[0].Builtin() {
		m.own = all
	}
	if len(all) > 1 {
		m.pickQuery()
	} else {
		m.runQuery(all[0])
	}
}

func (m *model) runQuery(q queries.Query) {
	r := m.request
	if r.Query.Name != q.Name && r.Query.Name != "" {
		r.Params = nil // $1 of one query is not $1 of the next
	}
	if r.Query = q; !strings.Contains(m.draft, q.Source) {
		m.draft = ""
	}
	if m.current != sqlScreenID && kindOf(m.current).ofRun == nil {
		m.jumpTo(planScreenID)
	}
	m.runRequest(r)
}

// ask turns an error that an answer would mend into the question. It reports whether it did.
func (m *model) ask(t *task, err error) bool {
	if missing, ok := errors.AsType[*lab.MissingParamsError](err); ok && t.name == m.request.Query.Name {
		m.askParams(missing.Params)
		return true
	}
	if !errors.Is(err, db.ErrPassword) {
		return false
	}
	prompt := newPrompt("Password", "The server asks for a password. It is kept in memory only.", "", func(password string) error {
		m.lab.SetPassword(password)
		m.start(t.name, t.work)
		return nil
	})
	prompt.input.EchoMode = textinput.EchoPassword
	m.overlay, m.failure = prompt, err
	return true
}

// askParams is a form: it asks for each value in turn, and then runs.
func (m *model) askParams(params []lab.Param) {
	values := map[string]string{}
	maps.Copy(values, m.request.Params)
	var ask func(i int)
	ask = func(i int) {
		if i == len(params) {
			r := m.request
			r.Params = values
			m.runRequest(r)
			return
		}
		p := params[i]
		title, note := fmt.Sprintf("Parameter %s (%d of %d)", p.Name, i+1, len(params)), `Write it without quotes, or \N for NULL.`
		if p.Type != "" {
			note = "Its type is " + p.Type + ". " + note
		}
		m.overlay = newPrompt(title, note, values[p.Name], func(value string) error {
			values[p.Name] = value
			ask(i + 1)
			return nil
		})
	}
	ask(0)
}

func (m *model) pickParams() {
	var params []lab.Param
	for _, name := range m.request.Query.Params() {
		if _, given := m.request.Params[name]; given || !m.request.Query.TakesCursors() {
			params = append(params, lab.Param{Name: name})
		}
	}
	if len(params) == 0 {
		m.notice = "This query has no parameters to type. A variant takes its own from c, s and o."
		return
	}
	m.askParams(params)
}
