package tune

import (
	"slices"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/queries/engine"
)

// FullDocument is the Document with the query, its findings and its plan before and after the fix, for a reader who has none of them.
func (r *Result) FullDocument() doc.Document { return Report(nil, []*Result{r}) }

// Report is FullDocument for one or more searches on the same query, the newest first. The first that measured a fix leads,
// and the others give their verdicts. The shown run, which may be nil, takes the place of a plan that the search only estimated.
func Report(shown *engine.Run, searches []*Result) doc.Document {
	lead := slices.IndexFunc(searches, (*Result).measuredAFix)
	if lead < 0 {
		lead = max(0, slices.IndexFunc(searches, (*Result).measuredAny))
	}
	r := searches[lead]
	run := r.diagnosed
	switch {
	case r.measuredAny():
		run = r.Before
	case shown != nil && !run.Plan.Analyzed:
		run = shown
	}
	head := doc.Block{Heading: run.Heading(), Lines: []string{report.Totals(run.Plan), report.Verdict(run.Analysis)}}
	summary, details := r.Sections()
	summary = append(summary, r.rankingIfAny()...)
	plans := doc.Document{report.Tree("The plan", run.Analysis)}
	if r.After != nil {
		plans = doc.Document{report.TreeWithTotals("The plan before", run.Analysis), report.TreeWithTotals("The plan after", r.After.Analysis)}
	}
	diagnosis := *run.Analysis
	diagnosis.Findings = slices.Clone(run.Findings)
	for i := range diagnosis.Findings {
		f := &diagnosis.Findings[i]
		// A search has the last word on a fix that it took up, so the finding must not call that unmeasured.
		if slices.ContainsFunc(searches, func(s *Result) bool { return s.tookUp(f) }) {
			f.Fix, f.Alternatives = nil, nil
		}
	}
	for _, other := range searches {
		// A search that measured nothing adds nothing to one that did.
		if other != r && other.measuredAny() {
			verdict, _ := other.Sections()
			verdict[0].Heading = "Verdict of another search"
			details = append(details, verdict...)
		}
	}
	return slices.Concat(doc.Document{head}, summary, engine.Asked(run), report.Findings(&diagnosis), plans, details)
}

func (r *Result) measuredAny() bool { return r.After != nil && r.After.Plan.Analyzed }

func (r *Result) measuredAFix() bool { return r.hasFix && r.measuredAny() }

// tookUp reports whether the search has a candidate from the finding, or one with the same fix.
func (r *Result) tookUp(f *advice.Finding) bool {
	return slices.ContainsFunc(r.candidates, func(c candidate) bool {
		sameFix := f.Fix != nil && c.fix.SQL() == f.Fix.SQL() && c.fix.Query == f.Fix.Query
		return c.title == f.Title || sameFix
	})
}
