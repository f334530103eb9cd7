package try

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/tune"
	"example.com/hotleaf/ui/internal/draw"
	"example.com/hotleaf/ui/internal/key"
	"example.com/hotleaf/ui/internal/screen"
)

func resultOf(host screen.Host, t *tune.Result) screen.Result {
	yourIndex := ownIndex.For("your index")
	if t.After == nil {
		return screen.Result{Body: screen.NewSheet(host, t.Document(), yourIndex)}
	}
	summary, details := t.Sections()
	ranking := t.Ranking()
	fixes := len(ranking.Table.Rows)
	ways := &doc.Table{Columns: doc.Columns("open", "what it shows")}
	ways.Add(doc.Text("before"), doc.Text(report.Totals(t.Before.Plan)))
	ways.Add(doc.Text("diff"), doc.Text("The plans before and after the first fix, node by node"))
	sheet := screen.NewSheet(host, slices.Concat(summary, doc.Document{ranking, {Table: ways}}, details), key.Enter.For("continue with this fix"), yourIndex)
	sheet.Open = func(block, row int) {
		switch {
		case block == len(summary):
			adopt(host, t, row)
		case block == len(summary)+1 && row == 0:
			host.Session().Compare(t.After, t.Before)
			host.Send(screen.ShowPlan{})
		default:
			host.Send(screen.ShowDiff{Before: t.Before, After: t.After})
		}
	}
	result := screen.Result{Body: sheet, Tip: "Press F to write this to a file, with the query and both plans."}
	if !t.After.Origin.Private {
		result.Origin = t.After.Origin // a twin's has its age
	}
	for row := range fixes {
		if _, after, _ := t.Runs(row); after != nil {
			result.Covers = append(result.Covers, *after.Request)
		}
	}
	return result
}

// adopt shows a fix's plan. Its rewrite and its settings become those that the next change starts from.
func adopt(host screen.Host, t *tune.Result, row int) {
	before, after, obstacle := t.Runs(row)
	if obstacle != "" {
		host.Say(obstacle)
		return
	}
	host.Session().Compare(before, after)
	host.Send(screen.ShowPlan{})
	if after.SQL != before.SQL {
		host.Say("The rewrite is now the query. Press e to edit it; your file is unchanged.")
	}
}

// rankingSoFar draws the result and the name of the best few fixes.
func rankingSoFar(ranking *doc.Table, width int) (lines []draw.Line) {
	const most, number, result, name, resultWidth = 10, 0, 1, 2, 28
	for _, row := range ranking.Rows[:min(len(ranking.Rows), most)] {
		tone := map[doc.Mood]draw.Tone{doc.Neutral: draw.Dim, doc.Good: draw.Good, doc.Bad: draw.Hot}[row[result].Mood]
		line := draw.Text(tone, units.Clip(fmt.Sprintf("%2s %s", row[number].Text, row[result].Text), resultWidth-1))
		lines = append(lines, line.Join(draw.Space(resultWidth-line.Width())).Add(draw.Plain, units.Clip(row[name].Text, max(1, width-resultWidth))))
	}
	return append(lines, nil, draw.Text(draw.Dim, "Esc stops the search, and keeps the results so far."))
}
