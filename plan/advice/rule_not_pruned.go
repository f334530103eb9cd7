package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/advice/indexing"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/units"
)

var notPrunedRule = &Rule{
	Name: "not-pruned", Topic: unusedIndex, checkPlan: notPruned, fixesExpressions: true,
	When: "The partition key is inside an expression, or at least 4 partitions are searched and 75% of them return no rows",
	Fix:  "A condition on the key itself",
}

// notPruned finds an Append that searches every leaf, though only a few have what it wants.
func notPruned(r *review) []Finding {
	var findings []Finding
	for _, g := range r.costly {
		n := g.costliest
		readsAll := g.leaf != nil && len(g.scans) >= max(2, len(g.leaf.Table.Leaves)) && g.top.Fields.Number("Subplans Removed").Value <= 0
		hasCondition := n.Fields.Text("Filter")+n.Fields.Text("Index Cond")+n.Fields.Text("Recheck Cond") != ""
		if !r.Plan.Analyzed || !readsAll || !hasCondition {
			continue
		}
		var wasted plan.Work
		empty := 0
		for _, scan := range g.scans {
			if scan.Actual.Rows == 0 && scan.RowsMargin() < mostHiddenRows {
				work := r.below(scan)
				wasted.Add(&work)
				empty++
			}
		}
		c := r.caseOf(g)
		term := wrappedKey(c)
		// Where the catalog shows the key to be wrapped, no more evidence is needed than some waste.
		keyIsWrapped := term != nil && c.table.Root != nil
		mostlyEmpty := len(g.scans) >= leastUnprunedLeaves && float64(empty) >= leastEmptyLeaves*float64(len(g.scans))
		costly := r.matters(&wasted) && (!r.Plan.HasBuffers || wasted.Buffers.Shared() >= leastBlocks)
		if !costly || !keyIsWrapped && !mostlyEmpty {
			continue
		}
		f := Finding{Title: "The partitions of " + g.tableName() + " are not pruned", Node: g.top, Table: g.tableName(), Stake: wasted}
		f.Message = fmt.Sprintf("%s are searched, and %s of them return no row. Those take %s. "+
			"A partition is skipped only when a condition compares the partition key itself with a value.", g.name(), units.Count(empty), r.cost(&wasted))
		if term != nil {
			what, how := describeWrapping(c, &indexing.Mismatch{Reason: c.table.Wrapping(term), Term: term})
			c.unpruned = true
			c.makeSargable(&f, term.Reads[0])
			f.Title, f.Stake = what+" on the partition key prevents pruning of "+g.tableName(), g.work
			f.Message = sentences(f.Message, "The query tests "+r.quote(term.Key.SQL)+".", cmp.Or(how, "Add a condition on the partition key itself."))
		} else {
			f.Message += " Add such a condition, if the application knows the value."
		}
		findings = append(findings, f)
	}
	return findings
}

// wrappedKey returns a condition that tests an expression of the partition key, or nil.
// Without a catalog, the key is taken to be the one column that the filter tests.
func wrappedKey(c *scanCase) *indexing.Term {
	for _, term := range c.filtered {
		wrapsColumn := term.Key != nil && !term.IsOnColumn() && len(term.Reads) == 1
		if !wrapsColumn || term.Test > indexing.Range {
			continue
		}
		if c.table.Root == nil {
			alone := lists.Every(c.filtered, func(other *indexing.Term) bool { return slices.Equal(other.Reads, term.Reads) })
			if alone && (isPeriod(term.Key) || c.table.Wrapping(term) == indexing.Arithmetic) {
				return term
			}
			continue
		}
		_, list, _ := strings.Cut(c.table.Root.PartitionKey, " ")
		if key := c.parse("ROW" + list); key.Expr != nil && slices.Contains(c.table.Reads(key.Expr), term.Reads[0]) {
			return term
		}
	}
	return nil
}
