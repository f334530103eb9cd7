package ui

import (
	"slices"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/lab"
)

// change handles the keys that alter one thing about the request and run it again.
func (m *model) change(a action) {
	open := map[action]func(){
		pickQuery: m.pickQuery, pickCursors: m.pickCursors, pickIndexes: m.pickIndexes, pickTopics: m.pickTopics,
		pickOptions: m.pickOptions, pickDataset: m.pickDataset, rerun: func() { m.runRequest(m.request) },
		editSQL: m.openEditor, editOutside: m.editOutside, pickParams: m.pickParams, openTop: m.top, openTwins: m.openTwins,
		tryCure: m.tryBest, tryIndex: m.askIndex,
		openSweep: func() { m.sweep(nil) }, openReplay: m.replay, pickWorkers: m.askWorkers,
		openVerify: func() { m.verify(queries.Variants()) },
	}[a]
	if open == nil {
		return
	}
	if m.lab != nil && m.current == compareScreenID && m.changeComparison(a) {
		return
	}
	if m.notice = m.obstacle(a); m.notice == "" {
		open()
	}
}

// obstacle says why an action makes no sense here, or returns "".
func (m *model) obstacle(a action) string {
	needsCursors := a == pickCursors || a == pickTopics || a == openSweep || a == openReplay
	switch {
	case m.lab == nil:
		return "This plan is from a file, so there is no database to run on. Start hotleaf without a file, or with --dsn."
	case (a == pickIndexes || a == pickDataset) && m.lab.Sandbox() == nil:
		return "Datasets and index sets exist only on the private database. hotleaf never changes yours."
	case a == pickIndexes && m.request.Indexes == "":
		return "This dataset has no index sets. Press t to try the proposed index, or I for one of your own."
	case a == openTwins && len(m.request.Query.Params()) == 0:
		return "Only a query with parameters has a generic plan."
	case (needsCursors || a == openVerify) && len(queries.Builtins(m.request.Dataset)) > 0:
		return "This dataset has no variants or cursors. Press D for one that has."
	case needsCursors && m.noGateway && !m.request.Query.TakesCursors():
		return "Cursors belong to the study's variants, whose tables are not in this database."
	case needsCursors && !m.request.Query.TakesCursors() && m.current != verifyScreenID:
		return "This query has no cursor parameters. Press v for a variant."
	default:
		return ""
	}
}

func (m *model) changeHints() []string {
	var hints []string
	choice := "variant"
	if len(m.own) > 0 || len(queries.Builtins(m.request.Dataset)) > 0 {
		choice = "query"
	}
	for _, hint := range []struct {
		action  action
		meaning string
		useful  bool
	}{
		{pickIndexes, "indexes", true},
		{pickQuery, choice, !m.noGateway || len(m.own) > 1},
		{pickCursors, "cursors", true},
		{editSQL, "edit", !m.request.Query.Builtin()}, // a variant is seldom edited, and the footer's room is better spent
		{pickParams, "parameters", len(m.request.Params) > 0},
	} {
		if hint.useful && m.obstacle(hint.action) == "" {
			hints = append(hints, bindingOf(hint.action).keysShown(), hint.meaning)
		}
	}
	return hints
}

// changing returns a picker's accept function: it edits a copy of the request, and runs that.
func (m *model) changing(edit func(r *lab.Request, answer string) error) func(string) error {
	return func(answer string) error {
		r := m.request
		if err := edit(&r, answer); err != nil {
			return err
		}
		m.runRequest(r)
		return nil
	}
}

func (m *model) pickQuery() {
	all, title := slices.Concat(m.own, queries.Variants()), "Variant"
	if others := queries.Builtins(m.request.Dataset); len(others) > 0 {
		all, title = slices.Concat(m.own, others), "Query"
	}
	if len(m.own) > 0 {
		title = "Query"
	}
	choices := make([]lab.Choice, len(all))
	for i, q := range all {
		choices[i] = lab.Choice{Name: q.Name, Description: q.Description}
	}
	m.overlay = newPicker(title, choices, m.request.Query.Name, func(name string) error {
		q := all[slices.IndexFunc(all, func(q queries.Query) bool { return q.Name == name })]
		if q.TakesCursors() && slices.Contains([]screenID{sweepScreenID, replayScreenID, twinScreenID}, m.current) {
			m.request.Query = q
			m.runRequest(m.request)
		} else {
			m.runQuery(q)
		}
		return nil
	})
}

func (m *model) pickIndexes() {
	m.overlay = newPicker("Index set", m.lab.Sandbox().IndexSets(), m.request.Indexes, m.changing(func(r *lab.Request, name string) error {
		r.Indexes = name
		return nil
	}))
}

func (m *model) pickDataset() {
	sandbox := m.lab.Sandbox()
	m.overlay = newPicker("Dataset", sandbox.Datasets(), m.request.Dataset, m.changing(func(r *lab.Request, text string) (err error) {
		was := *r
		if r.Data, err = sandbox.Choose(text, was.Indexes); err != nil {
			return err
		}
		// Topics and omitted originators belong to the dataset that they were chosen for, and so may the query.
		r.Topics, r.Omit = cursor.Subscription{}, nil
		if first := sandbox.FirstQuery(r.Dataset); first != sandbox.FirstQuery(was.Dataset) || r.Query.Name == "" {
			all, err := queries.Find(first, nil)
			if err != nil {
				return err
			}
			r.Query, r.Params = all[0], nil
		}
		return nil
	})).orType("Or type a size and mix, such as study 10M or study 1M zipf. A dataset is seeded on first use.")
}

func (m *model) pickCursors() {
	choices := []lab.Choice{
		{Name: "20", Description: "Far behind: every topic has seen 20% of its rows"},
		{Name: "80", Description: "Nearly caught up: every topic has seen 80%"},
		{Name: "mixed", Description: "Topics alternate between 20% and 80%"},
		{Name: "uniform:20-80", Description: "Each topic at random between 20% and 80%"},
		{Name: "laggard", Description: "The first topic at 0%, the rest at 95%"},
		{Name: "0", Description: "From the very start"},
		{Name: "at:2026-01-15", Description: "Forged: where each originator stood at that time"},
	}
	m.overlay = newPicker("Cursors", choices, m.request.Cursor.String(), m.changing(func(r *lab.Request, text string) (err error) {
		r.Cursor, err = cursor.ParseDistribution(text)
		return err
	})).orType("Or type " + cursor.Forms + ".")
}

func (m *model) pickTopics() {
	const usual = "default"
	choices := []lab.Choice{
		{Name: usual, Description: "The topics that show this dataset's point"},
		{Name: "50", Description: "A small subscription"},
		{Name: "500", Description: "The study's size"},
		{Name: "rank:1-500", Description: "The 500 busiest topics"},
		{Name: "rank:1,10001-10050", Description: "The busiest topic and 50 quiet ones"},
	}
	current := m.request.Topics.String()
	if current == "" {
		current = usual
	}
	m.overlay = newPicker("Subscription", choices, current, m.changing(func(r *lab.Request, text string) (err error) {
		if text == usual {
			text = ""
		}
		r.Topics, err = cursor.ParseSubscription(text)
		return err
	})).orType("Or type " + cursor.SubscriptionForms + ".")
}
