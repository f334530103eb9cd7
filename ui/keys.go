package ui

import "slices"

// An action is what a key asks for. Each screen decides what the common ones mean to it.
type action int

const (
	noAction action = iota
	goUp
	goDown
	goLeft
	goRight
	pageUp
	pageDown
	goTop
	goBottom
	choose
	back
	nextScreen
	previousScreen
	openMenu
	openHelp
	quit

	pickQuery
	pickCursors
	pickIndexes
	pickTopics
	pickOptions
	pickDataset
	pickParams
	editSQL
	editOutside
	rerun

	search
	nextMatch
	previousMatch
	toggleFold
	toggleAllFolds
	toggleDetails
	detailsDown
	detailsUp
	sortNext
	sortPrevious
	toggleMap
	zoomIn
	switchMeasure
	mark
	deleteRun

	openRuns
	openVerify
	saveRun
	openTop
	openTwins
	tryCure
	tryIndex
	openLessons
	explainFigures
	openSweep
	openReplay
	switchSide
	showToken
	pickWorkers
)

// A binding is one row of the table that drives the keys, the help, the menu and the manual.
type binding struct {
	action action
	keys   []string // as bubbletea names them
	shown  string   // the keys as a reader sees them, if not just the first
	help   string
}

// A keyGroup is the bindings under one heading.
type keyGroup struct {
	title    string
	screens  []screenID // where they apply; none means everywhere
	bindings []binding
	inMenu   bool
	inLesson bool
}

