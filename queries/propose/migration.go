package propose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan/advice"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/units"
)

// change words what the set does to a query, and claims only what was measured.
func (q *query) change(set []*candidate) string {
	before, after := q.blocksBefore(), q.blocksAfter()
	switch {
	case before.Known && after.Known:
		return units.Count(before.Value) + " → " + units.Plural(after.Value, "buffer")
	case after.Known && q.timedOut():
		return "from a timeout to " + units.Plural(after.Value, "buffer")
	case q.after != nil && before.Known:
		return "it no longer finishes"
	case q.after != nil:
		return "estimated cost " + units.Count(q.base) + " → " + units.Count(q.costUnder(set))
	case q.costUnder(set) > q.base:
		return "by the planner's estimate"
	case before.Known:
		return "now " + units.Plural(before.Value, "buffer")
	default:
		return "not run"
	}
}

// hasRewrite reports whether the query's top finding has a fix that only changes its text.
func (q *query) hasRewrite() bool {
	if len(q.Run.Findings) == 0 {
		return false
	}
	top := q.Run.Findings[0]
	return slices.ContainsFunc(top.Fixes(), func(fix *advice.Fix) bool {
		return fix.Query != "" && len(fix.Statements) == 0
	})
}

// sentence says what an index serves and what it costs.
func (p *Proposal) sentence(x *candidate) string {
	var served []string
	helped := p.helps(x)
	for _, q := range helped {
		served = append(served, q.Name+" ("+q.change(p.set)+")")
	}
	sentence := "It serves " + cmp.Or(units.List(served, 4), "no query") + ", and takes " + p.size(x.bytes) + "."
	if len(helped) > 0 && lists.Every(helped, (*query).hasRewrite) {
		sentence += " A rewrite may make it unnecessary: see hotleaf try."
	}
	if x.writes > 0 {
		sentence += " The workload writes " + units.Plural(x.writes, "row") + " to it."
	}
	at := slices.IndexFunc(p.inserts, func(cost inserts) bool { return cost.table == x.Table })
	if at < 0 {
		return sentence + " Each insert into " + x.Table.Name + " has one more index to write."
	}
	cost, with := p.inserts[at], "With it"
	if cost.indexes > 1 {
		with = fmt.Sprintf("With the table's %d new indexes", cost.indexes)
	}
	// An index makes no insert quicker, so a smaller figure is noise, or a row that a partial index leaves out.
	var more []string
	if cost.MSWith > cost.MSWithout {
		more = append(more, fmt.Sprintf("%.1f → %.1f µs", cost.MSWithout*1000, cost.MSWith*1000))
	}
	if cost.WALWith > cost.WALWithout {
		more = append(more, units.Count(cost.WALWithout)+" → "+units.Count(cost.WALWith)+" bytes of WAL")
	}
	return sentence + " " + with + ", an inserted row takes " + cmp.Or(strings.Join(more, " and "), "no measurable extra time") + "."
}

func (r redundancy) drop() string {
	concurrently := "CONCURRENTLY "
	if r.by.Partitioned {
		concurrently = ""
	}
	return "DROP INDEX " + concurrently + sqltext.Identifier(r.name.Schema) + "." + sqltext.Identifier(r.name.Name) + ";"
}

// migration is a script for psql, with a comment on each index. It drops nothing by itself.
func (p *Proposal) migration() string {
	script := p.fix(p.set...).Script
	from := 0
	for _, x := range p.set {
		// A step begins by setting its timeout, after any extension that it needs, and is the first to name its index.
		named := from + max(0, strings.Index(script[from:], x.Name))
		at := max(0, strings.LastIndex(script[:named], "SET lock_timeout"))
		if extension := strings.LastIndex(script[from:max(from, at)], "CREATE EXTENSION"); extension >= 0 {
			at = from + extension
		}
		comment := "\n" + commented(p.sentence(x))
		script, from = script[:at]+comment+script[at:], named+len(comment)
	}
	for _, r := range p.redundant {
		script += "\n\n" + commented(r.name.Name+" is then redundant, as "+r.by.Name+" starts with the same keys. The effect of dropping it was not measured:") +
			"-- " + units.Printable(r.drop())
	}
	return script
}

// commented folds text into comments. A line break in a name would otherwise end one.
func commented(text string) string {
	const width = 100
	out, line := "", "--"
	for word := range strings.FieldsSeq(units.Printable(text)) {
		if len(line)+len(word) > width && line != "--" {
			out, line = out+line+"\n", "--"
		}
		line += " " + word
	}
	return out + line + "\n"
}

// BestFix returns the fix that builds the whole set, or nil if the set is empty.
func (p *Proposal) BestFix() *advice.Fix {
	if len(p.set) == 0 {
		return nil
	}
	return p.fix(p.set...)
}
