package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan/advice/rewrite"
	"example.com/hotleaf/plan/units"
)

var distinctJoinRule = &Rule{
	Name: "distinct-join", Topic: queryShape, checkScan: joinOnlyForExistence,
	When: "A table is joined only to check that a matching row exists, and `DISTINCT` removes the copies",
	Fix:  "`EXISTS`",
}

// joinOnlyForExistence finds a join that multiplies rows, only for DISTINCT to take the copies away again.
func joinOnlyForExistence(c *scanCase) *Finding {
	at := slices.IndexFunc(c.discardsLater, func(d discard) bool { return d.kind == asDuplicates && d.joins != nil && d.fence == nil })
	if at < 0 {
		return nil
	}
	d := c.discardsLater[at]
	// Where few rows reach DISTINCT, their copies are not the cost.
	if d.in < leastRows && orAcrossTables(c) != nil {
		return nil
	}
	wanted := wantedAliases(c, d)
	if wanted == nil || slices.ContainsFunc(c.aliases(), func(alias string) bool { return slices.Contains(wanted, alias) }) {
		return nil
	}
	distinct := d.in
	if d.at.Type == "Unique" || hasGroupKey(d.at) && c.aggregation(d.at).distincts == nil {
		distinct = d.out
	}
	aim := c.aim()
	for _, g := range c.groupsBelow(d.at) {
		if len(wanted) == 1 && slices.Contains(g.aliases(), wanted[0]) {
			// For a row with no match, EXISTS looks up all that the filter discards of its part of the table.
			aim.Doubtful = (g.rows-distinct)/max(1, g.read())*c.removed > c.blocksBelow(d.at)
			distinct = min(distinct, g.rows)
		}
	}
	aim.Doubtful = aim.Doubtful || mayMatchLate(c.review, d.at, wanted)
	f := c.shapeFinding("The join to "+c.tableName()+" only tests that a row exists", d.at, distinct*blocksASearch)
	if f == nil || distinct*leastCopies > d.in {
		return nil
	}
	f.Message = fmt.Sprintf("The joins make %s, of which DISTINCT keeps at most %s, and no column of %s is in the result. That takes %s. "+
		"Write the join as EXISTS, which stops at the first match.", units.Plural(d.in, "row"), units.Count(distinct), c.tableName(), c.cost(&f.Stake))
	f.rewriteBy(rewrite.Exists, aim)
	return f
}

// wantedAliases returns the tables whose columns a DISTINCT keeps, or nil if that is not known.
func wantedAliases(c *scanCase, d discard) (aliases []string) {
	keys, ok := c.keys(d.at, "Group Key", "Output")
	if d.at.Type == "Unique" && keys == nil {
		keys, ok = c.keys(d.from, "Sort Key")
	}
	for _, key := range keys {
		aliases = append(aliases, key.Aliases()...)
	}
	slices.Sort(aliases)
	if !ok || slices.Contains(aliases, "") {
		return nil
	}
	return slices.Compact(aliases)
}
