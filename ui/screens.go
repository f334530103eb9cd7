package ui

import (
	"slices"

	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

// A screen is one page of the explorer.
type screen interface {
	// view draws the body. Only what is visible is worked out.
	view(m *model, width, height int) []draw.Line
	// act reports whether the screen took the action.
	act(m *model, a action) bool
	click(m *model, x, y int)
	// hints returns the footer's keys, most useful first, as pairs of key and meaning.
	hints(m *model) []string
}

type screenID int

const (
	planScreenID screenID = iota
	partitionsScreenID
	sqlScreenID
	flameScreenID
	diffScreenID
	compareScreenID
	verifyScreenID
	findingsScreenID
	indexesScreenID
	tryScreenID
	sweepScreenID
	replayScreenID
	topScreenID
	twinScreenID
	welcomeScreenID
	queriesScreenID
	runsScreenID
)

// tabs lists the screens that have a digit, in its order.
var tabs = []screenID{planScreenID, partitionsScreenID, findingsScreenID, compareScreenID, indexesScreenID, sqlScreenID, flameScreenID, diffScreenID}

// A screenKind says what a screen is called and, for one that shows the current run, how to make it.
type screenKind struct {
	title, about string
	ofRun        func(*model) screen
	// untilKept makes what stands in for a screen until its work has been done.
	untilKept func(*model) screen
}

func kindOf(id screenID) screenKind {
	return [...]screenKind{
		planScreenID:       {"Plan", "The tree, with loops, heap fetches and buffers", newPlanScreen, nil},
		partitionsScreenID: {"Partitions", "The work of each leaf, as a table and a heat map", newPartitionsScreen, nil},
		sqlScreenID:        {"SQL", "The query, its parameters and its settings", newSQLScreen, nil},
		flameScreenID:      {"Flame", "The tree as a flame graph, by time or buffers", newFlameScreen, nil},
		diffScreenID:       {"Diff", "This run against the one before, step by step", newDiffScreen, nil},
		compareScreenID:    {title: "Compare", about: "Queries and index sets, measured against each other", untilKept: newCompareScreen},
		verifyScreenID:     {title: "Verify"},
		findingsScreenID:   {"Findings", "What is wrong, ranked, with the cures", newFindingsScreen, nil},
		indexesScreenID:    {title: "Indexes", about: "Every index, with the queries that use it", untilKept: newIndexesScreen},
		tryScreenID:        {title: "Try"},
		sweepScreenID:      {title: "Sweep"},
		replayScreenID:     {title: "Replay"},
		topScreenID:        {title: "Top"},
		twinScreenID:       {title: "Generic"},
		welcomeScreenID:    {title: "Start"},
		queriesScreenID:    {title: "Queries"},
		runsScreenID:       {title: "Runs"},
	}[id]
}

// screen returns the current screen, or nil while there is nothing for it to show.
func (m *model) screen() screen {
	switch kind := kindOf(m.current); {
	case m.screens[m.current] != nil:
	case kind.ofRun != nil && m.run != nil:
		m.screens[m.current] = kind.ofRun(m)
	case kind.untilKept != nil && (m.task == nil || m.task.on != m.current):
		return kind.untilKept(m)
	}
	return m.screens[m.current]
}

// keep puts a result on its screen, whichever screen the user has gone to since.
func (m *model) keep(id screenID, s screen, where string) {
	m.screens[id], m.measuredOn[id], m.showedResult = s, where, true
	if id != tryScreenID { // its scratch copy is gone
		m.where = where
	}
}

func (m *model) switchTo(id screenID) {
	if id != m.current && kindOf(m.current).ofRun == nil && m.showedResult {
		m.failure = nil // it was about the screen that is left
	}
	m.current, m.trail, m.notice = id, nil, ""
}

// jumpTo opens a screen so that Esc returns to this one.
func (m *model) jumpTo(id screenID) screen {
	if id != m.current {
		m.trail = append(slices.DeleteFunc(m.trail, func(other screenID) bool { return other == id }), m.current)
	}
	m.current = id
	return m.screen()
}

// await opens a screen whose work is about to start. Its last result goes, since it may be of another query.
func (m *model) await(id screenID) {
	delete(m.screens, id)
	m.jumpTo(id)
}

// place opens a screen that does not follow the current run.
func (m *model) place(id screenID, s screen) {
	m.screens[id], m.showedResult = s, true
	m.jumpTo(id)
}

func (m *model) cycleScreen(by int) {
	m.switchTo(tabs[(max(0, slices.Index(tabs, m.current))+by+len(tabs))%len(tabs)])
}

// show makes a run the current one, and notes what moved since the one before.
func (m *model) show(run *lab.Run) {
	before := m.run
	if run == before {
		return
	}
	m.run, m.before, m.moved, m.where, m.showedResult = run, nil, "", run.Where, true
	if !slices.Contains(m.runs, run) {
		m.runs = append(m.runs, run)
	}
	m.adopt(run)
	old, _ := m.screens[planScreenID].(*planScreen)
	for id := range m.screens {
		if kindOf(id).ofRun != nil {
			delete(m.screens, id)
		}
	}
	// A log's plans are of unrelated queries, so only a diff that is asked for compares them.
	if before == nil || m.lab == nil || unrelated(before.Request, run.Request) {
		return
	}
	m.compareWith(before)
	if old != nil {
		m.screens[planScreenID] = old.followInto(run.Analysis)
	}
}

// adopt makes a run's request the one that the next change starts from.
func (m *model) adopt(run *lab.Run) {
	if run.Request != nil {
		runs := m.request.Runs // a comparison's many runs are not meant for every plan after it
		m.request = *run.Request
		m.request.Runs = runs
	}
}

// unrelated reports whether two requests share neither their query nor their dataset.
func unrelated(a, b *lab.Request) bool {
	return a != nil && b != nil && a.Dataset != b.Dataset && a.Query.Name != b.Query.Name
}

func (m *model) compareWith(before *lab.Run) {
	m.before, m.moved = before, report.Moved(before.Analysis, m.run.Analysis)
	delete(m.screens, diffScreenID)
}
