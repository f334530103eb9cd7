package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/internal/design"
	"example.com/hotleaf/plan/units"
)

// routeFinding starts a finding with the waste that the route would avoid.
func (c *scanCase) routeFinding(rt route) *Finding {
	table, l := c.tableName(), rt.loss
	f := c.finding("filter-discards", "A filter discards most rows of "+table)
	f.Stake = rt.stake
	read, took := units.Plural(c.read(), "row"), "That takes "+c.cost(&rt.stake)+"."
	switch {
	case c.isRepeated():
		f.Rule, f.Title = "repeated-scan", table+" is scanned whole for each outer row"
		f.Message = fmt.Sprintf("The scan of %s is started %s times, and reads %s in all, to find those with %s. %s",
			c.name(), units.Count(c.starts), read, c.quoteTerms(slices.Concat(c.filtered, rt.joined)), took)
	case rt.kind == pastFilter:
		f.Message = c.filterSymptom()
	case rt.kind == pastLimit:
		f.Rule, f.Title = "limit-walk", "LIMIT walks the wrong index of "+table
		f.Message = fmt.Sprintf("To find %s with %s, the scan walks %s in order, past %s. %s",
			units.Plural(c.rows, "row"), c.quoteTerms(c.filtered), c.costliest.Index, units.Plural(c.removed, "other"), took)
	case rt.kind == pastIndex:
		f.Rule, f.Title = "column-order", "An index of "+table+" is read far beyond its matches"
		f.Message = c.overreadSymptom()
	case rt.kind == fromJoin && l.kind == atLimit:
		f.Rule, f.Title = "join-discards", "All of "+table+" is joined for a few rows"
		f.Message = fmt.Sprintf("%s are read from %s and joined on %s, before LIMIT keeps %s. %s", read, c.name(), c.joinKeys(rt), units.Count(l.out), took)
	case rt.kind == fromJoin:
		f.Rule, f.Title = "join-discards", "A join discards most rows of "+table
		f.Message = fmt.Sprintf("%s are read from %s to be joined on %s, and the join has a use for %s of them. %s",
			read, c.name(), c.joinKeys(rt), units.Percent(l.kept()), took)
	case rt.kind == inOrder:
		f.Rule, f.Title, f.Node = "sort-before-limit", "A sort of "+table+" stops LIMIT from ending early", l.at
		f.Message = fmt.Sprintf("%s from %s are read and sorted, so that LIMIT can keep %s. %s", units.Plural(c.rows, "row"), c.name(), units.Count(l.out), took)
	default:
		f.Rule, f.Title = "min-max", "min() or max() reads all of "+table
		f.Message = fmt.Sprintf("%s are read from %s to find the least or greatest %s. %s", read, c.name(), c.quote(rt.ask.Order[0].SQL), took)
	}
	if rt.kind > pastIndex && c.discards() && !c.isRepeated() {
		f.Message = sentences(f.Message, "Before that, the filter "+c.quoteTerms(c.filtered)+" discards "+units.Percent(c.discarded())+" of what is read.")
	}
	return f
}

// isRepeated reports whether a whole table is read again for each of many outer rows.
func (c *scanCase) isRepeated() bool {
	const leastLoops = 10
	return c.costliest.Type == "Seq Scan" && c.starts >= leastLoops
}

func (c *scanCase) joinKeys(rt route) string { return units.List(columnsRead(rt.joined), 4) }

func columnsRead(terms []*design.Term) (columns []string) {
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
		units.Plural(c.read(), "row"), c.name(), filter, units.Percent(c.discarded()), c.cost(&c.work)), c.equallyBad())
}

// equallyBad says so when most leaves share the fault, which is why none of them is hot.
func (c *scanCase) equallyBad() string {
	bad, scans := 0, c.scanGroup.scans
	for _, n := range scans {
		if removed := n.RowsRemoved(); removed > 0 && removed >= 0.9*(removed+n.Rows().Value) {
			bad++
		}
	}
	if bad < 3 || 2*bad <= len(scans) {
		return ""
	}
	return fmt.Sprintf("Most leaves are equally bad (%s of %s), so the cure belongs on the parent table.", units.Count(bad), units.Count(len(scans)))
}

// nameTheIndex says what the proposed indexes would do, and makes their lack the title where the catalog confirms it.
func (c *scanCase) nameTheIndex(f *Finding, rt route, d *design.Design) {
	first, keys := d.Indexes[0], c.keysOf(d.Indexes)
	kind, does := "index", "finds the rows that are needed directly"
	switch class := first.Keys[0].Class; {
	case len(d.Served) == 1 && d.Served[0].Test == design.Either:
		does = "lets every arm of the OR be searched for, without which no index is used"
		if len(d.Indexes) > 1 {
			keys = "each of " + keys
		}
	case first.Extension != "" || len(d.Served) == 1 && d.Served[0].Test == design.Pattern:
		kind, does = "trigram index", "can search for the middle of a text, which a B-tree cannot"
		if f.Rule == "filter-discards" {
			f.Rule = "like-trigram"
		}
	case first.Method == "brin":
		kind, does = "BRIN index", "is tiny, and is enough as long as the rows stay in that column's order"
	case first.Method != "btree":
		kind = map[string]string{"gin": "GIN index", "gist": "GiST index"}[first.Method]
	case class != "":
		kind = "pattern index"
	case d.Ordered:
		does = "has the rows in order, so the scan stops as soon as it has enough"
	case rt.kind == pastLimit && rt.ask.Order == nil:
		does += ". Add the columns of the ORDER BY after it, which the plan does not show"
	case rt.kind == fromJoin || c.isRepeated():
		does = "makes that a short search for each row of the other side"
	}
	if first.Include != nil {
		kind = "covering index"
	}
	article := "A "
	if kind == "index" {
		article = "An "
	}
	f.offer = article + kind + " on " + keys + " " + does + "."
	if first.Include != nil {
		f.offer += " It includes " + units.List(first.Include, 5) + ", since visits to the table would be most of what is left."
	}
	if c.table.Leaf != nil && rt.kind != pastLimit && rt.kind != pastIndex {
		f.Title = c.tableName() + " has no " + kind + " on " + keys
	}
	if first.Predicate != "" {
		f.offer += " It holds only the rows with " + c.quote(first.Predicate) + "."
	}
	f.offer = sentences(f.offer, c.castCaveat(d), c.buildCaveat(d))
}

// buildCaveat warns of rows that the index could not take.
func (c *scanCase) buildCaveat(d *design.Design) string {
	for _, key := range d.Keys() {
		switch {
		case c.table.MayFail(key):
			return "A row whose value cannot be cast fails the build, and later its own insert."
		case d.Indexes[0].Method == "btree" && c.table.MayBeLong(key):
			return "A value of over about 2,700 bytes in " + key.SQL + " fails the build, and later its own insert. A hash index has no such limit, but serves only =."
		}
	}
	return ""
}

// castCaveat warns where a plan alone cannot tell a varchar from a column that is truly cast.
func (c *scanCase) castCaveat(d *design.Design) string {
	for _, term := range d.Served {
		if c.table.Root == nil && term.IsOnColumn() && !slices.Contains(term.Args, term.Key) && term.Value != nil && term.Value.Type == "text" {
			return "That holds if " + term.Key.SQL + " is a varchar. If not, its cast to text hides any index on it, and has to go."
		}
	}
	return ""
}
