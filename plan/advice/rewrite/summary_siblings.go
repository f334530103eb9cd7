package rewrite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// A batch is one query that works out the aggregates of sibling summaries, which have the same FROM and the same links.
// It is written with the first one's names. A condition that not all of them have goes into a FILTER.
type batch struct {
	*Rewriter
	members []*summary
	// counts has the number of names that the statement's batches have taken, by their stem.
	counts map[string]int
	name   string
	// window is what follows OVER, if the aggregates are to be window functions.
	window string
	// columns has the batch's aggregates in order, and labels has the name of each.
	columns []string
	labels  map[string]string
}

// batches sorts summaries into those that one query can serve.
func (w *Rewriter) batches(summaries []*summary) (all []*batch) {
	counts := map[string]int{}
	byShape := map[string]*batch{}
	for _, s := range summaries {
		shape := w.shapeOf(s)
		if byShape[shape] == nil {
			byShape[shape] = &batch{Rewriter: w, counts: counts, labels: map[string]string{}}
			all = append(all, byShape[shape])
		}
		byShape[shape].members = append(byShape[shape].members, s)
	}
	return all
}

// shapeOf returns text that is the same for two summaries with the same FROM and links, whatever they call their tables.
func (w *Rewriter) shapeOf(s *summary) string {
	var parts []string
	for _, l := range s.links {
		if l.inner == nil {
			parts = append(parts, w.canonical(s, w.Place(l.term)))
		} else {
			parts = append(parts, w.canonical(s, w.Place(l.inner))+l.operator+w.canonical(s, w.Place(l.outer)))
		}
	}
	slices.Sort(parts)
	parts = append(parts, w.canonical(s, s.FromClause.Body))
	for _, cte := range w.outerCTEs(s.Query) {
		parts = append(parts, strconv.Itoa(cte.Span.Start))
	}
	// In a subquery of its own, a sibling's name for a table could come to mean another.
	if slices.ContainsFunc(w.Queries, func(q *sqltree.Query) bool { return q.Parent == s.Query }) {
		parts = append(parts, lists.Map(fromItems(s.From...), nameOf)...)
	}
	return strings.Join(parts, "\n")
}

// canonical returns a part of a summary without its layout, and with numbers in place of the names that it gives its tables.
func (w *Rewriter) canonical(s *summary, span sqltree.Span) string {
	own := fromItems(s.From...)
	edits := w.requalified(span, func(source *sqltree.Source) string {
		if !source.In.Within(s.Query) {
			return fmt.Sprint("outer", slices.Index(w.Sources, source))
		}
		if source.In == s.Query {
			return fmt.Sprint("own", slices.Index(own, source))
		}
		return ""
	})
	for _, source := range own {
		if span == s.FromClause.Body && source.Table != "" && source.Renames == nil {
			edits = append(edits, sqltree.Edit{Span: source.Span, Text: sqltext.Quote(fmt.Sprintf("%t %q %q", source.Only, source.Schema, source.Table))})
		}
	}
	text := w.Text(span, edits...)
	tokens, _ := sqltext.Tokens(text) // it is made of whole tokens
	words := lists.Map(sqltext.WithoutComments(tokens), func(t sqltext.Token) string { return text[t.Start:t.End] })
	return strings.Join(words, " ")
}

// requalified returns the edits that put other names before the columns in a span. A source that gets the name "" is left alone.
func (w *Rewriter) requalified(span sqltree.Span, newName func(*sqltree.Source) string) (edits []sqltree.Edit) {
	for _, e := range w.Exprs {
		c := w.column(e)
		if c.source == nil || newName(c.source) == "" {
			continue
		}
		label := sqltext.Identifier(c.label)
		if e.Name == "*" {
			label = "*"
		}
		if place := w.Place(e); place.Start >= span.Start && place.End <= span.End {
			edits = append(edits, sqltree.Edit{Span: place, Text: sqltext.Identifier(newName(c.source)) + "." + label})
		}
	}
	return edits
}

func (b *batch) first() *summary { return b.members[0] }

// nextName returns a fresh name such as count_2, which no other batch has.
func (b *batch) nextName(stem string) string {
	for {
		b.counts[stem]++
		name := stem + "_" + strconv.Itoa(b.counts[stem])
		if !b.HasWord(name) {
			return name
		}
	}
}

// spelled returns a member's expression with the first member's names for the tables.
func (b *batch) spelled(s *summary, span sqltree.Span) string {
	own, wanted := fromItems(s.From...), fromItems(b.first().From...)
	return b.Text(span, b.requalified(span, func(source *sqltree.Source) string {
		at := slices.Index(own, source)
		if at < 0 || source.Name() == wanted[at].Name() && source.Alias == wanted[at].Alias {
			return ""
		}
		return wanted[at].Name()
	})...)
}

