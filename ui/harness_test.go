package ui

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/jackc/pgx/v5"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/plan/parse"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/archive"
	"example.com/hotleaf/queries/crash"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study"
	"example.com/hotleaf/ui/internal/app"
	"example.com/hotleaf/ui/internal/screen"
)

// An explorer is driven as bubbletea would drive it, but a test chooses when outcomes arrive.
type explorer struct {
	*app.App
	t        testing.TB
	session  *screen.Session
	results  chan tea.Msg
	awaited  int
	terminal strings.Builder // what was sent beside the frames
	crashes  string          // the folder for stacks
}

func start(t testing.TB, o Options, width, height int, more ...screen.Maker) *explorer {
	t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	e := &explorer{t: t, session: newSession(o), results: make(chan tea.Msg, 1000), crashes: t.TempDir()}
	t.Setenv(crash.FolderVariable, e.crashes)
	e.session.Terminal = &e.terminal
	e.App = app.New(ctx, e.session, append(screens(o), more...), firstMessage(o))
	t.Cleanup(func() {
		cancel()
		_ = e.Close() // tests look for errors on the screen
	})
	e.launch(e.Init())
	e.update(tea.WindowSizeMsg{Width: width, Height: height})
	return e
}

func open(t testing.TB, runs []*engine.Run, width, height int) *explorer {
	t.Helper()
	return start(t, Options{Runs: runs}, width, height)
}

// connect opens the explorer on a user's own database.
func connect(t *testing.T, setupSQL ...string) *explorer {
	t.Helper()
	const orders = "CREATE TABLE orders AS SELECT generate_series(1, 100) AS id, 'x' AS note"
	o := onDatabase(t, pgtest.Empty(t, append([]string{orders}, setupSQL...)...))
	o.Screen = "Start"
	return start(t, o, 80, 24).finish().expect("Connected to")
}

// connectToStudy opens the explorer on V3b, on a database with the study's tables.
func connectToStudy(t *testing.T) *explorer {
	t.Helper()
	hotspot := pgtest.Prepare(t, fixtures.Spec{})
	o := onDatabase(t, hotspot.Config)
	options := study.UsualOptions()
	options.Topics.Count = 20
	o.Request.Settings, o.Request.Workload, o.Slices = hotspot.Settings, options, 1
	o.Paging = study.UsualPaging(false, t.TempDir())
	o.Queries, _ = queries.Find("V3b", nil, study.Builtin)
	return start(t, o, 80, 24).finish().expect("V3b")
}

func onDatabase(t *testing.T, config *pgx.ConnConfig) Options {
	o := Options{Lab: lab.Own(config), Request: request.Usual(), Archive: archive.New(t.TempDir(), false)}
	t.Cleanup(o.Lab.Close)
	o.Request.Warmups = 0
	return o
}

func (e *explorer) launch(cmd tea.Cmd) {
	if cmd != nil {
		e.awaited++
		go func() { e.results <- cmd() }()
	}
}

func (e *explorer) update(msg tea.Msg) {
	e.t.Helper()
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			e.launch(cmd)
		}
		return
	}
	_, cmd := e.Update(msg)
	e.launch(cmd)
	frame := e.text()
	stacks := e.stacks()
	if stacks != "" {
		e.t.Fatalf("after %v:\n%s\n%s", msg, frame, stacks)
	}
}

// stacks returns those of the panics that the explorer has survived.
func (e *explorer) stacks() (all string) {
	files, _ := filepath.Glob(filepath.Join(e.crashes, "*"))
	for _, file := range files {
		stack, _ := os.ReadFile(file)
		all += string(stack)
	}
	return all
}

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft,
	"right": tea.KeyRight, "pgdown": tea.KeyPgDown, "pgup": tea.KeyPgUp, "ctrl+r": tea.KeyCtrlR, "ctrl+x": tea.KeyCtrlX,
}

// press sends keys by name, or types text. Work that they start does not end before finish or await.
func (e *explorer) press(keys ...string) *explorer {
	e.t.Helper()
	for _, key := range keys {
		if kind, ok := namedKeys[key]; ok {
			e.update(tea.KeyMsg{Type: kind})
		} else {
			e.update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
		}
	}
	return e
}

// finish presses keys, and waits for all work to end.
func (e *explorer) finish(keys ...string) *explorer {
	e.t.Helper()
	e.press(keys...)
	for e.awaited > 0 {
		e.receive()
	}
	return e
}

// await lets work go on until the text is on the screen.
func (e *explorer) await(text string) *explorer {
	e.t.Helper()
	for e.awaited > 0 && !strings.Contains(e.words(), text) {
		e.receive()
	}
	return e.expect(text)
}

func (e *explorer) receive() {
	e.t.Helper()
	e.awaited--
	e.update(<-e.results)
}

func (e *explorer) runSQL(sql string) *explorer {
	e.t.Helper()
	return e.finish("e", "ctrl+x", sql, "ctrl+r")
}

func (e *explorer) text() string  { return ansi.Strip(e.View()) }
func (e *explorer) words() string { return strings.Join(strings.Fields(e.text()), " ") }

func (e *explorer) expect(texts ...string) *explorer {
	e.t.Helper()
	for _, text := range texts {
		if !strings.Contains(e.words(), text) {
			e.t.Fatalf("no %q on\n%s", text, e.text())
		}
	}
	return e
}

func (e *explorer) expectNot(texts ...string) *explorer {
	e.t.Helper()
	for _, text := range texts {
		if strings.Contains(e.words(), text) {
			e.t.Fatalf("%q is on\n%s", text, e.text())
		}
	}
	return e
}

func (e *explorer) expectSelected(text string) {
	e.t.Helper()
	for line := range strings.Lines(e.text()) {
		if strings.HasPrefix(line, "▌") && strings.Contains(line, text) {
			return
		}
	}
	e.t.Fatalf("%q is not selected on\n%s", text, e.text())
}

func readRuns(t testing.TB, text string) []*engine.Run {
	t.Helper()
	plans, err := parse.Read(strings.NewReader(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	var runs []*engine.Run
	for _, p := range plans {
		runs = append(runs, engine.FromPlan("file", p))
	}
	return runs
}

func hotspotRuns(t testing.TB) []*engine.Run {
	t.Helper()
	data, err := os.ReadFile("../docs/examples/hotspot.json")
	if err != nil {
		t.Fatal(err)
	}
	return readRuns(t, string(data))
}
