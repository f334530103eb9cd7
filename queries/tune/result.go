package tune

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/report"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/trial"
)

// A Result holds the fixes that were tried on a query, with the query before and after the best of them.
type Result struct {
	// Before and After are nil if the best fix could not be tried, and are estimates unless it was measured.
	Before, After *engine.Run

	query      queries.Query
	diagnosed  *engine.Run // the query on the source; nil until the search has ended
	candidates []candidate // the best first
	hasFix     bool        // the first is worth doing
	healthy    bool        // the query has no finding
	stopped    bool
	leading    value  // which of the user's values the plans are for, if there are several
	cutShort   string // why the search did not look for further fixes, if it ran out of time
	lacksTwin  bool   // statistics and indexes could not be tried
	onScratch  bool
	likeness   *trial.Likeness
	inserts    trial.InsertCost // of the first

	notices, warnings []string
}

// best returns the first of the fixes, which is empty if there are none.
func (r *Result) best() *candidate {
	if len(r.candidates) == 0 {
		return &candidate{}
	}
	return &r.candidates[0]
}

// BestFix returns the fix that is worth doing, or nil.
func (r *Result) BestFix() *advice.Fix {
	if !r.hasFix {
		return nil
	}
	return r.best().fix
}

// foundNothing reports whether there is no fix, and nothing was tried that the user or a finding asked for.
func (r *Result) foundNothing() bool {
	c := r.best()
	return !r.hasFix && c.state != waiting && c.isUnasked()
}

// Document gives the verdict, the fix with its price, the ranking, the diff, and the script.
func (r *Result) Document() doc.Document {
	summary, details := r.Sections()
	return slices.Concat(summary, r.rankingIfAny(), details)
}

// rankingIfAny returns the Ranking, or as much of it as says more than the verdict does.
func (r *Result) rankingIfAny() doc.Document {
	if len(r.candidates) <= 1 && !r.foundNothing() {
		return nil
	}
	ranking := r.Ranking()
	if len(ranking.Table.Rows) == 0 {
		return doc.Document{{Lines: ranking.Lines}}
	}
	return doc.Document{ranking}
}

// Sections returns what the Document has before its Ranking, and after it.
func (r *Result) Sections() (summary, details doc.Document) {
	lines, warnings := slices.Concat(r.verdict(), r.notices), slices.Concat(r.cautions(), r.warnings)
	if len(r.candidates) == 0 || r.foundNothing() {
		if r.lacksTwin {
			lines = append(lines, "With --twin, hotleaf also measures new statistics and indexes, on a copy of the tables.")
		}
		lines = append(lines, "To try an index of your own, give --index, or press I in the explorer.")
		return doc.Document{{Lines: lines, Warnings: warnings}}, nil
	}
	summary = doc.Document{{Heading: "Verdict", Lines: lines, Warnings: warnings}, r.fixBlock()}
	c := r.best()
	if r.After != nil {
		details = engine.Diff(r.Before, r.After).Document()
		details[0].Heading, details[0].Lines = "Diff", details[0].Lines[:3]                      // the verdict has the hot partitions
		details = slices.DeleteFunc(details, func(b doc.Block) bool { return b.Changes != nil }) // and the fix has these
	}
	if r.hasFix && c.fix.Query != "" {
		details = append(details, doc.Block{Heading: "The rewritten query", Code: c.fix.Query})
	}
	if r.hasFix && c.fix.Script != "" {
		details = append(details, doc.Block{Heading: "On a live database, with the least locking", Code: c.fix.Script})
	}
	for i, other := range r.candidates[1:] {
		if other.isWorthOffering() {
			heading := fmt.Sprintf("Fix %d, not measured", i+2)
			details = append(details, doc.Block{Heading: heading, Changes: r.changes(&other), Code: cmp.Or(other.script(), other.fix.SQL())})
		}
	}
	return summary, details
}

func (r *Result) fixBlock() doc.Block {
	c := r.best()
	block := doc.Block{Heading: "Fix: " + c.name(), Lines: r.costLines(), Changes: r.changes(c), Code: c.fix.SQL()}
	if !r.hasFix {
		block.Heading = "Tried: " + c.name()
	} else if c.isPlannerSetting {
		block.Code = c.script()
	}
	return block
}

func (r *Result) changes(c *candidate) []string {
	if c.fix.Query == "" {
		return nil
	}
	return report.Changes(r.query.Source, c.fix.Query)
}

// name says where a candidate comes from.
func (c *candidate) name() string {
	switch {
	case c.title != "":
		return c.title
	case c.isPlannerSetting:
		return "a plan that the planner rejected"
	case c.own:
		return "your " + c.kind()
	default:
		return units.Clip(c.label(), longestLabel)
	}
}

func (c *candidate) tookMS() plan.Figure {
	return plan.Figure{Value: c.build.Took.Seconds() * 1000, Known: c.build.Took > 0}
}

func (r *Result) costLines() (lines []string) {
	c := r.best()
	took, place := c.tookMS(), " on the copy."
	if r.onScratch {
		place = " on a scratch copy."
	}
	switch {
	case took.Known && len(c.build.Indexes) > 0:
		lines = append(lines, "Size "+units.Bytes(c.bytes())+", built in "+units.MS(took.Value)+place)
	case took.Known:
		lines = append(lines, "It took "+units.MS(took.Value)+place)
	case c.bytes() > 0 && r.After != nil:
		lines = append(lines, "Size about "+units.Bytes(c.bytes())+", by HypoPG's estimate.")
	}
	if cost := r.inserts; cost.Rows > 0 {
		row := "Each inserted row"
		if slices.ContainsFunc(c.build.Indexes, func(index trial.NewIndex) bool { return index.Table != c.build.Indexes[0].Table }) {
			row = "Inserts were measured only for " + cost.Table + ". Each row"
		}
		lines = append(lines, fmt.Sprintf("%s: %.1f → %.1f µs and %s → %s bytes of WAL (batches of %s).",
			row, cost.MSWithout*1000, cost.MSWith*1000, units.Count(cost.WALWithout), units.Count(cost.WALWith), units.Count(cost.Rows)))
		if cost.MSWith <= cost.MSWithout {
			lines = append(lines, "An index never makes an insert faster. Here the time that it adds is too small to measure.")
		}
	}
	return lines
}

// Table returns every step of the diff.
func (r *Result) Table() *doc.Table {
	if r.After != nil {
		return engine.Diff(r.Before, r.After).Table()
	}
	table := &doc.Table{Columns: doc.Columns("verdict", "sql")}
	table.Add(doc.Text(r.verdict()[0]), doc.Text(r.best().fix.SQL()))
	return table
}

// Runs returns the query before and after the fix in a row of the Ranking, counted from 0, or else the reason that it cannot be taken up.
func (r *Result) Runs(row int) (before, after *engine.Run, obstacle string) {
	c := &r.candidates[row]
	switch {
	case c.after == nil:
		return nil, nil, "This fix has no plan: " + c.result().Text + "."
	case c.isRefuted():
		return nil, nil, "This rewrite returns different rows, so it is not used: " + c.rows.Why() + "."
	default:
		return c.before, c.after, ""
	}
}
