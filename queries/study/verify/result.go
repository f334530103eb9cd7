package verify

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
)

// An Outcome is what became of one variant. The Verdict means nothing if there is an Err.
type Outcome struct {
	Name string
	Err  error
	Page []Row
	Verdict
}

// A Result is several variants checked in one snapshot.
type Result struct {
	Where, Conditions string
	Notices           []string
	Wanted            []Row
	Outcomes          []Outcome
}

// A studyCheck is one of the study's own tests of correctness.
type studyCheck struct {
	name, detail string
	holds        bool
}

// checks runs those of the study's four tests whose variants have a page.
func (r *Result) checks() []studyCheck {
	pages := map[string][]Row{"the reference": r.Wanted}
	for _, o := range r.Outcomes {
		if o.Err == nil {
			pages[o.Name] = o.Page
		}
	}
	var checks []studyCheck
	for _, c := range []struct {
		name, holder, held string
		exactly            bool
	}{
		{"V0c = V0", "V0c", "V0", true}, {"V3b contains V0", "V3b", "V0", false},
		{"V4 captures every row", "V4", "the reference", false}, {"V5 = V3b", "V5", "V3b", true},
	} {
		holder, hasHolder := pages[c.holder]
		held, hasHeld := pages[c.held]
		if !hasHolder || !hasHeld {
			continue
		}
		common := overlap(holder, held)
		detail := fmt.Sprintf("%s has %s of the %s of %s", c.holder, units.Count(common), units.Plural(len(held), "row"), c.held)
		if len(held) > 0 {
			detail += " (" + units.Percent(float64(common)/float64(len(held))) + ")"
		}
		checks = append(checks, studyCheck{c.name, detail, common == len(held) && (!c.exactly || len(holder) == common)})
	}
	return checks
}

func overlap(a, b []Row) int {
	keys := make(map[rowKey]bool, len(a))
	for _, row := range a {
		keys[row.key()] = true
	}
	return len(lists.Filter(b, func(row Row) bool { return keys[row.key()] }))
}

func (o *Outcome) count(n int) plan.Figure {
	return plan.Figure{Value: float64(n), Known: o.Err == nil}
}

// Document shows the counts, the study's checks, and the reasons.
func (r *Result) Document() doc.Document {
	table := &doc.Table{Columns: doc.Columns("variant", ">returned", ">deferred", ">lost", ">already seen", "?>duplicates", "verdict")}
	var reasons doc.Document
	for _, o := range r.Outcomes {
		verdict, why := doc.Cell{Text: "right", Mood: doc.Good}, o.reasons()
		if o.Err != nil {
			verdict, why = doc.Text(db.Status(o.Err)), []string{o.Err.Error()}
		} else if o.Fault() != "" {
			verdict = doc.Cell{Text: o.Fault(), Mood: doc.Bad}
		}
		row := []doc.Cell{doc.Text(o.Name)}
		for _, n := range [...]int{o.returned, len(o.deferred), len(o.Lost), len(o.alreadySeen), len(o.duplicates)} {
			row = append(row, doc.Count(o.count(n)))
		}
		table.Add(append(row, verdict)...)
		// Variants that fail in the same way share one explanation.
		if at := slices.IndexFunc(reasons, func(b doc.Block) bool { return slices.Equal(b.Lines, why) }); at >= 0 {
			reasons[at].Heading += ", " + o.Name
		} else if len(why) > 0 {
			reasons = append(reasons, doc.Block{Heading: o.Name, Lines: why})
		}
	}
	intro := "The reference query returns " + units.Plural(len(r.Wanted), "row") + ": the first ones after each topic's own cursor."
	d := doc.Document{{Heading: r.Conditions + " · " + r.Where, Lines: append([]string{intro}, r.Notices...), Table: table}}
	if checks := r.checks(); len(checks) > 0 {
		table := &doc.Table{Columns: doc.Columns("check", "result", "detail")}
		for _, check := range checks {
			holds := doc.Cell{Text: "holds", Mood: doc.Good}
			if !check.holds {
				holds = doc.Cell{Text: "does not hold", Mood: doc.Bad}
			}
			table.Add(doc.Text(check.name), holds, doc.Text(check.detail))
		}
		d = append(d, doc.Block{Heading: "The study's checks", Table: table})
	}
	return append(d, reasons...)
}

// examples is how many lost rows are shown.
const examples = 5

// JSON writes the rows and the checks.
func (r *Result) JSON(o doc.Object) {
	o.Int("wanted", int64(len(r.Wanted)))
	doc.List(o, "rows", r.Outcomes, func(o doc.Object, outcome Outcome) {
		o.Text("variant", outcome.Name)
		db.StatusJSON(o, outcome.Err)
		o.Figure("returned", outcome.count(outcome.returned))
		o.Figure("deferred", outcome.count(len(outcome.deferred)))
		o.Figure("lost", outcome.count(len(outcome.Lost)))
		o.Flag("short_page", outcome.ShortPage, outcome.Err == nil)
		o.Figure("already_seen", outcome.count(len(outcome.alreadySeen)))
		o.Figure("duplicates", outcome.count(len(outcome.duplicates)))
		doc.List(o, "lost_examples", outcome.Lost[:min(examples, len(outcome.Lost))], RowJSON)
		o.Texts("reasons", outcome.reasons())
	})
	doc.List(o, "checks", r.checks(), func(o doc.Object, check studyCheck) {
		o.Text("name", check.name)
		o.Bool("holds", check.holds)
		o.Text("detail", check.detail)
	})
	o.Texts("notices", r.Notices)
}
