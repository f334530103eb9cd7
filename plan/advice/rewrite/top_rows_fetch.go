package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// A groupSearch says which rows of a source are needed, and among which they are the first.
type groupSearch struct {
	topRows
	terms     []*sqltree.Expr // that a row has to pass before it is counted
	withJoins bool            // it has to pass its query's joins too
	// levels returns a key of the group in each query whose conditions on it only discard whole groups.
	levels func(column) []column
}

// A fetch writes the subquery that finds a table's groups, and the first rows of each.
type fetch struct {
	topRows
	own           string   // the source as the query has it
	from, columns string   // of each search for rows
	filter        []string // the terms of each search for rows
	leading       []string // those that also narrow the search for groups
	fixed         []string // the columns that they set equal to a value
	someGroups    bool     // there is a term on the group's keys
	// values has the SQL for each of the group's keys. It is nil if the groups have to be looked for in the table.
	values []string
	list   string // an item of FROM that the values come from, if any
	// along is the group's keys as the index runs where its other keys are in the wanted order.
	along []catalog.Key
	arms  []arm
	// indexes has the orders of those that hold all the rows which pass the terms.
	indexes [][]catalog.Key
	each    string // the name of the groups
}

// An arm is one of the searches that together find a group's needed rows. Most groups take only one.
type arm struct {
	terms     []string
	backwards bool
}

// newFetch also starts the rewrite, with the index that it needs. The values are those of the keys that a join gives, and "" for the others.
func (w *Rewriter) newFetch(search groupSearch, values []string, aim Aim) (*fetch, Rewrite) {
	const mostDiscarded = 0.5
	s := search.source
	x := &fetch{topRows: search.topRows, own: w.Text(s.Span), from: w.Text(s.Span), columns: "*", each: w.freshName("each_group")}
	x.group, x.order = slices.Clone(x.group), slices.Clone(x.order)
	if search.withJoins {
		x.from, x.columns = w.Text(s.In.FromClause.Body), nameOf(s)+".*"
	}
	x.filter = slices.Clone(x.notNull)
	tests, searchable := w.sortTerms(x, search.terms)
	w.settleKeys(x, values, append(tests, w.outerTests(search)...))
	searchable = searchable && x.table.FullyReadable && w.relation(s) != nil
	// A group with few rows that pass is read to its end, one row at a time.
	passesMany := !searchable && aim.Discarded > mostDiscarded || search.withJoins && aim.Unmatched > mostDiscarded
	x.indexes = indexOrders(x.table)
	// Given a list, each search is for one value. A search for the groups themselves would lack the terms that a partial index needs.
	if x.values != nil {
		x.indexes = w.indexOrdersFor(s, x.table, search.terms)
	}
	index := x.chooseIndex()
	// For a page, an index on the order alone is the plainer fix.
	return x, Rewrite{Unpriced: true, Index: index, Doubtful: passesMany || x.isPage && index != nil}
}

// sortTerms notes the terms that the index can lead with, and returns apart those on the group's keys. It reports whether the index can check them all.
func (w *Rewriter) sortTerms(x *fetch, terms []*sqltree.Expr) (tests []keyTest, searchable bool) {
	searchable = true
	for _, term := range terms {
		if test, ok := w.keyTestOf(x.group, term); ok {
			tests = append(tests, test)
			continue
		}
		x.filter = append(x.filter, w.terms(term)...)
		c, compares := comparisonOf(term)
		key, _ := w.fixedValue(term)
		fixed := w.column(key)
		fixesOwnColumn := fixed.source == x.source && fixed.table == x.table
		switch {
		case fixesOwnColumn && !slices.ContainsFunc(x.sortedBy, fixed.is) && !slices.Contains(x.fixed, fixed.Name):
			x.fixed, x.leading = append(x.fixed, fixed.Name), append(x.leading, w.text(term))
		case !compares || !slices.ContainsFunc(x.sortedBy, w.column(c.key).is):
			searchable = false
		}
	}
	return tests, searchable
}

// chooseIndex settles which way the groups run and which searches each takes. It returns the index to build if none serves.
func (x *fetch) chooseIndex() *catalog.Index {
	x.arms = []arm{{}}
	if x.bothEnds {
		x.arms = append(x.arms, arm{[]string{x.sortedBy[0].qualified() + " IS NOT NULL"}, true})
	}
	if x.findIndex() || x.findIndexApartFromNulls() {
		return nil
	}
	index := &catalog.Index{Table: x.table.Name, Partitioned: x.table.Partitioned, Method: "btree"}
	for _, name := range x.fixed {
		index.Keys = append(index.Keys, columnKey(name, ""))
	}
	for _, c := range x.group {
		x.along = append(x.along, columnKey(c.Name, ""))
	}
	index.Keys = slices.Concat(index.Keys, x.along, x.order)
	return index
}

