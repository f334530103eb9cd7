package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/sqltree"
	"example.com/hotleaf/plan/units"
)

// finding starts a finding with the waste that the access path would avoid.
func (path accessPath) finding(c *scanCase) *Finding {
	table, d := c.tableName(), path.discard
	f := c.finding("A filter discards most rows of " + table)
	f.Rule = filterDiscardsName
	f.Stake = path.stake
	read, took := units.Plural(c.read(), "row"), "That takes "+c.cost(&path.stake)+"."
	switch {
	case c.isRepeated():
		f.Rule, f.Title = repeatedScanRule.Name, table+" is scanned in full for each outer row"
		f.Message = fmt.Sprintf("The scan of %s is started %s times, and reads %s in total, to find the rows with %s. %s",
			c.name(), units.Count(c.starts), read, c.quoteTerms(slices.Concat(c.filtered, path.joined)), took)
	case path.kind == pastFilter:
		f.Message = c.filterSymptom()
	case path.kind == pastLimit:
		f.Rule, f.Title = limitWalkRule.Name, "LIMIT scans the wrong index of "+table
		f.Message = fmt.Sprintf("To find %s with %s, the scan reads %s in order, and skips %s. %s",
			units.Plural(c.rows, "row"), c.quoteTerms(c.filtered), c.costliest.Index, units.Plural(c.removed, "other"), took)
	case path.kind == pastIndex:
		f.Rule, f.Title = columnOrderRule.Name, "Much of an index on "+table+" is read to find a few rows"
		f.Message = overreadSymptom(c)
	case path.kind == fromJoin && d.kind == atLimit:
		f.Rule, f.Title = joinDiscardsRule.Name, "All of "+table+" is joined to return a few rows"
		f.Message = fmt.Sprintf("%s are read from %s and joined on %s, before LIMIT keeps %s. %s", read, c.name(), path.joinKeys(), units.Count(d.out), took)
	case path.kind == fromJoin:
		f.Rule, f.Title = joinDiscardsRule.Name, "A join discards most rows of "+table
		f.Message = fmt.Sprintf("%s are read from %s to be joined on %s, but the join uses only %s of them. %s",
			read, c.name(), path.joinKeys(), units.Percent(d.kept()), took)
	case path.kind == inOrder:
		f.Rule, f.Title, f.Node = sortBeforeLimitRule.Name, "A sort of "+table+" reads every row before LIMIT", d.at
		f.Message = fmt.Sprintf("%s from %s are read and sorted, so that LIMIT can keep %s. %s", units.Plural(c.rows, "row"), c.name(), units.Count(d.out), took)
	default:
		f.Rule, f.Title = minMaxRule.Name, "min() or max() reads all of "+table
		f.Message = fmt.Sprintf("%s are read from %s to find the minimum or maximum of %s. %s", read, c.name(), c.quote(path.needs.Order[0].SQL), took)
	}
	if path.kind > pastIndex && c.filterDiscardsMuch() && !c.isRepeated() {
		f.Message = sentences(f.Message, "Before that, the filter "+c.quoteTerms(c.filtered)+" discards "+units.Percent(c.discarded())+" of what is read.")
	}
	return f
}

// isRepeated reports whether a whole table is read again for each of many outer rows.
func (c *scanCase) isRepeated() bool {
	return c.costliest.Type == "Seq Scan" && c.starts >= leastReruns
}

func (path accessPath) joinKeys() string { return units.List(columnsRead(path.joined), 4) }

func columnsRead(terms []*indexing.Term) (columns []string) {
	for _, term := range terms {
		columns = append(columns, term.Reads...)
	}
	return slices.Compact(columns)
}

func (c *scanCase) filterSymptom() string {
	filter := "the filter"
	if c.filtered != nil {
		filter += " " + c.quoteTerms(c.filtered)
	}
	return sentences(fmt.Sprintf("%s are read from %s, and %s discards %s of them. That takes %s.",
		units.Plural(c.read(), "row"), c.name(), filter, units.Percent(c.discarded()), c.cost(&c.work)), equallyBad(c))
}

// equallyBad says so when most leaves share the fault, which is why none of them is hot.
func equallyBad(c *scanCase) string {
	bad, scans := 0, c.scans
	for _, n := range scans {
		if removed := n.RowsRemoved(); removed > 0 && removed >= mostDiscarded*(removed+n.Rows().Value) {
			bad++
		}
	}
	if bad < leastAlikePartitions || 2*bad <= len(scans) {
		return ""
	}
	where := "on the parent table"
	if t := c.table.Leaf; t != nil && t.Inherits() {
		where = "on each of them"
	}
	return fmt.Sprintf("Most partitions have the same problem (%s of %s), so the fix belongs %s.", units.Count(bad), units.Count(len(scans)), where)
}

