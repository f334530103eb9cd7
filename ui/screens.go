package ui

import (
	"cmp"

	"example.com/hotleaf/queries/engine"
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

// screens lists all that the explorer is made of, in the order of the tabs and the menu.
func screens(o Options) []screen.Maker {
	return []screen.Maker{
		change.New,
		with(lessons.New, o.Paging),
		tree.New,
		partitions.New,
		findings.New,
		compare.New,
		indexes.New,
		sql.New,
		flame.New,
		diff.New,
		nodes.New,
		raw.New,
		try.New,
		whynot.New,
		pages.New,
		with(sweep.New, o.Slices),
		with(replay.New, o.Paging),
		generic.New,
		with(top.New, o.Top),
		live.New,
		with(check.New, o.Sources),
		verify.New,
		runs.New,
		runs.NewQueries,
		welcome.New,
		with(paste.New, runs.QueriesTitle),
		clip.New,
	}
}

// with gives a screen one of the options.
func with[T any](newScreen func(screen.Host, T) screen.Spec, option T) screen.Maker {
	return func(host screen.Host) screen.Spec { return newScreen(host, option) }
}

// firstMessage says what the explorer does first, if anything.
func firstMessage(o Options) screen.Msg {
	titles := map[Start]string{StartHistory: runs.Title, StartSurvey: welcome.Title, StartTop: top.Title, StartReplay: replay.Title, StartPaste: paste.Title}
	title := cmp.Or(o.Screen, titles[o.Start])
	switch {
	case title != "":
		return screen.Open{Title: title}
	case o.Start == StartLesson && o.Lesson == nil:
		return screen.Press{Key: key.Lessons}
	case o.Start == StartDiff:
		return screen.ShowDiff{Before: o.Runs[0], After: o.Runs[1]}
	case o.Start == StartCompare:
		return compare.Start{Sides: o.Sides, Cursors: o.Cursors, Runs: o.CompareRuns}
	case o.Start == StartVerify:
		return verify.Start{Queries: engine.Queries(o.Sides)}
	case o.Start == StartLesson:
		return lessons.Start{Lesson: o.Lesson}
	case o.Start == StartSweep:
		return sweep.Start{Sides: o.Sides}
	case o.Start == StartTry:
		return try.Start{Search: o.Search}
	case o.Start == StartIndexes:
		return indexes.Start{Queries: o.Queries}
	case o.log().Len() > 1:
		return screen.Open{Title: runs.QueriesTitle}
	case o.log().Len() == 1:
		return screen.ShowPlan{Run: o.log().Run(0)}
	case len(o.Queries) > 0:
		return screen.Offer{Queries: o.Queries}
	default:
		return nil
	}
}
