package rewrite

import (
	"slices"
	"strings"

	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/plan/sqltree"
)

// A fetch writes the subquery that finds a table's groups, and the first rows of each.
type fetch struct {
	topRows
	table      *catalog.Table
	source     *sqltree.Source
	from       string   // the table as the query has it
	filter     []string // the query's whole WHERE
	leading    []string // its terms that also narrow the search for groups
	fixed      []string // the columns that it sets equal to a value
	someGroups bool     // it has a term on the group's keys
	// along is the group's keys as the index runs where its other keys are in the wanted order.
	along []catalog.Key
	each  string // the name of the groups
}

// newFetch also starts the rewrite, with the index that it needs.
func (w *Rewriter) newFetch(s *sqltree.Source, f topRows, terms []*sqltree.Expr, aim Aim) (*fetch, Rewrite) {
	const mostDiscarded = 0.5
	x := &fetch{topRows: f, table: w.relation(s), source: s, from: w.Text(s.Span), filter: w.terms(terms...), each: w.freshName("each_group")}
	searchable := w.sortTerms(x, terms) && x.table.FullyReadable
	// A group with few rows that pass is read to its end, one row at a time.
	return x, Rewrite{Unpriced: true, Index: x.chooseIndex(), Doubtful: !searchable && aim.Discarded > mostDiscarded}
}

func (w *Rewriter) fetchTopRows(q *sqltree.Query, f topRows, terms []*sqltree.Expr, aim Aim) []Rewrite {
	s := q.From[0]
	x, r := w.newFetch(s, f, terms, aim)
	nullable := slices.ContainsFunc(f.group, func(c column) bool { return !c.NotNull })
	if expected := f.group[0].Distinct; len(f.group) == 1 && expected > 0 {
		aim.Groups = min(aim.Groups, expected)
	}
	var sql string
	switch parent := x.parent(aim.Groups); {
	case nullable && len(f.group) > 1:
		return nil
	case parent != nil && !x.someGroups && parent.Rows <= aim.Searches:
		sql = x.fromParent(parent, w.freshName("firsts"))
		r.Why = "A foreign key shows that " + parent.SQL + " has every group."
	case f.limit == onlyFirst && f.order != nil && aim.Groups <= aim.Searches:
		sql = x.hopping(w.freshName("later"))
		r.Why = "One search finds both the next group and its first row."
	case 2*aim.Groups <= aim.Searches:
		sql = x.skipping(w.freshName("later"), w.freshName("firsts"))
		r.Why = "The groups come from the table itself, one search for each."
	default:
		return nil
	}
	if nullable {
		sql += "\n  UNION ALL\n  (" + x.rows(x.along, f.group[0].qualified()+" IS NULL") + ")"
		r.Why += " The rows with NULL are a group too."
	}
	subquery := sqltree.Edit{Span: s.Span, Text: "(\n  " + sql + "\n) AS " + sqltext.Identifier(s.Name())}
	return w.reshaping(r, q, append(w.withoutSchema(s), subquery)...)
}

// sortTerms notes the terms that the index can lead with. It reports whether the index can check them all.
func (w *Rewriter) sortTerms(x *fetch, terms []*sqltree.Expr) (searchable bool) {
	searchable = true
	inGroup := func(name *sqltree.Expr) bool { return slices.ContainsFunc(x.group, w.column(name).is) }
	inOrder := func(name string) bool {
		return slices.ContainsFunc(x.order, func(key catalog.Key) bool { return key.Column() == name })
	}
	for _, term := range terms {
		c, compares := comparisonOf(term)
		fixed, isEquality := w.equality(term)
		fixesOwnColumn := isEquality && fixed.source == x.source
		switch {
		case compares && inGroup(c.key):
			x.someGroups, x.leading = true, append(x.leading, w.text(term))
		case fixesOwnColumn && !inOrder(fixed.Name) && !slices.Contains(x.fixed, fixed.Name):
			x.fixed, x.leading = append(x.fixed, fixed.Name), append(x.leading, w.text(term))
		case !compares || !inOrder(w.column(c.key).Name):
			searchable = false
		}
	}
	return searchable
}

// chooseIndex settles which way the groups run, and returns the index to build if none serves.
func (x *fetch) chooseIndex() *catalog.Index {
	for _, keys := range orders(x.table) {
		backwards := make([]catalog.Key, len(keys))
		for i, key := range keys {
			backwards[i] = key.Reversed()
		}
		if x.along = x.servedBy(keys); x.along != nil {
			return nil
		}
		if x.along = x.servedBy(backwards); x.along != nil {
			return nil
		}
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
	serves := !slices.ContainsFunc(leading, func(key catalog.Key) bool { return !slices.Contains(x.fixed, key.Column()) }) &&
		slices.EqualFunc(group, x.group, func(key catalog.Key, c column) bool {
			hasUsualNulls := key.Order == "" || key.Order == "DESC"
			return key.Column() == c.Name && key.Order == group[0].Order && hasUsualNulls
		})
	if !serves || !slices.Equal(rest[:len(order)], order) {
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
		own, last = append(own, c.qualified()), append(last, x.each+"."+sqltext.Identifier(c.Name))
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
		beyond = "(" + strings.Join(own, ", ") + ")" + operator + "(" + strings.Join(last, ", ") + ")"
	}
	return "WITH RECURSIVE " + x.each + " AS (\n    (" + search(first...) + ")\n    UNION ALL\n" +
		"    SELECT " + later + ".* FROM " + x.each + "\n    CROSS JOIN LATERAL (" + search(beyond) + ") AS " + later + "\n  )\n"
}

// hopping goes from each group's first row to the next one's.
func (x *fetch) hopping(later string) string {
	operator := " > "
	if x.along[0].Order == "DESC" {
		operator = " < "
	}
	return x.recursion(later, operator, func(terms ...string) string { return x.rows(x.along, terms...) }) + "  SELECT * FROM " + x.each
}

// skipping finds each group by a search for the first key after the last one, and then fetches its rows.
func (x *fetch) skipping(later, alias string) string {
	own, last := x.keys()
	keys := strings.Join(own, ", ")
	next := func(terms ...string) string {
		return "SELECT " + keys + " FROM " + x.from + where(slices.Concat(x.leading, terms)...) + " ORDER BY " + keys + " LIMIT 1"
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
	var along []catalog.Key
	if x.order == nil || slices.ContainsFunc(orders(x.table), x.rivals) {
		at := len(terms) - 1
		terms[at], along = x.group[at].qualified()+" BETWEEN "+and(keys[at], keys[at]), x.along[at:]
	}
	return x.rows(along, terms...)
}

// rivals reports whether an index has the rows in the wanted order without being searched for the group.
func (x *fetch) rivals(keys []catalog.Key) bool {
	at := slices.IndexFunc(keys, func(key catalog.Key) bool { return !slices.Contains(x.fixed, key.Column()) })
	return at >= 0 && keys[at].Column() == x.order[0].Column()
}

func (x *fetch) rows(along []catalog.Key, terms ...string) string {
	var keys []string
	for _, key := range slices.Concat(along, x.order) {
		keys = append(keys, strings.TrimSpace(column{label: key.Column(), source: x.source}.qualified()+" "+key.Order))
	}
	return "SELECT * FROM " + x.from + where(slices.Concat(x.filter, terms)...) + "\n    ORDER BY " + strings.Join(keys, ", ") + " " + x.limit
}
