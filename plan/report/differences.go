package report

import (
	"slices"
	"time"

	"example.com/hotleaf/plan/cause"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// Sides returns a line for each of the two runs, with its date if that is known.
func (d Diff) Sides() []string {
	dated := func(at time.Time, name string) string {
		if at.IsZero() {
			return name
		}
		return at.Local().Format(time.DateTime) + " · " + name
	}
	return []string{"Before: " + dated(d.BeforeAt, d.BeforeName), "After:  " + dated(d.AfterAt, d.AfterName)}
}

// Causes names the likely causes in the database. Values and settings are left to the table, which shows them better.
func (d Diff) Causes() []string {
	const most = 5
	return slices.DeleteFunc(slices.Clone(d.Changes), func(c cause.Change) bool { return c.Kind == cause.Value || c.Kind == cause.Setting }).Sentences(most)
}

// differences returns the parameters and the settings that differ.
func (d Diff) differences() cause.Changes {
	return slices.DeleteFunc(slices.Clone(d.Changes), func(c cause.Change) bool { return c.Constant || c.Kind != cause.Value && c.Kind != cause.Setting })
}

// sqlChanges shows how the SQL changed, if it did.
func (d Diff) sqlChanges() doc.Document {
	const long = 20
	if d.BeforeSQL == "" || d.AfterSQL == "" {
		return nil
	}
	changes := Changes(d.BeforeSQL, d.AfterSQL)
	if len(changes) == 0 {
		return nil
	}
	return doc.Document{{Heading: "How the SQL changed", Changes: changes, Folded: len(changes) > long}}
}

// differenceTable returns nil if nothing differed.
func (d Diff) differenceTable() *doc.Table {
	const longest, context, mostRows = 60, 12, 30
	if len(d.Changes) == 0 {
		return nil
	}
	table := &doc.Table{Columns: doc.Columns("what differed", "was", "is")}
	for _, value := range d.Changes[:min(len(d.Changes), mostRows)] {
		// Two long values are shown from where they part.
		was, is := []rune(value.Before), []rune(value.After)
		shared := 0
		for shared < min(len(was), len(is)) && was[shared] == is[shared] {
			shared++
		}
		if shared > longest/2 {
			value.Before, value.After = "…"+string(was[shared-context:]), "…"+string(is[shared-context:])
		}
		table.Add(doc.Text(value.Name), doc.Text(units.Clip(value.Before, longest)), doc.Text(units.Clip(value.After, longest)))
	}
	return table
}