func (x *fetch) findIndex() bool {
	for _, keys := range x.indexes {
		for _, direction := range [][]catalog.Key{keys, reversed(keys)} {
			x.along = x.servedBy(direction)
			if x.along != nil {
				return true
			}
		}
	}
	return false
}

// findIndexApartFromNulls is for an order whose NULLs are at the other end than in the index, as max() has them. They get a search of their own.
func (x *fetch) findIndexApartFromNulls() bool {
	if x.order == nil {
		return false
	}
	wanted := x.order[0]
	x.order[0].Order = map[string]string{"DESC NULLS LAST": "DESC", "NULLS FIRST": ""}[wanted.Order]
	if !strings.Contains(wanted.Order, "NULLS") || !x.findIndex() {
		x.order[0] = wanted
		return false
	}
	name := x.sortedBy[0].qualified()
	x.arms = []arm{{terms: []string{name + " IS NOT NULL"}}, {terms: []string{name + " IS NULL"}}}
	return true
}

// query returns the SELECT that finds the needed rows, and how it finds their groups. It returns "" if that would take too many searches.
func (x *fetch) query(w *Rewriter, aim Aim) (sql, why string) {
	firsts, later := w.freshName("firsts"), w.freshName("later")
	nullable := !lists.Every(x.group, column.isNotNull)
	if expected := x.group[0].Distinct; len(x.group) == 1 && expected > 0 {
		aim.Groups = min(aim.Groups, expected)
	}
	searches := aim.Groups * float64(len(x.arms))
	// The parent's columns could hide those of an outer query.
	parent := x.parent(aim.Groups)
	hasParent := parent != nil && !x.someGroups && !w.isCorrelated(x.source.In)
	takesOneRow := x.count == "1" && !x.withTies && len(x.arms) == 1
	switch {
	case x.values != nil && x.list == "":
		return x.rowsOf(x.values...), "Only one group can match the query's conditions."
	case x.values != nil && searches <= aim.Searches:
		return "SELECT " + firsts + ".* FROM " + x.list + x.lateral(firsts, x.values...), "The groups come from the query's own list of values, and each value is used once."
	case x.values != nil, nullable && len(x.group) > 1:
		return "", ""
	case hasParent && parent.Rows*float64(len(x.arms)) <= aim.Searches:
		sql, why = x.fromParent(parent, firsts), "A foreign key shows that "+parent.SQL+" has a row for every group."
	case takesOneRow && x.order != nil && searches <= aim.Searches:
		sql, why = x.hopping(later), "Each index lookup finds the next group and that group's first row."
	case aim.Groups+searches <= aim.Searches:
		sql, why = x.skipping(later, firsts), "The groups are found in the table itself, with one index lookup for each group."
	default:
		return "", ""
	}
	if nullable {
		sql += "\n  UNION ALL\n  (" + x.rows(0, x.group[0].qualified()+" IS NULL") + ")"
		why += " The rows with NULL are a group too."
	}
	return sql, why
}

// servedBy returns an index's keys for the group, if it has the fixed columns, then those, and then the order.
func (x *fetch) servedBy(keys []catalog.Key) []catalog.Key {
	const fewTies = 10
	order := x.order
	// The server sorts the few rows that tie on the first key by itself.
	if order != nil && x.table.Column(order[0].Column()).Distinct*fewTies > x.table.EstimatedRows {
		order = order[:1]
	}
	if len(keys) < len(x.fixed)+len(x.group)+len(order) {
		return nil
	}
	leading, group, rest := keys[:len(x.fixed)], keys[len(x.fixed):][:len(x.group)], keys[len(x.fixed)+len(x.group):]
	hasFixed := lists.Every(leading, func(key catalog.Key) bool { return slices.Contains(x.fixed, key.Column()) })
	hasGroup := slices.EqualFunc(group, x.group, func(key catalog.Key, c column) bool {
		hasUsualNulls := key.Order == "" || key.Order == "DESC"
		return key.Column() == c.Name && key.Order == group[0].Order && hasUsualNulls
	})
	if !hasFixed || !hasGroup || !slices.Equal(rest[:len(order)], order) {
		return nil
	}
	return group
}