// conditions splits a member's local conditions into those that every member has, and the rest.
// A window has to have every row, so there none counts as common.
func (b *batch) conditions(s *summary) (common, rest []string) {
	for _, term := range s.local {
		text, meaning := asTerm(term, b.spelled(s, b.Place(term))), b.canonical(s, b.Place(term))
		hasIt := func(other *summary) bool {
			return slices.ContainsFunc(other.local, func(e *sqltree.Expr) bool { return b.canonical(other, b.Place(e)) == meaning })
		}
		if b.window == "" && lists.Every(b.members, hasIt) {
			common = append(common, text)
		} else {
			rest = append(rest, text)
		}
	}
	return common, rest
}

// filter returns the conditions that leave the rows which some member needs.
func (b *batch) filter() []string {
	common, _ := b.conditions(b.first())
	var arms []string
	for _, s := range b.members {
		_, rest := b.conditions(s)
		if rest == nil || b.window != "" {
			return common
		}
		arms = lists.AppendNew(arms, and(rest...))
	}
	return append(common, "("+strings.Join(arms, " OR ")+")")
}

// columnFor returns the label of the batch's column for a member's aggregate. For nil, that is the count of the member's rows.
func (b *batch) columnFor(s *summary, call *sqltree.Expr) string {
	_, terms := b.conditions(s)
	name, text := "count", "count(*)"
	if call != nil {
		name, text = call.Name, b.spelled(s, b.Place(call))
	}
	switch {
	case terms == nil:
	case call != nil && call.Filter != nil:
		whole, own := b.Place(call), b.Place(call.Filter)
		text = b.spelled(s, sqltree.Span{Start: whole.Start, End: own.Start}) + and(append(terms, "("+b.spelled(s, own)+")")...) +
			b.Text(sqltree.Span{Start: own.End, End: whole.End})
	default:
		text += " FILTER (WHERE " + and(terms...) + ")"
	}
	if b.window != "" {
		text += " OVER (" + b.window + ")"
	}
	if b.labels[text] == "" {
		b.labels[text] = b.nextName(name)
		b.columns = append(b.columns, text+" AS "+b.labels[text])
	}
	return b.labels[text]
}

// A reading says how a member gets at a column of its batch.
type reading struct {
	mayBeMissing bool // the batch may have no row for it
	afterGroups  bool // it stands where only an aggregate may name the column
}

// target returns a member's target, with the batch's columns in place of its aggregates.
func (b *batch) target(s *summary, target *sqltree.Expr, how reading) string {
	value := func(call *sqltree.Expr) string {
		text := b.name + "." + b.columnFor(s, call)
		if how.afterGroups {
			return "max(" + text + ")" // all the rows of a group have the same
		}
		return text
	}
	var edits []sqltree.Edit
	for call := range target.All() {
		if !b.isAggregate(call) {
			continue
		}
		text := value(call)
		if call.Name == "count" && how.mayBeMissing && s.GroupBy == nil {
			text = "COALESCE(" + text + ", 0)"
		}
		edits = append(edits, b.editOf(call, text))
	}
	text := b.Text(b.Place(target), edits...)
	if s.GroupBy != nil && !b.isNullForNoRows(target) {
		return "CASE WHEN " + value(nil) + " > 0 THEN " + text + " END"
	}
	return text
}

// isNullForNoRows reports whether a target is sure to be NULL if its aggregates get no rows.
func (w *Rewriter) isNullForNoRows(target *sqltree.Expr) bool {
	if w.isAggregate(target) {
		return target.Name != "count"
	}
	isStrict := target.Is(sqltree.Operator, "+", "-", "*", "/") || w.isBuiltin(target, "round")
	return isStrict && slices.ContainsFunc(target.Args, w.isNullForNoRows)
}

// reselected returns the edit that has a member select from the batch. What follows its targets is given.
func (b *batch) reselected(s *summary, how reading, rest string) sqltree.Edit {
	var targets []string
	for _, target := range s.Targets {
		text := b.target(s, target.Expr, how)
		if target.Output != unnamed || s.GroupBy != nil {
			text += " AS " + sqltext.Identifier(target.Output)
		}
		targets = append(targets, text)
	}
	return sqltree.Edit{Span: s.Span, Text: "SELECT " + commas(targets) + rest}
}

// unnamed is PostgreSQL's name for a column that nothing gives a name.
const unnamed = "?column?"
