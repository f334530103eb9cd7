package rewrite

import (
	"slices"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltree"
)

// This file finds the keys of the groups whose first rows are fetched: in the conditions on them, or in a join.

// forOwnGroups fetches the rows of the groups that the conditions on their keys let through.
func (w *Rewriter) forOwnGroups(search groupSearch, aim Aim) []Rewrite {
	x, r := w.newFetch(search, make([]string, len(search.group)), aim)
	if x.someGroups && aim.Kept > 0 {
		aim.Groups = min(aim.Groups, aim.Kept)
	}
	// The plan has counted only the groups that pass such a condition, and the search would visit them all.
	r.Doubtful = r.Doubtful || !x.someGroups && w.hasOtherOuterTest(search)
	sql, why := x.query(w, aim)
	if sql == "" {
		return nil
	}
	r.Why = why
	return w.reshaping(r, search.source.In, w.inPlaceOf(search.source, sql)...)
}

// hasOtherOuterTest reports whether a query around the grouping has a condition on one of its keys alone.
func (w *Rewriter) hasOtherOuterTest(search groupSearch) bool {
	return slices.ContainsFunc(search.group, func(key column) bool {
		return slices.ContainsFunc(search.levels(key), func(c column) bool {
			return slices.ContainsFunc(w.filtersOf(c.source), func(term *sqltree.Expr) bool {
				namesKey := term.HasFunc(func(e *sqltree.Expr) bool { return w.column(e).is(c) })
				return namesKey && w.readsOnly(term, c.source) && !term.Has(sqltree.Test)
			})
		})
	})
}

func (w *Rewriter) inPlaceOf(s *sqltree.Source, query string) []sqltree.Edit {
	return append(w.withoutSchema(s), sqltree.Edit{Span: s.Span, Text: "(\n  " + query + "\n) AS " + nameOf(s)})
}

// forJoinedKeys fetches the rows of one group for each row that is joined to it, at any level above the grouping.
func (w *Rewriter) forJoinedKeys(search groupSearch, aim Aim) (all []Rewrite) {
	var sources []*sqltree.Source
	for _, key := range search.group {
		for _, c := range search.levels(key) {
			if c.source.CTE != nil {
				break // LATERAL does not reach into it
			}
			sources = lists.AppendNew(sources, c.source)
		}
	}
	keyOf := func(l joinLink) int {
		return slices.IndexFunc(search.group, func(key column) bool { return slices.ContainsFunc(search.levels(key), l.own.is) })
	}
	for _, s := range sources {
		for _, p := range w.placements(s, func(l joinLink) bool { return keyOf(l) >= 0 && compareAlike(l.own, w.withKnownType(l.other)) }) {
			all = append(all, w.fetchedAt(p, search, keyOf, aim)...)
		}
	}
	return all
}

func (w *Rewriter) fetchedAt(p placement, search groupSearch, keyOf func(joinLink) int, aim Aim) []Rewrite {
	// A table inside may have the name of one that gives a key. The keys then get names of their own first.
	isHidden := slices.ContainsFunc(p.links, func(l joinLink) bool {
		return slices.ContainsFunc(w.sourcesUnder(p.source.Query), hasName(l.other.source.Name()))
	})
	wanted, values := w.freshName("wanted"), make([]string, len(search.group))
	var renamed []string
	for i, l := range p.links {
		value := l.other.qualified()
		if isHidden {
			name := w.freshName("key" + strconv.Itoa(i+1) + "_value")
			renamed, value = append(renamed, value+" AS "+name), wanted+"."+name
		}
		values[keyOf(l)] = value
	}
	x, r := w.newFetch(search, values, aim)
	sql, _ := x.query(w, aim)
	if sql == "" {
		return nil
	}
	edits := w.inPlaceOf(search.source, sql)
	item := "LATERAL " + w.textWith(p.source.Span, edits)
	if name := nameOf(p.source); isHidden {
		item = "LATERAL (SELECT " + name + ".* FROM (SELECT " + commas(renamed) + ") AS " + wanted + ",\n" + item + ") AS " + name
	}
	r.Why = "Each outer row joins to only one group, so only that group's first rows are fetched."
	// Where the plan does not show how many rows give keys, only the planner's estimate is left.
	r.Unpriced = aim.Keys <= aim.Searches && aim.isSearchedFrom(p.links)
	r.Doubtful = r.Doubtful || !r.Unpriced && aim.Doubtful
	return w.reshaping(r, p.source.In, w.placed(p, item, edits)...)
}

