package advice

import (
	"fmt"
	"slices"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/catalog"
	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/partition"
	"example.com/hotleaf/plan/units"
)

var hotLeafRule = &Rule{
	Name: "hot-leaf", Topic: resources, checkPlan: hotLeaves,
	When: "A partition is hot, and none of the [known causes](#why-a-partition-is-hot) explains it",
}

// A Cause is why a leaf is hot.
type Cause struct {
	// Name is that of the rule which reports it.
	Name    string
	Summary string // one short sentence
	// Confirmed is false for what a plan alone makes likely. The evidence then says what would confirm it.
	Confirmed bool

	title    string // what follows the leaves' names in a finding's title
	evidence string
	// onlyLarger is true if the leaf has no fault of its own, and only more of the same work as its siblings.
	onlyLarger bool
	fix        *Fix
}

// A leafCase is a hot leaf beside a typical sibling.
type leafCase struct {
	*partition.Leaf
	scan    *plan.Node
	read    float64 // rows that its scans returned or discarded
	sibling *partition.Leaf
}

// diagnoseHotLeaves returns the cause for each hot leaf that has a known one.
func diagnoseHotLeaves(r *review) map[*partition.Leaf]Cause {
	causes, typical := map[*partition.Leaf]Cause{}, map[*partition.Table]*partition.Leaf{}
	for _, leaf := range r.Partitions.Hot {
		if typical[leaf.Table] == nil {
			typical[leaf.Table] = typicalLeaf(leaf.Table)
		}
		s := leafCase{Leaf: leaf, scan: leaf.MainScan(), read: rowsRead(leaf), sibling: typical[leaf.Table]}
		if cause := s.diagnose(r); cause.Name != "" {
			causes[leaf] = cause
		}
	}
	return causes
}

// hotLeaves reports each hot leaf under the rule of its cause. Leaves of one table with one cause make one finding.
func hotLeaves(r *review) []Finding {
	type kind struct {
		table *partition.Table
		cause string
	}
	var findings []Finding
	places, labels := map[kind]int{}, map[kind][]string{}
	for _, leaf := range r.Partitions.Hot {
		cause, diagnosed := r.causes[leaf]
		if !diagnosed {
			cause = Cause{title: "hot, and the cause is not known", evidence: "The cause is not a missing index, dead rows, or the number of rows in this partition."}
		}
		k := kind{leaf.Table, cause.Name}
		labels[k] = append(labels[k], leaf.Name())
		at, known := places[k]
		if !known {
			at, places[k] = len(findings), len(findings)
			findings = append(findings, Finding{
				Rule: cause.Name, Hot: true, Table: leaf.Table.Name, Node: leaf.MainScan(), Fix: cause.fix,
				Message: fmt.Sprintf("%s takes %s, %s a typical partition. %s", leaf.Name(), r.cost(&leaf.Work), units.Ratio(leaf.Factor), cause.evidence),
			})
		}
		f := &findings[at]
		f.Stake.Add(&leaf.Work)
		if known && f.Fix != nil && cause.fix != nil {
			onlyIndexes := f.Fix.buildsIndexes() && cause.fix.buildsIndexes()
			f.Fix = f.Fix.And(cause.fix)
			if !onlyIndexes {
				// If a fix has Indexes, finish builds its statements from those alone. That would lose a REINDEX or an ATTACH.
				f.Fix.Indexes = nil
			}
		}
		// Such a leaf has the fault of all its siblings, if any, and that is reported instead.
		if cause.Name == "" || cause.onlyLarger {
			f.symptomIn = topOf(f.Node)
		}
		f.Title = units.List(labels[k], 2) + ": " + cause.title
	}
	return findings
}

func rowsRead(leaf *partition.Leaf) float64 {
	rows := leaf.Rows.Value
	for _, scan := range leaf.Scans {
		rows += scan.RowsRemoved()
	}
	return rows
}

// typicalLeaf returns the leaf with the median work, of those that ran and are not hot.
func typicalLeaf(table *partition.Table) *partition.Leaf {
	work := func(leaf *partition.Leaf) float64 { return table.Measure.Of(&leaf.Work) }
	// A hot leaf is hot against such siblings, so there is at least one.
	usual := slices.DeleteFunc(slices.Clone(table.Leaves), func(leaf *partition.Leaf) bool { return leaf.Hot || leaf.Large || work(leaf) <= 0 })
	amounts := lists.Map(usual, work)
	slices.Sort(amounts)
	median := amounts[len(amounts)/2]
	return usual[slices.IndexFunc(usual, func(leaf *partition.Leaf) bool { return work(leaf) == median })]
}

// diagnose tries the causes in order. Dead rows come before the choice of index, which they often spoil.
func (s leafCase) diagnose(r *review) Cause {
	byIndex := s.indexCause(r)
	if byIndex.Name == indexMissingRule.Name && byIndex.Confirmed {
		return byIndex
	}
	for _, cause := range [...]Cause{s.deadEntries(), byIndex, s.heapFetches(r), s.dataSkew()} {
		if cause.Name != "" {
			return cause
		}
	}
	return Cause{}
}

