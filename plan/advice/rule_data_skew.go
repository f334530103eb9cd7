package advice

import (
	"fmt"
	"strings"

	"example.com/hotleaf/plan/units"
)

var dataSkewRule = &Rule{
	Name: "data-skew", Topic: resources, checkPlan: unevenHash,
	When: "A hash partition is 3 times the size of the others, or a [hot partition](#why-a-partition-is-hot) is hot only because it has more rows",
	Fix:  "A partition key with more distinct values, or a fix that makes the scan cheaper on every partition",
}

// unevenHash finds a large leaf among hash partitions, which alone are meant to be even.
func unevenHash(r *review) (findings []Finding) {
	for _, leaf := range r.Partitions.Leaves {
		if !leaf.Large || leaf.Facts == nil || !strings.HasPrefix(leaf.Facts.Bounds, "FOR VALUES WITH") {
			continue
		}
		sibling := typicalLeaf(leaf.Table)
		if sibling.Facts == nil || leaf.Facts.Bytes < unevenFactor*sibling.Facts.Bytes || !r.matters(&leaf.Work) {
			continue
		}
		findings = append(findings, Finding{
			Title: "The hash partitions of " + leaf.Table.Name + " are uneven", Node: leaf.MainScan(), Table: leaf.Table.Name, Stake: leaf.Work,
			Message: fmt.Sprintf("%s has %s, but a typical partition, %s, has %s. Hash partitions are this uneven only if many rows have the same value in the partition key. "+
				"Choose a key with more distinct values.", leaf.Name(), units.Bytes(leaf.Facts.Bytes), sibling.Name(), units.Bytes(sibling.Facts.Bytes)),
		})
	}
	return findings
}
