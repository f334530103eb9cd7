package propose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/doc"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/workload"
)

// Redact masks the constants in all that is printed from now on.
func (p *Proposal) Redact() {
	p.redacted = true
	for _, o := range p.failed {
		o.Redact()
	}
	for _, q := range p.queries {
		q.Redact()
	}
}

// fix writes candidates out, masked if they must be.
func (p *Proposal) fix(set ...*candidate) *advice.Fix {
	indexes := indexesIn(set)
	for i := range indexes {
		if p.redacted {
			indexes[i] = indexes[i].Masked(sqltext.Redact)
		}
	}
	if len(indexes) == 0 {
		return new(advice.Fix)
	}
	return advice.IndexesFix(indexes...).InPath(p.queries[0].Run.Facts.Server.SearchPath)
}

func (p *Proposal) title(x *candidate) string {
	return x.Table.Name + " " + p.fix(x).Indexes[0].Definition()
}

func (p *Proposal) headline() []string {
	queries := units.Plural(len(p.queries), "query", "queries")
	if len(p.set) == 0 {
		return []string{"No index is proposed for the " + queries + ". To look for other problems, use hotleaf check."}
	}
	var before, after float64
	var finishing []*query
	helped := 0
	for _, q := range p.queries {
		if q.gainsUnder(p.set) {
			helped++
		}
		if q.timedOut() && q.blocksAfter().Known {
			finishing = append(finishing, q)
		}
		if q.blocksBefore().Known && q.blocksAfter().Known && !q.isCountedInItsWrite() {
			before, after = before+q.calls*q.blocksBefore().Value, after+q.calls*q.blocksAfter().Value
		}
	}
	lines := []string{fmt.Sprintf("%s (%s in total) would help %s of %s.", units.Plural(len(p.set), "index", "indexes"), p.size(size(p.set)), units.Count(helped), queries)}
	switch {
	case p.verified && before > 0:
		how := "Built"
		if p.measured() {
			how = "Measured"
		}
		lines = append(lines, fmt.Sprintf("%s on the %s: the workload's buffers go from %s to %s.", how, p.measuredOn, units.Count(before), units.Count(after)))
	case p.verified:
		lines = append(lines, "The set was built on the "+p.measuredOn+". No query ran both with and without the set, so the gains are the planner's estimates.")
	case p.stopped:
		lines = append(lines, "This set is an estimate: it was not built as a whole.")
	case p.hasHypoPG:
		lines = append(lines, "This set is an estimate, with HypoPG: nothing was built. Measure it with --twin or --clone.")
	default:
		lines = append(lines, "This set is an estimate, based only on the plans: nothing was built. Measure it with --twin or --clone.")
	}
	if finishing != nil {
		lines = append(lines, units.List(names(finishing), 3)+" timed out before, and finished with the set. Such queries are left out of the buffer totals.")
	}
	switch {
	case !p.verified || len(p.worse()) > 0:
	case p.notCopied != nil || p.onlyPlannedWithSet() != nil:
		lines = append(lines, "No query that was run again got worse by over 20%.")
	default:
		lines = append(lines, "No query got worse by over 20%.")
	}
	return lines
}

// onlyPlannedWithSet returns the statements, such as writes, whose plans change under a set that was otherwise measured.
func (p *Proposal) onlyPlannedWithSet() []*query {
	return lists.Filter(p.queries, func(q *query) bool { return p.verified && len(q.uses) > 0 && q.Unrun != nil })
}

func (p *Proposal) size(bytes int64) string {
	if !p.verified {
		return "about " + units.Bytes(bytes)
	}
	return units.Bytes(bytes)
}

func (p *Proposal) warnings() (warnings []string) {
	switch {
	case p.outOfTime:
		warnings = append(warnings, "the search did not finish within its time limit of "+p.timeLimit.String()+", and this is the best set that it had found. Raise --time-limit to search longer.")
	case p.stopped:
		warnings = append(warnings, "the search was stopped, and this is the best set that it had found.")
	}
	if p.notCopied != nil {
		warnings = append(warnings, fmt.Sprintf("not all of the workload's tables could be copied: %s. These queries read no table that needs an index, so they were not run again: %s.",
			p.brief(p.copyError), units.List(names(p.notCopied), 5)))
	}
	if unrun := p.onlyPlannedWithSet(); unrun != nil {
		warnings = append(warnings, "these statements would use a new index, but were only planned: "+units.List(names(unrun), 5)+". "+
			"They are not in the buffer totals, and may get slower even if their estimated cost falls. Measure each with hotleaf try --twin --index.")
	}
	for _, q := range p.worse() {
		warnings = append(warnings, q.Name+" gets worse: "+q.change(p.set)+".")
	}
	for _, q := range p.queries {
		concerned := len(q.wants) > 0 || len(q.uses) > 0
		if q.unfaithful != nil && (concerned || q.before.Run == nil) {
			warnings = append(warnings, q.Name+" is not measured. "+p.prose(q.unfaithful[0]))
		}
	}
	for _, o := range p.failed {
		warnings = append(warnings, o.Name+" has no plan, and is left out: "+workload.Brief(o.Err)+".")
	}
	return warnings
}

