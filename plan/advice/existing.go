package advice

import (
	"regexp"
	"slices"
	"strings"

	"example.com/hotleaf/plan/facts"
)

func (p *proposal) exists(covering bool) bool {
	return p.needs.leaf != nil && slices.ContainsFunc(p.needs.leaf.Indexes, func(index facts.Index) bool { return p.servedBy(index, covering) })
}

// servedBy reports whether an index already has the proposal's keys, and if covering is asked for, its other columns.
func (p *proposal) servedBy(index facts.Index, covering bool) bool {
	if !index.Valid || index.Method != "btree" || index.Predicate != "" && bare(index.Predicate) != bare(p.predicate) {
		return false
	}
	keys := index.Keys
	if index.Predicate == "" && p.settled != "" && !slices.ContainsFunc(p.keys, func(k key) bool { return k.column == p.settled }) {
		// A full index serves as well as a partial one if it leads with the predicate's column.
		at := slices.IndexFunc(keys[:min(len(keys), p.equal+1)], key{column: p.settled}.is)
		if at < 0 {
			return false
		}
		keys = slices.Delete(slices.Clone(keys), at, at+1)
	}
	if len(keys) < len(p.keys) {
		return false
	}
	var reversed []bool
	for i, k := range p.keys {
		if i < p.equal && !slices.ContainsFunc(keys[:p.equal], k.is) || i >= p.equal && !k.is(keys[i]) {
			return false
		}
		if i >= p.equal {
			// The server names NULLS only where it is not the direction's default, and reading backwards keeps that so.
			order := keyOrder.FindString(keys[i])
			if strings.Contains(order, "NULLS") != strings.Contains(k.order, "NULLS") {
				return false
			}
			reversed = append(reversed, strings.HasPrefix(order, " DESC") != strings.HasPrefix(k.order, " DESC"))
		}
	}
	lacks := func(column string) bool {
		return !slices.ContainsFunc(slices.Concat(index.Keys, index.Include), key{column: column}.is)
	}
	// An index is read forwards or backwards, but not both.
	return len(slices.Compact(reversed)) <= 1 && (!covering || !slices.ContainsFunc(p.include, lacks))
}

var (
	keyOrder   = regexp.MustCompile(`( DESC)?( NULLS (FIRST|LAST))?$`)
	decoration = regexp.MustCompile(`::(?:character varying|double precision|[\w."]+)|[()']`)
)

// is reports whether a key from the catalog is this one, in any order.
func (k key) is(text string) bool {
	return bare(keyOrder.ReplaceAllString(text, "")) == bare(k.expression())
}

// bare removes the brackets, casts and quotes that the server adds to or drops from an expression.
func bare(expression string) string { return decoration.ReplaceAllString(expression, "") }