// nameTheIndex says what the proposed indexes would do, and makes their lack the title where the catalog confirms it.
func (path accessPath) nameTheIndex(c *scanCase, f *Finding, d *indexing.Candidate) {
	first, keys := d.Indexes[0], c.keysOf(d.Indexes)
	kind, does := "index", "goes directly to the rows that the query needs"
	switch class := first.Keys[0].Class; {
	case len(d.Served) == 1 && d.Served[0].Test == indexing.Or:
		does = "lets PostgreSQL search an index for every branch of the OR. If one branch has no index, PostgreSQL uses no index for the OR"
		if keys != c.keysOf(d.Indexes[:1]) {
			keys = "each of " + keys
		}
	case first.Method == "hash":
		kind, does = "hash index", does+". It supports only =, but it accepts values of any length. A B-tree cannot store a value larger than about 2,700 bytes"
	case first.Method == "gin" && d.Served[0].Test == indexing.Prefix:
		kind, does = "trigram index", does+". It accepts texts of any length. A B-tree cannot store a text larger than about 2,700 bytes"
	case first.Extension != "" || len(d.Served) == 1 && d.Served[0].Test == indexing.Pattern:
		kind, does = "trigram index", "can search in the middle of a string, which a B-tree cannot do"
		if f.Rule == filterDiscardsName {
			f.Rule = likeTrigramRule.Name
		}
	case first.Method == "brin":
		kind, does = "BRIN index", "is very small. It helps only while the table's rows are stored in that column's order"
	case first.Method != "btree":
		kind = map[string]string{"gin": "GIN index", "gist": "GiST index"}[first.Method]
	case class != "":
		kind = "pattern index"
	case d.Ordered:
		does = "has the rows in order, so the scan stops as soon as it has enough"
	case path.kind == pastLimit && path.needs.Order == nil:
		does += ". Add the columns of your ORDER BY as its last keys; the plan does not show them"
	case path.kind == fromJoin || c.isRepeated():
		does = "lets PostgreSQL look up only the rows that match each row of the other table"
	}
	if first.Include != nil {
		kind = "covering index"
	}
	article := "A "
	if kind == "index" {
		article = "An "
	}
	f.indexAdvice = article + kind + " on " + keys + " " + does + "."
	if first.Include != nil {
		f.indexAdvice += " It includes " + units.List(first.Include, 5) + ", because otherwise most of the remaining work would be to read the table."
	}
	if c.table.Leaf != nil && path.kind != pastLimit && path.kind != pastIndex {
		f.titleWithoutIndex, f.Title = f.Title, c.tableName()+" has no "+kind+" on "+keys
		if hasIndexLike(c, d) {
			f.Title = c.tableName() + " needs another index on " + keys
		}
	}
	if first.Predicate != "" {
		f.indexAdvice += " It contains only the rows with " + c.quote(first.Predicate) + "."
	}
	if keys := d.Keys(); keys != nil && c.table.FailingPart(keys[0]) != nil {
		f.indexAdvice += " It must be a partial index, because its expression could raise an error on the other rows."
	}
	if t := c.table.Leaf; t != nil && t.Inherits() {
		f.indexAdvice += " With INHERITS, each child table needs its own index, because an index on the parent does not cover the children."
	}
	f.indexAdvice = sentences(f.indexAdvice, castCaveat(c, d))
}

// hasIndexLike reports whether it would be false to say that the table has no index on a candidate's keys.
// One may be partial, of another kind, in another order, or on only some of the leaves.
func hasIndexLike(c *scanCase, d *indexing.Candidate) bool {
	// The leaves nearly always have the same indexes, and there may be thousands.
	const mostLeaves = 100
	var keys []*sqltree.Expr
	for _, key := range d.Indexes[0].Keys {
		keys = append(keys, c.parse(key.Expression).Expr)
	}
	scans := c.scans
	return !slices.Contains(keys, nil) && slices.ContainsFunc(scans[:min(len(scans), mostLeaves)], func(n *plan.Node) bool {
		leaf := indexing.Table{Root: c.table.Root, Leaf: c.factsOf(n), Server: c.Server}
		return leaf.HasIndexWith(keys)
	})
}

// whyUnindexable says why no index is proposed for the first of some terms that one could otherwise search by, or returns "".
func whyUnindexable(c *scanCase, terms []*indexing.Term) string {
	for _, term := range terms {
		if term.Key == nil || term.Test == indexing.Unsearchable {
			continue
		}
		if why := whyNoIndexOn(c, term.Key); why != "" {
			return why
		}
	}
	return ""
}

func whyNoIndexOn(c *scanCase, key *sqltree.Expr) string {
	const harm = ", and that would make CREATE INDEX or a later INSERT fail."
	switch raising := c.table.FailingPart(key); {
	case !c.table.Immutable(key):
		return ""
	case raising != nil:
		return "No index on this expression is proposed: " + c.quote(raising.SQL) + " may raise an error for some row" + harm
	case c.table.MayBeLong(key):
		return "No B-tree on " + c.quote(key.SQL) + " is proposed: a value may be larger than about 2,700 bytes" + harm
	default:
		return ""
	}
}

// castCaveat warns where a plan alone cannot tell a varchar from a column that is truly cast.
func castCaveat(c *scanCase, d *indexing.Candidate) string {
	for _, term := range d.Served {
		wasCast := term.IsOnColumn() && !slices.Contains(term.Args, term.Key)
		comparesText := term.Value != nil && term.Value.Type == "text"
		if c.table.Root == nil && wasCast && comparesText {
			return "The index works only if " + term.Key.SQL + " is a varchar. If it has another type, remove its cast to text, which prevents the use of an index on it."
		}
	}
	return ""
}
