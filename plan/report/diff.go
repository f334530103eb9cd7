package report

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/cause"
	"example.com/hotleaf/plan/diff"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// A Diff is two aligned plans with their names.
type Diff struct {
	*diff.Diff
	BeforeName, AfterName string
	// BeforeSQL and AfterSQL are empty where the query of a run is not known.
	BeforeSQL, AfterSQL string
	// BeforeAt and AfterAt are zero where it is not known when a run was made.
	BeforeAt, AfterAt time.Time
	Changes           cause.Changes
}

const stepsInReport = 12

// Document leads with what matters: the totals, the changes of access method, and where the work went.
func (d Diff) Document() doc.Document {
	head := doc.Block{Lines: append(d.Sides(), Moved(d.Before, d.After)), Table: d.differenceTable()}
	if hot := d.hotLeaves(); hot != "" {
		head.Lines = append(head.Lines, hot)
	}
	head.Lines = append(head.Lines, d.Causes()...)
	access := doc.Block{Heading: "Access methods that changed", Lines: []string{"None."}}
	if len(d.Access) > 0 {
		access = doc.Block{Heading: access.Heading, Table: d.accessTable()}
	}
	moves, listed := d.Moves(), 0
	for listed < min(stepsInReport, len(moves)) && d.differs(&moves[listed]) {
		listed++
	}
	steps := doc.Block{Heading: "Where the " + d.Measure.String() + " went", Lines: []string{"No step changed."}}
	if listed > 0 {
		steps = doc.Block{Heading: steps.Heading, Table: d.moveTable(moves[:listed])}
		d.addRest(steps.Table, moves[listed:])
	}
	return slices.Concat(doc.Document{head, access, steps}, nestedChanges(d.Before.Plan, d.After.Plan), d.sqlChanges())
}

// Table returns every step by itself.
func (d Diff) Table() *doc.Table {
	moves := make([]diff.Move, len(d.Steps))
	for i := range d.Steps {
		s := &d.Steps[i]
		moves[i] = diff.Move{Step: s, Count: 1, Before: s.Before.Work, After: s.After.Work, LoopsBefore: s.Before.Loops(), LoopsAfter: s.After.Loops()}
	}
	return d.moveTable(moves)
}

func (d Diff) differs(m *diff.Move) bool {
	// A step that touches no buffer, such as a sort, still counts if its time moved by a twentieth of the whole.
	const notable = 0.05
	return d.Measure.Of(&m.Before) != d.Measure.Of(&m.After) ||
		math.Abs(m.After.MS-m.Before.MS) > notable*max(d.Before.Plan.Total.MS, d.After.Plan.Total.MS)
}

func (d Diff) hotLeaves() string {
	was, is := hotLabels(d.Before), hotLabels(d.After)
	if len(was)+len(is) == 0 {
		return ""
	}
	return "Hot partitions: " + cmp.Or(units.List(was, 3), "none") + " → " + cmp.Or(units.List(is, 3), "none")
}

// amounts returns the cells for before, after and their difference.
func (d Diff) amounts(before, after *plan.Work) []doc.Cell {
	was, is := d.Measure.Of(before), d.Measure.Of(after)
	change := amountCell(d.Measure, math.Abs(is-was))
	change.Number.Value = is - was
	if is > was {
		change.Text, change.Mood = "+"+change.Text, doc.Bad
	} else if is < was {
		change.Text, change.Mood = "-"+change.Text, doc.Good
	}
	return []doc.Cell{amountCell(d.Measure, was), amountCell(d.Measure, is), change}
}

func (d Diff) accessTable() *doc.Table {
	table := &doc.Table{Columns: doc.Columns("table", "was", "is", "?>before", "?>after", ">"+d.Measure.String())}
	for i := range d.Access {
		change := &d.Access[i]
		was, is := change.Before, change.After
		if len(change.Labels) > 0 {
			// The names of a leaf's indexes begin with its table's, which the first cell gives.
			brief := strings.NewReplacer(" "+change.Table+"_", " …")
			was, is = brief.Replace(was), brief.Replace(is)
		}
		name := change.Table
		if len(change.Labels) > 2 {
			name = units.Count(len(change.Labels)) + " partitions of " + name
		} else if len(change.Labels) > 0 {
			name = units.List(change.Labels, 2) + " of " + name
		}
		was, is = withoutSameScan(was, is)
		table.Add(append([]doc.Cell{doc.Text(name), doc.Text(was), doc.Text(is)}, d.amounts(&change.BeforeWork, &change.AfterWork)...)...)
	}
	return table
}

// withoutSameScan leaves only the indexes where nothing else changed, so that a narrow table does not cut off the difference.
func withoutSameScan(before, after string) (was, is string) {
	scanBefore, indexBefore, _ := strings.Cut(before, " using ")
	scanAfter, indexAfter, _ := strings.Cut(after, " using ")
	if scanBefore != scanAfter || indexBefore == "" || indexAfter == "" {
		return before, after
	}
	return indexBefore, indexAfter
}

func (d Diff) moveTable(moves []diff.Move) *doc.Table {
	table := &doc.Table{Columns: doc.Columns("step", ">before", ">after", ">change", "?>loops before", "?>loops after", "?>time before", "?>time after")}
	for i := range moves {
		m := &moves[i]
		name := d.stepName(m.Step, "")
		if m.Count > 1 {
			name = d.stepName(m.Step, units.Count(m.Count)+" partition scans of "+m.Table)
		}
		row := append([]doc.Cell{doc.Text(name)}, d.amounts(&m.Before, &m.After)...)
		table.Add(append(row, doc.Count(m.LoopsBefore), doc.Count(m.LoopsAfter),
			doc.Duration(plan.Figure{Value: m.Before.MS, Known: d.Before.Plan.Timed && m.Step.Before.Node != nil}),
			doc.Duration(plan.Figure{Value: m.After.MS, Known: d.After.Plan.Timed && m.Step.After.Node != nil}))...)
	}
	return table
}

// addRest sums the steps that are not listed, so that the table adds up to the totals.
func (d Diff) addRest(table *doc.Table, moves []diff.Move) {
	var rest diff.Move
	for i := range moves {
		rest.Count += moves[i].Count
		rest.Before.Add(&moves[i].Before)
		rest.After.Add(&moves[i].After)
	}
	if d.Measure.Of(&rest.Before)+d.Measure.Of(&rest.After) > 0 {
		row := append([]doc.Cell{doc.Text(units.Plural(rest.Count, "other step"))}, d.amounts(&rest.Before, &rest.After)...)
		table.Add(append(row, doc.Text(""), doc.Text(""), doc.Duration(d.Before.Plan.Time(rest.Before.MS)), doc.Duration(d.After.Plan.Time(rest.After.MS)))...)
	}
}

// stepName says what became of a step. The target, if given, replaces the step's own.
func (d Diff) stepName(s *diff.Step, target string) string {
	name, side := s.Node().Title(), d.After
	switch {
	case s.Before.Node == nil:
		name += " (new)"
	case s.After.Node == nil:
		name, side = name+" (gone)", d.Before
	case s.Before.Node.Title() != name:
		name = s.Before.Node.Title() + " → " + name
	}
	target = cmp.Or(target, side.Target(s.Node()))
	if target != "" {
		return target + ": " + name
	}
	return name
}
