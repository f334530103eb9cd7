package report

import (
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// A Difference is a parameter or a setting with its value in each of two runs.
type Difference struct{ Name, Before, After string }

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
	const longest, context = 60, 12
	if len(d.Differences) == 0 {
		return nil
	}
	table := &doc.Table{Columns: doc.Columns("what differed", "was", "is")}
	for _, value := range d.Differences {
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
