package ui

import (
	"slices"

	"example.com/hotleaf/ui/internal/draw"
)

// A term is one figure or mark that the explorer shows.
type term struct {
	name, meaning string
	on            []screenID // none means wherever a run is shown
}

var (
	onTree    = []screenID{planScreenID, twinScreenID}
	onLeaves  = []screenID{partitionsScreenID}
	onScans   = []screenID{planScreenID, partitionsScreenID, compareScreenID}
	onMaps    = []screenID{partitionsScreenID, sweepScreenID}
	onCompare = []screenID{compareScreenID}
	onPaging  = []screenID{verifyScreenID, replayScreenID}
	onVerify  = []screenID{verifyScreenID}
	onReplay  = []screenID{replayScreenID}
	onIndexes = []screenID{indexesScreenID}
	onLists   = []screenID{topScreenID, queriesScreenID}
	onChanges = []screenID{diffScreenID, tryScreenID}
)

var glossary = []term{
	{"self time", "The node's own part of the wall clock, without its children. A folded row includes all that it hides, so the rows add up to the whole.", onTree},
	{"loops", "How many times it was started. 0 means never executed.", []screenID{planScreenID, partitionsScreenID, diffScreenID}},
	{"rows", "Rows returned, over all loops.", []screenID{planScreenID, partitionsScreenID, topScreenID}},
	{"heap fetches", "Rows that an index-only scan had to check in the table. Other scans visit the table too, but do not count it.", onScans},
	{"self cost", "The planner's estimate for the node alone, in its own units. Shown when nothing was timed.", onTree},
	{"heap blocks", "Pages of the table that a bitmap scan visited.", onLeaves},
	{"hit, read", "Buffers found in PostgreSQL's cache, and those fetched from the system or the disk.", []screenID{partitionsScreenID, topScreenID}},
	{"share", "Its part of the whole: of buffers for a leaf, of time for a statement, and of whichever is more for a finding.", []screenID{partitionsScreenID, findingsScreenID, topScreenID}},
	{"· ░▒▓█ ▲", "Not run; more and more work; hot.", onMaps},
	{"curve", "The whole query's buffers or time at each position, on one scale for both sides.", []screenID{sweepScreenID}},
	{"width", "A box's time or buffers with all that it pulls from below. A CTE hangs below the scan that ran it.", []screenID{flameScreenID}},
	{"before, after", "The step's own work in each plan. Steps are paired by what they do, not by their place.", onChanges},
	{"insert cost", "Time and WAL for each inserted row, measured with and without the index and rolled back.", []screenID{tryScreenID}},
	{"median", "The middle execution time of the n measured runs.", onCompare},
	{"95% interval", "Where the true median likely lies. It takes six runs.", onCompare},
	{"faster, slower", "Against the first side, only if p < 0.01 and the change is over 5%.", onCompare},
	{"rows read", "Rows that the scans returned or filtered out.", onCompare},
	{"meta, blobs", "Time spent finding the rows, and then fetching their payloads.", onCompare},
	{"lost", "Wanted rows that the cursor passed without their being sent.", onPaging},
	{"deferred", "Wanted rows that are not on this page but are still ahead of the cursor. Not wrong.", onVerify},
	{"already seen", "Rows at or before their own topic's cursor.", onVerify},
	{"duplicates", "Rows that are on the page more than once.", onVerify},
	{"short page", "Fewer rows than the limit, while wanted rows remain.", onVerify},
	{"redundant", "Rows sent although the client had them.", onReplay},
	{"overlap", "Rows past a worker's slice, which it discards. Not the variant's fault.", onReplay},
	{"selectivity", "How few rows a search returns: high is a handful, and low is much of the table.", onIndexes},
	{"scans", "Searches of the index, by the server's counters since they were last reset.", onIndexes},
	{"total, mean", "Execution time over all calls or plans, and for one.", onLists},
	{"buffers", "Touches of 8 kB pages, hit plus read, over all loops. They repeat from run to run, which times do not.", nil},
	{"all cached", "No buffer had to be read from outside PostgreSQL's cache.", nil},
	{"planning", "Time spent choosing the plan, before it ran. It is not in the execution time.", nil},
	{"hot", "A leaf with 4x its siblings' median work, 5% of the plan's, and 100 buffers.", nil},
	{"~  ≤  –", "Rounded or apportioned; at most this, as it was rounded to zero; not measured.", nil},
}

// newGlossary explains the figures of one screen, its own first.
func newGlossary(on screenID) *page {
	return &page{title: "What the figures mean", text: func(width int) []draw.Line {
		const nameWidth = 16
		var lines []draw.Line
		for _, t := range glossary {
			if t.on != nil && !slices.Contains(t.on, on) {
				continue
			}
			name := draw.Text(draw.Accent, t.name)
			for _, line := range draw.Wrap(draw.Plain, t.meaning, width-nameWidth) {
				lines, name = append(lines, name.Fit(nameWidth).Join(line)), nil
			}
		}
		return append(lines, nil, draw.Text(draw.Dim, "On the plan, d shows every field of a node with its meaning."))
	}}
}
