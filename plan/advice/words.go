package advice

import (
	"cmp"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// mask takes the constants out of SQL, if the advice is to have none. Every piece of SQL in a finding goes through it.
func (r *review) mask(sql string) string {
	if r.Masked {
		return sqltext.Redact(sql)
	}
	return sql
}

// typedConstant matches a string with the cast that the server prints after it.
var typedConstant = lazyregexp.New(`('(?:[^']|'')*')(?:::(?:time(?:stamp)? with(?:out)? time zone|character varying|double precision|(?:\w+|"[^"]*"|\.)+)(?:\[\])?)?`)

// quote returns SQL for a sentence, nearer to how people write it.
func (r *review) quote(sql string) string {
	return units.Clip(typedConstant().ReplaceAllString(r.mask(sql), "$1"), 120)
}

var operatorWords = map[string]string{"~~": "LIKE", "~~*": "ILIKE"}

// spelled returns a term with its column on the left, and with the table of a column that it is joined to.
func spelled(term *indexing.Term) string {
	compares := term.Kind == sqltree.Operator && term.Key != nil
	if !compares || term.Collation != "" || term.Args[0].Name == "ROW" {
		return term.SQL
	}
	value := term.Value.Operand()
	if term.Value.Kind == sqltree.Column && term.Value.Alias != "" {
		value = sqltext.Identifier(term.Value.Alias) + "." + value
	}
	return term.Key.Operand() + " " + cmp.Or(operatorWords[term.Operator], term.Operator, term.Name) + " " + value
}

func (r *review) quoteTerms(terms []*indexing.Term) string {
	const mostQuoted = 6
	var parts []string
	for _, term := range terms[:min(len(terms), mostQuoted)] {
		if term.Test == indexing.Or && len(terms) > 1 {
			parts = append(parts, term.Operand())
		} else {
			parts = append(parts, spelled(term))
		}
	}
	return r.quote(strings.Join(parts, " AND "))
}

// keysOf names the keys of some indexes, as "email" or "(tenant, placed DESC)".
func (r *review) keysOf(indexes []catalog.Index) string {
	var names []string
	for _, index := range indexes {
		keys := lists.Map(index.Keys, catalog.Key.OrderBy)
		name := strings.Join(keys, ", ")
		if len(keys) > 1 {
			name = "(" + name + ")"
		}
		names = append(names, units.Clip(r.quote(name), 70))
	}
	// Children under INHERITS each get the same index.
	return units.List(slices.Compact(names), 4)
}

// cost says what some work took, in the figures that the plan has.
func (r *review) cost(w *plan.Work) string {
	switch p := r.Plan; {
	case p.HasBuffers && p.Timed && blocksOf(w) > 0:
		return units.Plural(blocksOf(w), "buffer") + " and " + units.MS(w.MS)
	case p.Timed:
		return units.MS(w.MS)
	case p.HasBuffers:
		return units.Plural(blocksOf(w), "buffer")
	default:
		return units.Percent(r.share(w)) + " of the estimated cost"
	}
}

// sentences joins the sentences that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" }), " ")
}
