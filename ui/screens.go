package ui

import (
	"slices"

	"example.com/hotleaf/ui/internal/change"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
	"example.com/hotleaf/ui/internal/screen/check"
	"example.com/hotleaf/ui/internal/screen/clip"
	"example.com/hotleaf/ui/internal/screen/compare"
	"example.com/hotleaf/ui/internal/screen/diff"
	"example.com/hotleaf/ui/internal/screen/findings"
	"example.com/hotleaf/ui/internal/screen/flame"
	"example.com/hotleaf/ui/internal/screen/generic"
	"example.com/hotleaf/ui/internal/screen/indexes"
	"example.com/hotleaf/ui/internal/screen/lessons"
	"example.com/hotleaf/ui/internal/screen/live"
	"example.com/hotleaf/ui/internal/screen/nodes"
	"example.com/hotleaf/ui/internal/screen/pages"
	"example.com/hotleaf/ui/internal/screen/partitions"
	"example.com/hotleaf/ui/internal/screen/paste"
	"example.com/hotleaf/ui/internal/screen/raw"
	"example.com/hotleaf/ui/internal/screen/replay"
	"example.com/hotleaf/ui/internal/screen/runs"
	"example.com/hotleaf/ui/internal/screen/sql"
	"example.com/hotleaf/ui/internal/screen/sweep"
	"example.com/hotleaf/ui/internal/screen/top"
	"example.com/hotleaf/ui/internal/screen/tree"
	"example.com/hotleaf/ui/internal/screen/try"
	"example.com/hotleaf/ui/internal/screen/verify"
	"example.com/hotleaf/ui/internal/screen/welcome"
	"example.com/hotleaf/ui/internal/screen/whynot"
)

// screens lists all that the explorer is made of, in the order of the tabs, their views and the menu.
// Six tabs fit 80 columns, so a new screen becomes a view of one of these.
func screens(o Options) []screen.Maker {
	return slices.Concat(
		[]screen.Maker{change.New, with(lessons.New, o.Paging)},
		under(screen.Tab{Title: "Plan", About: "What each node does and costs"},
			tree.New, nodes.New, flame.New, raw.New, pages.New),
		under(screen.Tab{Title: "Partitions", About: "The work of each partition, as a table and a heat map", Needs: screen.Partitions},
			partitions.New),
		under(screen.Tab{Title: "Findings", About: "What is wrong, and the search for a fix"},
			findings.New, try.New, whynot.New),
		under(screen.Tab{Title: "Compare", About: "Compare queries, runs and plans"},
			with(compare.New, compare.Options{Sides: o.CompareSides, Cursors: o.Cursors, Runs: o.CompareRuns}),
			diff.New, runs.New, generic.New,
			with(sweep.New, o.Slices), with(replay.New, o.Paging), with(verify.New, o.VerifyQueries)),
		under(screen.Tab{Title: "Server", About: "The server's statements, sessions, indexes and workloads", Needs: screen.Database},
			with(top.New, o.Top),
			live.New,
			with(indexes.New, o.IndexQueries),
			with(check.New, o.Sources),
			welcome.New),
		under(screen.Tab{Title: "SQL", About: "The query, its parameters and its settings"},
			sql.New, runs.NewQueries, paste.New),
		[]screen.Maker{clip.New},
	)
}

// under makes screens the views of a tab.
func under(tab screen.Tab, views ...screen.Maker) (placed []screen.Maker) {
	for _, newScreen := range views {
		placed = append(placed, func(host screen.Host) screen.Spec {
			spec := newScreen(host)
			spec.Tab = tab
			return spec
		})
	}
	return placed
}

// with gives a screen one of the options.
func with[T any](newScreen func(screen.Host, T) screen.Spec, option T) screen.Maker {
	return func(host screen.Host) screen.Spec { return newScreen(host, option) }
}

// firstMessage says what the explorer does first, if anything.
func firstMessage(o Options) screen.Msg {
	switch {
	case o.Learn && o.Lesson == nil:
		return screen.Press{Key: key.Lessons}
	case o.Learn:
		return lessons.Start{Lesson: o.Lesson, Step: o.LessonStep}
	case o.Screen == "Diff":
		return screen.ShowDiff{Before: o.Runs[0], After: o.Runs[1]}
	case o.Screen == "Sweep":
		return sweep.Start{Sides: o.SweepSides}
	case o.Screen == "Try":
		return try.Start{Search: o.Search}
	case o.Screen != "":
		return screen.Open{Title: o.Screen}
	case o.log().Len() > 1:
		return screen.Open{Title: screen.QueriesTitle}
	case o.log().Len() == 1:
		return screen.ShowPlan{Run: o.log().Run(0)}
	case len(o.Queries) > 0:
		return screen.Offer{Queries: o.Queries}
	default:
		return nil
	}
}