// withKnownType gives a column that the catalog does not know the type that the statement shows: that of
// the elements under unnest(), or the one that all its values in a VALUES have.
func (w *Rewriter) withKnownType(c column) column {
	s := c.source
	calls := w.exprsOf(s.In, func(e *sqltree.Expr) bool { return e.Join == s && e.Parent == nil })
	isOnlyColumn := s.Called && len(calls) == 1 && slices.Index(s.Renames, c.label) == 0
	isUnnested := isOnlyColumn && w.isBuiltin(calls[0], "unnest") && len(calls[0].Args) == 1
	switch {
	case isUnnested && isConstant(calls[0].Args[0]):
		c.BaseType = w.elementType(calls[0].Args[0])
	case s.Query != nil && s.Query.Kind == sqltree.Other && s.Query.From == nil:
		at := slices.Index(s.Renames, c.label)
		values := w.exprsOf(s.Query, func(e *sqltree.Expr) bool {
			row := e.Parent
			return row.Is(sqltree.Opaque) && row.Parent == nil && slices.Index(row.Args, e) == at
		})
		isAlike := func(e *sqltree.Expr) bool {
			return isConstant(e) && !e.Has(sqltree.Collate, sqltree.Parameter) && w.typeOf(e) == w.typeOf(values[0])
		}
		if values != nil && lists.Every(values, isAlike) {
			c.BaseType = strings.Replace(w.typeOf(values[0]).Name, untyped, "text", 1)
		}
	}
	return c
}

// elementType returns the type of the elements of a constant array, or "" if that is not known.
func (w *Rewriter) elementType(array *sqltree.Expr) string {
	isWhole := func(e *sqltree.Expr) bool { return e.IsLiteral(sqltree.Number) && w.isWhole(e) }
	if array.Is(sqltree.Form, "ARRAY") && lists.Every(array.Args, isWhole) {
		return "int8" // or a narrower one
	}
	name, isArray := strings.CutPrefix(w.typeOf(array).Name, "_")
	if !isArray || array.Has(sqltree.Collate) {
		return ""
	}
	return name
}

// A keyTest is a condition on one of a group's keys.
type keyTest struct {
	at    int // the key's index in the group
	sql   string
	value string // the one value that passes, as SQL, if it is known
	list  string // a subquery of one column with the values that pass, if they are known
	// isOuter is true if it is repeated from a query around the grouping, and so may be left out.
	isOuter bool
}

// keyTestOf reads a term of the grouping query itself.
func (w *Rewriter) keyTestOf(group []column, term *sqltree.Expr) (keyTest, bool) {
	if r, ok := w.restrictionOf(term); ok {
		at := slices.IndexFunc(group, w.column(r.key).is)
		return w.newKeyTest(at, w.column(r.key), r), at >= 0
	}
	key, value := w.fixedValue(term)
	at := slices.IndexFunc(group, w.column(key).is)
	test := keyTest{at: at, sql: w.text(term)}
	if at >= 0 && w.picksOneValue(group[at], value) {
		test.value = w.side(value)
	}
	return test, at >= 0
}

// fixedValue returns the sides of an equality between a column and what no row of its query changes, or nil.
func (w *Rewriter) fixedValue(term *sqltree.Expr) (key, value *sqltree.Expr) {
	if !term.Is(sqltree.Operator, "=") || term.HasFunc(hasQuery) || term.Has(sqltree.Collate) {
		return nil, nil
	}
	for side, value := range term.Args {
		sources, traced := w.sourcesIn(value)
		if key := term.Args[1-side]; traced && sources == nil && key.Is(sqltree.Column) {
			return key, value
		}
	}
	return nil, nil
}

