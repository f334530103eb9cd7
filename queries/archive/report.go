package archive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/explain"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/origin"
)

// Document reports on one run in full. Several are listed by query, above the one that matters most.
func (l *Log) Document() doc.Document {
	if l.count == 1 {
		return document(l.Run(0))
	}
	groups := l.Groups()
	slowest := groups[0].Places[0]
	list := doc.Block{
		Heading: fmt.Sprintf("%s of %s, by total time", units.Plural(l.count, "plan"), units.Plural(len(groups), "query", "queries")),
		Table:   l.GroupTable(groups),
	}
	note := doc.Block{Lines: []string{fmt.Sprintf("Plan %d is shown below. It is the slowest plan of the first query in the list. To see another plan, use --plan NUMBER.", slowest+1)}}
	if slowest != 0 {
		// What could not be read of the file as a whole is told on its first plan.
		for _, warning := range l.Run(0).Plan.Warnings {
			note.Warnings = append(note.Warnings, "Plan 1: "+warning)
		}
	}
	return append(doc.Document{list, note}, document(l.Run(slowest))...)
}

func document(r *engine.Run) doc.Document {
	d := report.Plan(r.Heading(), r.Analysis)
	d[0].Lines = slices.Concat(d[0].Lines[:1], regression(r), d[0].Lines[1:], r.Notices)
	asked := engine.Asked(r)
	if len(asked) > 0 && d[1].Heading == "" {
		asked = append(asked, doc.Block{Heading: "The tree", ForReview: true})
	}
	d = slices.Concat(d[:1], asked, d[1:], asPrinted(r.Plan))
	for _, further := range r.Further {
		d = append(d, document(further)...)
	}
	return d
}

// regression says what has changed, if the run is much worse than the last, and how to see the diff.
func regression(r *engine.Run) []string {
	headline := r.Since.Headline()
	if headline == "" {
		return nil
	}
	this := origin.HistoryPrefix + cmp.Or(r.Origin.HistoryID, "last")
	return []string{headline, "To see both plans: hotleaf diff " + origin.HistoryPrefix + r.Since.Earlier.Origin.HistoryID + " " + this}
}

// asPrinted gives the server's own text, unless that would make the report too long for a comment on a review.
func asPrinted(p *plan.Plan) doc.Document {
	const mostNodes, mostBytes = 300, 30_000
	if len(p.Nodes) > mostNodes {
		return nil
	}
	lines, _ := explain.Lines(p, p.Root)
	text := strings.Join(lines, "\n")
	if len(text) > mostBytes {
		return nil
	}
	return doc.Document{{Heading: "The plan as PostgreSQL prints it", Code: text, Folded: true, ForReview: true}}
}

// JSON writes the plans in their own order, and if there are several, their groups.
func (l *Log) JSON(o doc.Object) {
	if l.count == 1 {
		run := l.Run(0)
		doc.List(o, "plans", append(Runs{run}, run.Further...), func(o doc.Object, run *engine.Run) { run.JSON(o) })
		return
	}
	places := make([]int, l.count)
	for i := range places {
		places[i] = i
	}
	doc.List(o, "plans", places, func(o doc.Object, i int) { l.analyse(l.source(i)).JSON(o) })
	doc.List(o, "queries", l.Groups(), func(o doc.Object, g Group) {
		o.Text("query", g.Query)
		o.Figure("total_ms", g.totalMS)
		o.Int("count", int64(len(g.Places)))
		doc.List(o, "plans", g.Places, func(o doc.Object, i int) { o.Figure("number", plan.Known(float64(i+1))) })
	})
}
