package tune

import (
	"context"
	"math"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/engine"
)

// WhyNot says, for each index of a scan's table, what a plan with it would cost or why it cannot serve.
type WhyNot struct {
	Answers []IndexAnswer

	scan string
	cost float64 // of the plan that the planner chose
}

// An IndexAnswer is the part of a WhyNot that is about one index.
type IndexAnswer struct {
	// Settings lead the planner to the index. They are nil if it is in use, or if none do.
	Settings map[string]string

	use  advice.IndexUse
	cost float64
}

// turnedOff lists the plan types to turn off together, so that the planner may take another index. The fewest come first.
var turnedOff = [][]string{
	{"seqscan"}, {"indexscan"}, {"bitmapscan"}, {"sort"},
	{"seqscan", "indexscan"}, {"seqscan", "bitmapscan"}, {"seqscan", "bitmapscan", "sort"}, {"seqscan", "hashjoin", "mergejoin"},
}

// AskWhyNot asks the planner about the indexes that a run's scan did not use. The query is not run.
func AskWhyNot(ctx context.Context, e *engine.Engine, run *engine.Run, scan *plan.Node, progress engine.Reporter) (*WhyNot, error) {
	w := &WhyNot{scan: report.NodeName(run.Analysis, scan), cost: trueCost(run.Plan)}
	for _, use := range run.IndexUses(scan) {
		w.Answers = append(w.Answers, IndexAnswer{use: use})
	}
	class := func(a IndexAnswer) int { return slices.Index([]bool{a.use.Used, a.use.Serves, true}, true) }
	slices.SortStableFunc(w.Answers, func(a, b IndexAnswer) int { return class(a) - class(b) })
	if run.Request == nil || !slices.ContainsFunc(w.Answers, IndexAnswer.isUsableButUnused) {
		return w, nil
	}
	return engine.OnSite(ctx, e, *run.Request, progress, func(site *engine.Site) (*WhyNot, error) {
		for _, planTypes := range turnedOff {
			settings := map[string]string{}
			for _, name := range planTypes {
				settings["enable_"+name] = "off"
			}
			plans, err := planUnder(ctx, site, *run.Request, settings)
			if err != nil {
				return nil, err
			}
			w.consider(plans[0], scan, settings)
		}
		return w, nil
	})
}

func (a IndexAnswer) isUsableButUnused() bool { return a.use.Serves && !a.use.Used }

// trueCost takes off what older servers add for a node that is turned off but cannot be avoided.
func trueCost(p *plan.Plan) float64 { return math.Mod(p.Root.Estimate.TotalCost, disabledCost) }

// consider keeps a plan for each index that it reads in place of the scan, unless a cheaper one does too.
func (w *WhyNot) consider(p *plan.Plan, scan *plan.Node, settings map[string]string) {
	if hasDisabledCost(p) {
		settings["jit"] = "off"
	}
	for i := range w.Answers {
		a := &w.Answers[i]
		reads := slices.ContainsFunc(p.Nodes, func(n *plan.Node) bool {
			return catalog.NameOf(n) == catalog.NameOf(scan) && n.Alias == scan.Alias && slices.Contains(n.Indexes(), a.use.Index.Name)
		})
		cheapestYet := a.Settings == nil || trueCost(p) < a.cost
		if reads && a.isUsableButUnused() && cheapestYet {
			a.Settings, a.cost = settings, trueCost(p)
		}
	}
}

// Document gives a row for each index, and then its reason.
func (w *WhyNot) Document() doc.Document {
	head := doc.Block{Heading: "Why not another index for " + w.scan}
	if len(w.Answers) == 0 {
		head.Lines = []string{"The table has no index, or hotleaf could not read the table's indexes or the scan's conditions."}
		return doc.Document{head}
	}
	head.Table = &doc.Table{Columns: doc.Columns("index", "answer", "?on")}
	document := doc.Document{head}
	for _, a := range w.Answers {
		answer, more := w.answer(a)
		head.Table.Add(doc.Text(a.use.Index.Name), answer, doc.Text(a.use.Index.Definition()))
		document = append(document, doc.Block{Heading: a.use.Index.Name, Lines: []string{a.use.Reason + more}})
	}
	return document
}

func (w *WhyNot) answer(a IndexAnswer) (cell doc.Cell, more string) {
	switch {
	case a.use.Used:
		return doc.Cell{Text: "in use, at cost " + units.Count(w.cost), Mood: doc.Good}, ""
	case !a.use.Serves:
		return doc.Text("cannot serve"), ""
	case a.Settings == nil:
		return doc.Text("usable, but never chosen"), " The planner prefers another index, even when hotleaf turns off scan types to force this one."
	}
	times := units.Ratio(a.cost / max(0.01, w.cost))
	return doc.Text("costs " + units.Count(a.cost) + ", " + times + " the chosen plan"),
		" With this index, the plan's estimated cost is " + units.Count(a.cost) + ", compared with " + units.Count(w.cost) + " for the plan that the planner chose."
}