// outerTests returns the restrictions by which the queries around a grouping discard whole groups.
func (w *Rewriter) outerTests(search groupSearch) (tests []keyTest) {
	if search.levels == nil {
		return nil
	}
	for at, key := range search.group {
		for _, c := range search.levels(key) {
			for _, r := range w.restrictionsOn(c) {
				if w.canRepeatIn(r, key.source.In) {
					test := w.newKeyTest(at, key, r)
					test.isOuter = true
					tests = append(tests, test)
				}
			}
		}
	}
	return tests
}

func (w *Rewriter) newKeyTest(at int, key column, r restriction) keyTest {
	test := keyTest{at: at, sql: w.respelled(r, key)}
	isSingle := (r.operator == "=" || r.operator == "IN") && len(r.values) == 1
	switch {
	case isSingle && w.picksOneValue(key, r.values[0]):
		test.value = w.side(r.values[0])
	case r.isList() && !key.Inexact:
		test.list = w.listOf(key, r)
	}
	return test
}

// listOf returns a subquery with the values of a list, or "" unless they are sure to be of the key's own kind.
func (w *Rewriter) listOf(key column, r restriction) string {
	isString := func(e *sqltree.Expr) bool { return e.IsLiteral(sqltree.String) }
	isOfKeysKind := func(e *sqltree.Expr) bool { return compareAlike(key, ofType(w.typeOf(e).Name)) }
	typeName := map[string]string{"varchar": "text", "text": "text", "uuid": "uuid", "int4": "int4", "int8": "int8"}[key.BaseType]
	switch {
	case r.operator == inSubquery:
		values := w.outputs(r.term.Query)
		if len(values) == 1 && compareAlike(key, values[0]) {
			return "(" + w.Text(r.term.Inside) + ")"
		}
	case r.operator == "IN" && lists.Every(r.values, isOfKeysKind):
		return "unnest(ARRAY[" + commas(w.sides(r.values)) + "])"
	case r.operator == "IN" && lists.Every(r.values, isString) && typeName != "":
		return "unnest(ARRAY[" + commas(w.sides(r.values)) + "]::" + typeName + "[])"
	case r.operator == anyOfArray && isString(r.values[0]) && typeName != "":
		return "unnest(" + w.text(r.values[0]) + "::" + typeName + "[])"
	case r.operator == anyOfArray && compareAlike(key, ofType(w.elementType(r.values[0]))):
		return "unnest(" + w.text(r.values[0]) + ")"
	}
	return ""
}

// settleKeys gives each key of a fetch its value, from a join, a condition or a list. If one is left without,
// the groups have to be looked for in the table, and the keys that have one value only narrow that search.
func (w *Rewriter) settleKeys(x *fetch, values []string, tests []keyTest) {
	values = slices.Clone(values)
	take := func(test func(keyTest) bool) (taken keyTest, ok bool) {
		at := slices.IndexFunc(tests, test)
		if at < 0 {
			return taken, false
		}
		taken = tests[at]
		tests = slices.Delete(tests, at, at+1)
		return taken, true
	}
	var open []int
	for at := range values {
		if test, ok := take(func(t keyTest) bool { return t.at == at && values[at] == "" && t.value != "" }); ok {
			values[at] = test.value
		}
		if values[at] == "" {
			open = append(open, at)
		}
	}
	if test, ok := take(func(t keyTest) bool { return len(open) == 1 && t.at == open[0] && t.list != "" }); ok {
		name := w.freshName("group_key")
		x.list = "(SELECT DISTINCT " + name + " FROM " + test.list + " AS listed (" + name + ")) AS " + x.each
		values[test.at], open = x.each+"."+name, nil
	}
	x.someGroups = len(tests) > 0 || len(open) < len(values)
	for _, test := range tests {
		isRepeated := slices.Contains(x.filter, test.sql)
		if !isRepeated && (!test.isOuter || values[test.at] == "") {
			x.filter, x.leading = append(x.filter, test.sql), append(x.leading, test.sql)
			x.group[test.at].NotNull = true
		}
	}
	if open == nil {
		x.values = values
		return
	}
	for at, c := range slices.Backward(x.group) {
		if values[at] != "" {
			term := c.qualified() + " = " + values[at]
			x.fixed, x.filter, x.leading = append(x.fixed, c.Name), append(x.filter, term), append(x.leading, term)
			x.group = slices.Delete(x.group, at, at+1)
		}
	}
}