var keyGroups = []keyGroup{
	{title: "Change one thing and rerun", inMenu: true, bindings: []binding{
		{pickQuery, []string{"v"}, "", "Choose the variant or query"},
		{pickCursors, []string{"c"}, "", "Choose the cursors"},
		{pickIndexes, []string{"i"}, "", "Choose the index set"},
		{pickTopics, []string{"s"}, "", "Choose the subscription"},
		{pickDataset, []string{"D"}, "", "Choose the dataset"},
		{pickOptions, []string{"o"}, "", "Change limits, warm-ups, timeout or settings"},
		{editSQL, []string{"e"}, "", "Write or edit SQL"},
		{editOutside, []string{"E"}, "", "Edit the SQL in $EDITOR"},
		{pickParams, []string{"p"}, "", "Change the query's parameters"},
		{rerun, []string{"r"}, "", "Run again"},
	}},
	{title: "Go further", inMenu: true, bindings: []binding{
		{openLessons, []string{"L"}, "", "Lessons, or back to the one under way"},
		{explainFigures, []string{"x"}, "", "Explain the figures on this screen"},
		{tryCure, []string{"t"}, "", "Try the cure for the selected finding, or for the first"},
		{tryIndex, []string{"I"}, "", "Try an index of your own"},
		{openSweep, []string{"S"}, "", "Sweep the cursors across the timeline"},
		{openReplay, []string{"R"}, "", "Replay a client to the end: lost and redundant rows"},
		{openTwins, []string{"P"}, "", "The custom and generic plans, side by side"},
		{openTop, []string{"T"}, "", "The costliest statements in pg_stat_statements"},
		{openVerify, []string{"V"}, "", "Verify that the variants return the right rows"},
		{openRuns, []string{"H"}, "", "History, or the plans of a file: open or diff them"},
		{saveRun, []string{"w"}, "", "Save this run to a file that opens with no database"},
	}},
	{title: "Plan", screens: []screenID{planScreenID}, bindings: []binding{
		{goLeft, []string{"left", "h"}, "← h", "Fold, or go to the parent"},
		{goRight, []string{"right", "l"}, "→ l", "Unfold, or go to the first child"},
		{toggleFold, []string{" "}, "space", "Fold or unfold"},
		{toggleAllFolds, []string{"z"}, "", "Unfold everything, or fold back"},
		{choose, []string{"enter"}, "", "Show this leaf in Partitions"},
		{toggleDetails, []string{"d"}, "", "Show or hide every field of the node"},
		{detailsDown, []string{"J"}, "", "Scroll the details down"},
		{detailsUp, []string{"K"}, "", "Scroll the details up"},
	}},
	{title: "Partitions", screens: []screenID{partitionsScreenID}, bindings: []binding{
		{goLeft, []string{"left", "h"}, "← h", "The leaf before, on the heat map"},
		{goRight, []string{"right", "l"}, "→ l", "The leaf after, on the heat map"},
		{sortNext, []string{">", "."}, "", "Sort by the next column"},
		{sortPrevious, []string{"<", ","}, "", "Sort by the column before"},
		{toggleMap, []string{"m"}, "", "Both, the heat map alone, or the table alone"},
		{choose, []string{"enter"}, "", "Show this leaf in the plan"},
	}},
	{title: "Findings", screens: []screenID{findingsScreenID}, bindings: []binding{
		{choose, []string{"enter"}, "", "Show the finding's node in the plan"},
		{detailsDown, []string{"J"}, "", "Scroll its text down"},
		{detailsUp, []string{"K"}, "", "Scroll its text up"},
	}},
	{title: "Flame", screens: []screenID{flameScreenID}, bindings: []binding{
		{switchMeasure, []string{"b"}, "", "By time, or by buffers"},
		{zoomIn, []string{"z", " "}, "z space", "Zoom in on this box, or out again"},
		{choose, []string{"enter"}, "", "Show this node in the plan"},
	}},
	{title: "Compare, and lists of runs", screens: []screenID{compareScreenID, queriesScreenID, runsScreenID}, bindings: []binding{
		{mark, []string{" "}, "space", "Mark a run; on a second one, open their diff"},
		{deleteRun, []string{"X"}, "", "Delete a run from the history"},
	}},
	{title: "Sweep", screens: []screenID{sweepScreenID}, bindings: []binding{
		{goLeft, []string{"left", "h"}, "← h", "Earlier cursors"},
		{goRight, []string{"right", "l"}, "→ l", "Later cursors"},
		{switchSide, []string{" "}, "space", "The other side"},
		{switchMeasure, []string{"b"}, "", "The curve by time, or by buffers"},
		{showToken, []string{"y"}, "", "Show this position as a token to share"},
		{choose, []string{"enter"}, "", "Open this plan"},
	}},
	{title: "Replay", screens: []screenID{replayScreenID}, bindings: []binding{
		{pickWorkers, []string{"W"}, "", "Change the number of workers"},
	}},
	{title: "In a lesson", inLesson: true, screens: []screenID{planScreenID}, bindings: []binding{
		{choose, []string{"enter"}, "", "Run the step with this prediction, or go on"},
		{goLeft, []string{"left"}, "←", "The step before"},
		{back, []string{"esc"}, "", "Leave the path to explore; L comes back"},
	}},
	{title: "Move", bindings: []binding{
		{goUp, []string{"up", "k"}, "↑ k", "Up"},
		{goDown, []string{"down", "j"}, "↓ j", "Down"},
		{goLeft, []string{"left", "h"}, "← h", "Left"},
		{goRight, []string{"right", "l"}, "→ l", "Right"},
		{pageUp, []string{"pgup", "ctrl+b", "ctrl+u"}, "pgup ctrl+b", "A page up"},
		{pageDown, []string{"pgdown", "ctrl+f", "ctrl+d"}, "pgdn ctrl+f", "A page down"},
		{goTop, []string{"g", "home"}, "g home", "To the top"},
		{goBottom, []string{"G", "end"}, "G end", "To the bottom"},
		{choose, []string{"enter"}, "", "Open what is selected"},
		{search, []string{"/"}, "", "Search the plan, the partitions or a table"},
		{nextMatch, []string{"n"}, "", "The next hot leaf, or the next match"},
		{previousMatch, []string{"N"}, "", "The one before"},
	}},
	{title: "Everywhere", bindings: []binding{
		{nextScreen, []string{"tab"}, "", "The next screen; a digit goes straight to one"},
		{previousScreen, []string{"shift+tab"}, "", "The screen before"},
		{openMenu, []string{":", "ctrl+p"}, ": ctrl+p", "The menu of everything hotleaf can do"},
		{back, []string{"esc"}, "", "Stop the running query, clear a message, or go back"},
		{openHelp, []string{"?", "f1"}, "", "This help"},
		{quit, []string{"q", "ctrl+c"}, "q ctrl+c", "Quit"},
	}},
}

func (b binding) keysShown() string {
	if b.shown != "" {
		return b.shown
	}
	return b.keys[0]
}

func (g keyGroup) appliesTo(id screenID) bool {
	return g.screens == nil || slices.Contains(g.screens, id)
}

func actionFor(key string, on screenID) action {
	for _, group := range keyGroups {
		for _, b := range group.bindings {
			if group.appliesTo(on) && slices.Contains(b.keys, key) {
				return b.action
			}
		}
	}
	return noAction
}

func bindingOf(a action) binding {
	for _, group := range keyGroups {
		for _, b := range group.bindings {
			if b.action == a {
				return b
			}
		}
	}
	return binding{keys: []string{""}}
}
