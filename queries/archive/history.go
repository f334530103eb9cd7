package archive

import (
	"cmp"
	"slices"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/history"
)

// A PastRun is one row of the History. It has no ID if it is only in memory.
type PastRun struct {
	history.Entry
	run *engine.Run
}

// History lists runs, newest first.
type History []PastRun

// History returns the stored runs, below those of the session that are not among them.
// If the history cannot be read it returns the session's runs with the error.
func (a *Archive) History(session Runs) (History, error) {
	entries, err := a.store.List()
	a.mu.Lock()
	defer a.mu.Unlock()
	stored := make(map[*engine.Run]bool, len(a.loaded))
	for _, run := range a.loaded {
		stored[run.Value()] = true
	}
	var list History
	for _, run := range slices.Backward(session) {
		if !stored[run] && run.Origin.HistoryID == "" {
			list = append(list, PastRun{Entry: history.Entry{Summary: summary(run)}, run: run})
		}
	}
	for _, entry := range entries {
		list = append(list, PastRun{Entry: entry, run: a.loaded[entry.ID].Value()})
	}
	if a.redact {
		for i := range list {
			list[i].Query = sqltext.Redact(list[i].Query)
		}
	}
	return list, err
}

// Find returns the run with an ID, the start of one, or "last".
func (a *Archive) Find(id string) (PastRun, error) {
	entry, err := a.store.Find(id)
	return PastRun{Entry: entry}, err
}

// Open returns the whole run, and the same one each time.
func (a *Archive) Open(past *PastRun) (*engine.Run, error) {
	if past.run == nil {
		run, err := a.reopen(past.Entry)
		if err != nil {
			return nil, err
		}
		past.run = a.masked(run)
		a.remember(past.ID, past.run)
	}
	return past.run, nil
}

// What says what ran.
func (p PastRun) What() string {
	if p.Fault != nil {
		return "Unreadable: " + p.Fault.Error()
	}
	if p.Title != "" && p.Query != "" && p.Conditions == "" {
		return p.Title + ": " + p.Query // a name without conditions says too little
	}
	return cmp.Or(p.Title, p.Query, "(no query)")
}

// Document lists the runs for a reader.
func (h History) Document() doc.Document {
	if len(h) == 0 {
		return doc.Document{{Lines: []string{"The history is empty. Each query that hotleaf runs is added to it."}}}
	}
	table := &doc.Table{Columns: doc.Columns("id", "when", ">time", "?>buffers", "?hot", "?where", "what ran")}
	for _, p := range h {
		id, when := p.ID, p.At.Local().Format("2006-01-02 15:04")
		if id == "" {
			id, when = "not kept", "this session"
		}
		table.Add(doc.Text(id), doc.Text(when), doc.Duration(figureOf(p.DurationMS)), doc.Count(figureOf(p.Buffers)),
			doc.Cell{Text: p.Hot, Mood: doc.Bad}, doc.Text(p.Where), doc.Text(p.What()))
	}
	return doc.Document{{Heading: units.Plural(len(h), "run") + ", newest first", Table: table}}
}

// Table lists the runs for a spreadsheet.
func (h History) Table() *doc.Table {
	table := &doc.Table{Columns: doc.Columns("id", "at", ">time", ">buffers", "hot", "where", "what ran", "query")}
	for _, p := range h {
		table.Add(doc.Text(p.ID), doc.Text(p.At.Format(time.RFC3339)), doc.Duration(figureOf(p.DurationMS)),
			doc.Count(figureOf(p.Buffers)), doc.Text(p.Hot), doc.Text(p.Where), doc.Text(p.What()), doc.Text(p.Query))
	}
	return table
}

// JSON writes the runs' summaries.
func (h History) JSON(o doc.Object) {
	doc.List(o, "runs", h, func(o doc.Object, p PastRun) {
		o.Text("id", p.ID)
		o.Text("at", p.At.Format(time.RFC3339))
		o.Text("title", p.Title)
		o.Text("where", p.Where)
		o.Text("query", p.Query)
		o.Figure("duration_ms", figureOf(p.DurationMS))
		o.Figure("buffers", figureOf(p.Buffers))
		o.Text("hot", p.Hot)
		fault := ""
		if p.Fault != nil {
			fault = p.Fault.Error()
		}
		o.Text("error", fault)
	})
}

func figureOf(value *float64) plan.Figure {
	if value == nil {
		return plan.Figure{}
	}
	return plan.Known(*value)
}