// prose cuts a sentence where it starts to quote, if constants are to be masked.
func (p *Proposal) prose(text string) string {
	if p.redacted {
		text, _, _ = strings.Cut(text, `"`)
	}
	return text
}

// brief returns the first sentence of an error, masked if it must be.
func (p *Proposal) brief(err error) string {
	if p.redacted {
		err = queries.Redact(err)
	}
	return workload.Brief(err)
}

func (q *query) blocksBefore() plan.Figure { return cmp.Or(q.before, q.Outcome).Blocks() }

func (q *query) blocksAfter() plan.Figure {
	if q.after == nil {
		return plan.Figure{}
	}
	return q.after.Blocks()
}

// Table lists the set.
func (p *Proposal) Table() *doc.Table {
	table := &doc.Table{Columns: doc.Columns("index", ">size", "serves")}
	for _, x := range p.set {
		table.Add(doc.Text(p.title(x)), doc.Size(x.bytes), doc.Text(units.List(names(p.helps(x)), 3)))
	}
	return table
}

func (p *Proposal) queryTable() *doc.Table {
	columns := []string{"query", ">calls", "each call"}
	if slices.ContainsFunc(p.queries, func(q *query) bool { return q.Observed() }) {
		columns = append(columns, "statement")
	}
	table := &doc.Table{Columns: doc.Columns(columns...)}
	worse := p.worse()
	for _, q := range p.queries {
		if len(q.uses) == 0 && !slices.Contains(worse, q) {
			continue
		}
		row := []doc.Cell{doc.Text(q.Name), doc.Count(plan.Known(q.calls)), doc.Text(q.change(p.set)), doc.Text(q.Excerpt())}
		table.Add(row[:len(columns)]...)
	}
	return table
}

func names(queries []*query) (names []string) {
	for _, q := range queries {
		names = append(names, q.Name)
	}
	return names
}

func (p *Proposal) reason(o omission) string {
	if o.fault == nil || errors.Is(o.fault, errTooSlow) {
		return o.reason
	}
	return o.reason + ": " + p.brief(cmp.Or(errors.Unwrap(o.fault), o.fault))
}

// Document gives the set, the migration, and what was left out.
func (p *Proposal) Document() doc.Document {
	d := doc.Document{{Heading: "Proposed indexes", Lines: slices.Concat([]string{p.where}, p.headline(), p.notices), Warnings: p.warnings()}}
	if len(p.set) > 0 {
		d[0].Table = p.Table()
		d = append(d, doc.Block{Heading: "Queries that change", Table: p.queryTable()}, doc.Block{Heading: "Migration", Code: p.migration()})
	}
	if len(p.leftOut) > 0 {
		table := &doc.Table{Columns: doc.Columns("index", "for", "why not")}
		for _, o := range p.leftOut {
			table.Add(doc.Text(p.title(o.candidate)), doc.Text(o.query), doc.Text(p.reason(o)))
		}
		d = append(d, doc.Block{Heading: "Left out", Table: table})
	}
	return d
}

// A FirstSet is chosen from the plans alone, and is shown while the search goes on.
type FirstSet struct{ proposal *Proposal }

// Redact masks the constants in the indexes. It leaves the queries as they are, since the search still needs them.
func (f *FirstSet) Redact() { f.proposal.redacted = true }

// Document lists the indexes.
func (f *FirstSet) Document() doc.Document {
	p := f.proposal
	return doc.Document{{Heading: "First set of indexes", Table: p.Table(), Lines: []string{
		units.Plural(len(p.set), "index", "indexes") + " of " + p.size(size(p.set)) + ", based only on the plans. The search continues, and may change this set.",
	}}}
}
