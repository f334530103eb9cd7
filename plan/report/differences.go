package report

import (
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/units"
)

// A Difference is a parameter or a setting with its value in each of two runs.
type Difference struct{ Name, Before, After string }

type asked struct {
	before, after string // the SQL
	differences   []Difference
}

// Asked returns the diff with what went into each run: its SQL, which may be unknown, and the values that differed.
func (d Diff) Asked(sqlBefore, sqlAfter string, differences []Difference) Diff {
	d.asked = &asked{sqlBefore, sqlAfter, differences}
	return d
}

func (d Diff) differences() []Difference {
	if d.asked == nil {
		return nil
	}
	return d.asked.differences
}

// askedBlocks shows how the SQL changed, if it did.
func (d Diff) askedBlocks() doc.Document {
	const long = 20
	if d.asked == nil || d.asked.before == "" || d.asked.after == "" {
		return nil
	}
	changes := Changes(d.asked.before, d.asked.after)
	if len(changes) == 0 {
		return nil
	}
	return doc.Document{{Heading: "How the SQL changed", Changes: changes, Folded: len(changes) > long}}
}

// differenceTable returns nil if nothing differed.
func (d Diff) differenceTable() *doc.Table {
	all := d.differences()
	const longest, context = 60, 12
	if len(all) == 0 {
		return nil
	}
	table := &doc.Table{Columns: doc.Columns("what differed", "was", "is")}
	for _, value := range all {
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