func (s leafCase) deadEntries() Cause {
	var sign string
	live := (s.read + s.RowsMargin) / max(1, s.Loops.Value)
	entries, fetches := bitmapEntries(s.scan), s.HeapFetches.Value/max(1, s.Loops.Value)
	pages := float64(s.scan.Self.Buffers.Shared()) / max(1, s.scan.Actual.Loops)
	counted := s.Facts != nil && s.Facts.DeadRows >= leastDead && s.Facts.DeadRows >= s.Facts.LiveRows
	sparse := s.scan.Type == "Seq Scan" && pages >= leastDead && live < pages*sparseRowsAPage
	switch {
	case entries >= leastDead && entries > deadFactor*live && !limited(s.scan):
		sign = fmt.Sprintf("In each loop the index returns %s, but only %s of them point to a live row.",
			units.Plural(entries, "entry", "entries"), units.Count(s.read/s.Loops.Value))
	case fetches >= leastDead && fetches > deadFactor*live:
		sign = fmt.Sprintf("In each loop it checks %s in the table, but only %s of them are live.",
			units.Plural(fetches, "entry", "entries"), units.Count(s.read/s.Loops.Value))
	case counted || sparse:
		sign = fmt.Sprintf("Each loop reads %s for %s.", units.Plural(pages, "buffer"), units.Plural(s.read/max(1, s.Loops.Value), "live row"))
	default:
		return Cause{}
	}
	c := Cause{
		Name: deadEntriesRule.Name, title: "dead rows are read", Summary: "It is reading dead rows.",
		Confirmed: s.Facts != nil && s.Facts.DeadRows >= leastDead, fix: maintain("VACUUM (ANALYZE)", s.name()),
	}
	if c.Confirmed {
		c.evidence = fmt.Sprintf("%s The server counts %s in this partition. Last vacuum: %s.",
			sign, units.Plural(s.Facts.DeadRows, "dead row"), units.Moment(s.Facts.LastVacuum))
	} else {
		c.Summary = "It is likely reading dead rows."
		c.evidence = sign + " Dead rows are the likely cause; n_dead_tup in pg_stat_user_tables would confirm it."
	}
	c.evidence += " " + VacuumCaveat(s.Facts)
	return c
}

// bitmapEntries returns how many index entries a loop of a bitmap scan on one index was given.
func bitmapEntries(scan *plan.Node) float64 {
	inputs := scan.Inputs()
	byOneIndex := len(inputs) == 1 && inputs[0].Index != ""
	if scan.Type == "Bitmap Heap Scan" && byOneIndex && !scan.Parallel {
		return inputs[0].Actual.Rows
	}
	return 0
}

// limited reports whether a Limit may have stopped the scan before it had used its whole bitmap.
func limited(scan *plan.Node) bool {
	above := topOf(scan).Parent
	return above != nil && above.Type == "Limit" && scan.Rows().Value > 0
}

func (s leafCase) heapFetches(r *review) Cause {
	rate := func(leaf *partition.Leaf) float64 { return leaf.HeapFetches.Value / max(1, rowsRead(leaf)) }
	if s.HeapFetches.Value < leastDead || rate(s.Leaf) < leastFetchRate || rate(s.sibling) >= rate(s.Leaf)/2 {
		return Cause{}
	}
	evidence := fmt.Sprintf("Its index-only scan had to check %s in the table, compared with %s for a typical partition, %s. "+
		"Such a scan can skip only the pages that VACUUM has marked all-visible. Last vacuum: ",
		units.Plural(s.HeapFetches.Value, "row"), units.Count(s.sibling.HeapFetches.Value), s.sibling.Name())
	if s.Facts != nil && !r.Server.Standby {
		evidence += units.Moment(s.Facts.LastVacuum) + "."
	} else {
		evidence += "see last_vacuum in pg_stat_user_tables, on the primary."
	}
	return Cause{
		Name: heapFetchesRule.Name, title: "the visibility map is out of date", Summary: "Its index-only scan often has to read the table.",
		Confirmed: true, evidence: evidence, fix: maintain("VACUUM", s.name()),
	}
}

func (s leafCase) dataSkew() Cause {
	usual := rowsRead(s.sibling)
	if s.read < leastSkewShare*s.Factor*max(1, usual) {
		return Cause{}
	}
	return Cause{
		Name: dataSkewRule.Name, title: "it has more rows than the others", Summary: "It has more rows than the other partitions.", Confirmed: true, onlyLarger: true,
		evidence: fmt.Sprintf("It reads %s, and a typical partition, %s, reads %s. So the extra work comes only from its size. "+
			"Make the scan cheaper on every partition, or split the partition.",
			units.Plural(s.read, "row"), s.sibling.Name(), units.Count(usual)),
	}
}

// name returns the leaf's name, with its schema if the plan or the catalog has that.
func (s leafCase) name() catalog.Name { return nameOf(s.scan, s.Facts) }
