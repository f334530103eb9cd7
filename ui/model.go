package ui

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/cursor"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/ui/internal/draw"
)

// model is the root of the explorer. It owns what the screens share and routes messages.
type model struct {
	ctx     context.Context
	lab     *lab.Lab
	archive *lab.Archive
	request lab.Request // what the next run will be

	run    *lab.Run // the plan on screen
	before *lab.Run // the one that it is compared with
	runs   lab.Runs // all that have been shown, or that the file holds
	moved  string   // how it differs from the one before

	// The summary is put into words once for each run, not for each frame.
	summaryOf       *lab.Run
	totals, verdict string

	where        string
	own          []queries.Query // the user's, from a file or the editor
	indexQueries []queries.Query // what the index catalog is asked about; nil for the dataset's own
	slices       int
	paging       lab.Paging
	draft        string // what is in the editor
	indexDraft   string // the last index that was typed to try
	topCount     int
	comparing    comparing
	again        map[screenID]func()      // how a screen with work of its own does it again
	measuredWith map[screenID]lab.Request // what Compare and Indexes last ran with
	measuredOn   map[screenID]string      // the database that each kept screen is about
	noGateway    bool                     // the user's database was seen to lack the study's tables

	screens map[screenID]screen
	current screenID
	trail   []screenID // where Esc goes back to
	overlay overlay
	lesson  *lessonPanel
	pattern string // the search in force

	task    *task
	working sync.WaitGroup
	pending []tea.Cmd

	failure      error
	notice       string
	showedResult bool

	painter       *draw.Painter
	width, height int
	bodyTop       int // the screen row at which the last frame's body began
}

// An overlay is a picker, prompt or help page that takes the keys while it is open.
type overlay interface {
	key(m *model, key tea.KeyMsg)
	mouse(m *model, event tea.MouseMsg)
	// draw paints the overlay on the frame.
	draw(m *model, frame []draw.Line)
}

func newModel(ctx context.Context, options Options) *model {
	m := &model{
		ctx: ctx, lab: options.Lab, archive: options.Archive, request: options.Request,
		screens: map[screenID]screen{}, measuredWith: map[screenID]lab.Request{}, measuredOn: map[screenID]string{},
		painter: draw.NewPainter(),
	}
	m.again = map[screenID]func(){
		replayScreenID: m.replay, compareScreenID: m.compare, indexesScreenID: m.indexes,
		topScreenID: m.top, twinScreenID: m.openTwins, welcomeScreenID: m.survey,
	}
	m.slices, m.paging = cmp.Or(options.Slices, lab.SweepSlices), options.Paging
	m.topCount = cmp.Or(options.Count, lab.TopCount)
	if m.lab != nil {
		// The headline's sides and cursors are constants that always parse.
		m.comparing.sides, _ = m.lab.ParseSides(m.lab.HeadlineSides())
		m.comparing.cursors, _ = cursor.ParseDistributions(lab.HeadlineCursors)
		m.comparing.runs, m.where = lab.CompareRuns, m.lab.Destination()
	}
	m.begin(options)
	return m
}

func (m *model) begin(options Options) {
	switch m.runs = options.Runs; {
	case options.Start == StartCompare:
		m.current, m.comparing = compareScreenID, comparing{options.Sides, options.Cursors, options.CompareRuns, true}
		m.compare()
	case options.Start == StartHistory:
		m.openRuns()
	case options.Start == StartSurvey:
		m.survey()
	case options.Start == StartTry:
		m.beginTry(options)
	case options.Start == StartIndexes:
		m.current, m.indexQueries = indexesScreenID, options.Queries
		m.indexes()
	case options.Start == StartSweep:
		m.sweep(options.Sides)
	case options.Start == StartReplay:
		m.replay()
	case options.Start == StartLesson:
		m.failure = m.beginLesson(options.Lesson)
	case options.Start == StartTop:
		m.top()
	case options.Start == StartVerify:
		m.verify(lab.Queries(options.Sides))
	case options.Start == StartDiff:
		m.openDiff(m.runs[0], m.runs[1])
	case len(m.runs) > 1:
		m.show(m.runs[m.runs.Groups()[0].Places[0]])
		m.openRuns()
	case len(m.runs) == 1:
		m.show(m.runs[0])
	case len(options.Queries) > 0:
		m.offerQueries(options.Queries)
	}
	m.trail = nil
}

// hasSandbox reports whether the database is the private one.
func (m *model) hasSandbox() bool { return m.lab != nil && m.lab.Sandbox() != nil }

func (m *model) Init() tea.Cmd { return m.takePending() }

func (m *model) Update(msg tea.Msg) (next tea.Model, cmd tea.Cmd) {
	defer func() {
		if fault := recover(); fault != nil {
			m.overlay, m.failure = nil, internalError(fmt.Sprint(fault))
			next, cmd = m, m.takePending()
		}
	}()
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		m.keys(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case tick:
		m.ticked(msg)
	case edited:
		m.editedOutside(msg)
	case outcome:
		m.finished(msg)
	}
	return m, m.takePending()
}

func (m *model) takePending() tea.Cmd {
	cmd := tea.Batch(m.pending...)
	m.pending = nil
	return cmd
}

func internalError(fault string) error {
	return fmt.Errorf("hotleaf met a fault of its own (%s). Please report it, with what you had just done", fault)
}
