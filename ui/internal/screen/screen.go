// Package screen is what the explorer and its screens know of each other. A screen, in a package
// below this one, owns its state, keys, hints and work. It reaches the rest through a Host.
package screen

import (
	"context"

	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/widget"
)

// A Host is the explorer as one screen sees it. Only the explorer's own goroutine may call it.
type Host interface {
	Session() *Session
	// Send hands a message to every screen at once.
	Send(Msg)
	// Show brings this screen to the front, so that Esc returns to the one before.
	Show()
	// Start replaces this screen's background work. That of other screens goes on.
	Start(name string, work Work)
	Stop()
	Busy() bool
	Open(widget.Overlay)
	// Say shows a notice until the next key.
	Say(notice string)
	// Fail shows an error on the screen in front, or clears it.
	Fail(error)
	// Front tells what the user is looking at.
	Front() Front
}

// A Front is the screen in front.
type Front struct {
	Spec
	Covered bool // by a picker, a prompt or the editor
}

// What can be copied of a run.
const CopyFix, CopyNode, CopyPlan, CopyQuery, CopyReport = "fix", "node", "plan", "query", "report"

// Work runs in the background, and must touch no screen. The function that it returns may:
// it runs on the explorer's goroutine, even after an error or a stop.
type Work func(context.Context, engine.Reporter) (apply func(), err error)

// A Maker makes a screen, once, when the explorer starts.
type Maker func(Host) Spec

// A Spec tells the explorer about a screen. Every field is optional. A Spec without a Page
// only adds commands, and its progress and errors appear on the screens that show the run.
type Spec struct {
	Title  string
	OfRun  bool   // it shows the current run, below the summary
	Copies string // what the key that copies offers first, such as CopyPlan

	Tab         Tab         // the tab that holds this view; the list of screens sets it
	Needs       Needs       // the view is hidden unless they are met
	Shortcut    key.Binding // shows the view from anywhere, if no command does
	RunsOnVisit bool        // Run is quick and runs no query of the user's, so it is called whenever the view is opened

	// Commands work on every screen. If there is a Page, the first command starts its work. Enter does
	// the same while the view is empty, and the view is hidden unless that command's needs are met.
	Commands []Command
	Heading  string        // of the Commands in the help, if they have their own
	Local    []Command     // work on this screen, even while it is empty
	Keys     []key.Binding // go to the Page's Body
	Terms    []Term

	Page  func() Page
	Panel func() Panel // nil while it is closed
	// Run does the screen's own work, when the explorer starts on it or the request changes there.
	Run func()
	// Follows reports whether to call Run after these inputs have changed. If not, the query is run and its plan is shown.
	Follows func(changed Inputs) bool
	Receive func(Msg)
	Close   func() // at the end, when all work has stopped
}

// A Tab gathers the screens of one subject. It is hidden where its needs are not met.
type Tab struct {
	Title, About string
	Needs        Needs
}

// A Page is what a screen has to show at the moment.
type Page struct {
	Body    Body          // nil while there is nothing
	Origin  origin.Origin // where it was measured, if it was
	Stale   Inputs        // what has changed since
	Tip     string
	Waiting func(width int) []draw.Line // goes below the progress of its work
}

// A Body is the part of the frame that a screen draws.
type Body interface {
	// View works out only what is visible.
	View(width, height int) []draw.Line
	// Act reports whether the body took the key.
	Act(key.Key) bool
	Click(x, y int)
	Hints() key.Hints
}

// A Split is a Body with a second pane, which the wheel scrolls while it is over it.
type Split interface{ OverSecondPane(x, y int) bool }

// A Panel is drawn beside every screen, and gets each key first. A lesson is one.
type Panel interface {
	Beside(width, height int, body func(width, height int) []draw.Line) []draw.Line
	// Crowded reports whether, in a window of this size, it needs the lines of the run's summary too.
	Crowded(width, height int) bool
	Act(key.Key) bool
	// Hints returns the footer, given the screen's.
	Hints(ofScreen key.Hints) key.Hints
	// Intro stands in for a screen that has nothing to show.
	Intro() string
}

// A Command is a key that the help and the menu offer wherever its needs are met.
type Command struct {
	Key   key.Key
	Help  string
	Needs Needs
	Hint  string // a word for the footer, or "" to leave the command out of it
	Do    func()
}

// A Term explains a figure or a mark.
type Term struct {
	Name, Meaning string
	Needs         Needs
}

// The terms that several screens use.
var (
	SelfTime    = Term{Name: "self time", Meaning: "The time spent in the node alone, without its children. A folded row includes the nodes that it hides, so the rows add up to the total."}
	SelfCost    = Term{Name: "self cost", Meaning: "The planner's estimate for the node alone, in its own units. Shown when nothing was timed."}
	Loops       = Term{Name: "loops", Meaning: "How many times the node was started. 0 means never executed."}
	Rows        = Term{Name: "rows", Meaning: "Rows returned, over all loops."}
	Expected    = Term{Name: "expected", Meaning: "The planner's estimate of the rows in one loop, multiplied by the loops."}
	Estimate    = Term{Name: "estimate", Meaning: "How wrong the row estimate was. Only errors of 10x or more are shown. The node where the error starts is coloured. The nodes above it only repeat that error."}
	TempBlocks  = Term{Name: "temp blocks", Meaning: "Buffers written to and read from temporary files."}
	IOTime      = Term{Name: "I/O time", Meaning: "Time spent waiting for reads and writes, summed over processes. It needs track_io_timing."}
	HeapFetches = Term{Name: "heap fetches", Meaning: "Rows that index-only scans had to check in the table. " +
		"PostgreSQL does not count this for other scans, which read every row from the table. The Pages view counts those as heap visits."}
	HitRead     = Term{Name: "hit, read", Meaning: "Buffers found in PostgreSQL's cache, and those fetched from the system or the disk."}
	Heat        = Term{Name: "· ░▒▓█ ▲", Meaning: "· means not run. ░ to █ go from little work to much work. ▲ means hot."}
	BeforeAfter = Term{Name: "before, after", Meaning: "The node's own work in each plan. Nodes are matched by what they do, not by their position in the plan."}
	Lost        = Term{Name: "lost", Meaning: "Rows that the client needed but never got, because the cursor moved past them."}
	TotalMean   = Term{Name: "total, mean", Meaning: "The total execution time of all calls or plans, and the average time of one."}
)