// parent returns a table that has every group once, and few others, or nil.
func (x *fetch) parent(groups float64) *catalog.Reference {
	for i, p := range x.table.References {
		hasFewRows := p.Rows > 0 && p.Rows <= 2*groups
		if len(x.group) == 1 && p.Column == x.group[0].Name && hasFewRows {
			return &x.table.References[i]
		}
	}
	return nil
}

func (x *fetch) fromParent(p *catalog.Reference, alias string) string {
	return "SELECT " + alias + ".* FROM " + p.SQL + " AS " + x.each + x.lateral(alias, x.each+"."+sqltext.Identifier(p.Key))
}

// keys returns the group's columns in the table, and in the last group that was found.
func (x *fetch) keys() (own, last []string) {
	for _, c := range x.group {
		own, last = append(own, c.qualified()), append(last, x.each+"."+sqltext.Identifier(c.label))
	}
	return own, last
}

// recursion repeats a search, each time for what lies beyond the last group. The operator says which way that is.
func (x *fetch) recursion(later, operator string, search func(terms ...string) string) string {
	own, last := x.keys()
	var first []string
	if !x.group[0].NotNull {
		first = []string{own[0] + " IS NOT NULL"}
	}
	beyond := own[0] + operator + last[0]
	if len(own) > 1 {
		beyond = "(" + commas(own) + ")" + operator + "(" + commas(last) + ")"
	}
	return "WITH RECURSIVE " + x.each + " AS (\n    (" + search(first...) + ")\n    UNION ALL\n" +
		"    SELECT " + later + ".* FROM " + x.each + "\n    CROSS JOIN LATERAL (" + search(beyond) + ") AS " + later + "\n  )\n"
}

// hopping takes one search for each group. It goes from each group's first row to the next one's.
func (x *fetch) hopping(later string) string {
	operator := " > "
	if x.along[0].Order == "DESC" {
		operator = " < "
	}
	return x.recursion(later, operator, func(terms ...string) string { return x.rows(0, terms...) }) + "  SELECT * FROM " + x.each
}

// skipping finds each group by a search for the first key after the last one, and then fetches its rows.
func (x *fetch) skipping(later, alias string) string {
	own, last := x.keys()
	keys := commas(own)
	next := func(terms ...string) string {
		return "SELECT " + keys + " FROM " + x.own + where(slices.Concat(x.leading, terms)...) + " ORDER BY " + keys + " LIMIT 1"
	}
	return x.recursion(later, " > ", next) + "  SELECT " + alias + ".* FROM " + x.each + x.lateral(alias, last...)
}

func (x *fetch) lateral(alias string, keys ...string) string {
	return "\n  CROSS JOIN LATERAL (\n    " + x.rowsOf(keys...) + "\n  ) AS " + alias
}

// rowsOf fetches the first rows of the group with these keys.
func (x *fetch) rowsOf(keys ...string) string {
	var terms []string
	for i, c := range x.group {
		terms = append(terms, c.qualified()+" = "+keys[i])
	}
	// Given an equality, the planner may walk another index in the wanted order, or the table, past all the other groups.
	// Given a range, only the index that starts with the group has the order.
	sortedFrom := len(terms)
	if x.order == nil || hasNext(indexOrders(x.table), x.fixed, x.order[0].Column()) {
		sortedFrom--
		terms[sortedFrom] = x.group[sortedFrom].qualified() + " BETWEEN " + and(keys[sortedFrom], keys[sortedFrom])
	}
	return x.rows(sortedFrom, terms...)
}

// rows returns the first rows that pass some further terms. They are sorted by the group's keys from the one with this index, and then in the order.
func (x *fetch) rows(sortedFrom int, terms ...string) string {
	limit := "LIMIT " + x.count
	if x.withTies {
		limit = "FETCH FIRST (" + x.count + ") ROWS WITH TIES"
	}
	columns := slices.Concat(x.group[sortedFrom:], x.sortedBy)
	var searches []string
	for _, arm := range x.arms {
		order := slices.Concat(x.along[sortedFrom:], x.order)
		if arm.backwards {
			order = reversed(order)
		}
		var keys []string
		for i, key := range order {
			keys = append(keys, strings.TrimSpace(columns[i].qualified()+" "+key.Order))
		}
		searches = append(searches, "SELECT "+x.columns+" FROM "+x.from+where(slices.Concat(x.filter, terms, arm.terms)...)+"\n    ORDER BY "+commas(keys)+" "+limit)
	}
	if len(searches) == 1 {
		return searches[0]
	}
	return "(" + strings.Join(searches, ")\n    UNION ALL\n    (") + ")"
}
