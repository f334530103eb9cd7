package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

var slowReadsRule = &Rule{
	Name: "slow-reads", Topic: resources, checkPlan: slowReads, secondary: true,
	When: "Reads take half of the time, at 1 ms or more each",
}

var coldCacheRule = &Rule{
	Name: "cold-cache", Topic: resources, secondary: true,
	When: "At least 1,000 buffers, and 80% of all buffers, come from outside shared buffers, not counting full scans. " +
		"If reads are timed, they take at least 25% of the time",
	Fix: "Run it again",
}

// slowReads finds a run that waits for storage, or that found few of its pages in shared buffers.
func slowReads(r *review) []Finding {
	p := r.Plan
	if p.Total.Buffers[plan.SharedRead] < leastBlocks {
		return nil
	}
	waited := p.Root.Fields.Number("I/O Read Time").Plus(p.Root.Fields.Number("Shared I/O Read Time"))
	waited.Known = waited.Value > 0 // it is printed as zero where it is not timed
	all, missed := p.Total.Buffers.Shared(), p.Total.Buffers[plan.SharedRead]
	// The server adds up the time of all processes.
	wall := min(elapsedMS(p), waited.Value/p.Processes())
	if each := waited.Value / float64(missed); each >= slowReadMS && wall >= elapsedMS(p)/2 {
		coldest, _ := mostRead(p, func(*plan.Node) bool { return true })
		return []Finding{{
			Title: "Reads from disk take most of the time", Node: coldest, Table: coldest.Relation, Stake: plan.Work{MS: wall},
			Message: fmt.Sprintf("%s of %s come from disk, at %s each. %s The storage is slow or at its limit of I/O. "+
				"Read fewer pages, or give the server more memory to cache them.", units.Count(missed), units.Plural(all, "buffer"), units.MS(each), describeWaiting(r, waited, wall)),
		}}
	}
	// A large full scan bypasses the cache by design.
	coldest, stake := mostRead(p, func(n *plan.Node) bool { return (n.IsScan() || n.Index != "") && n.Type != "Seq Scan" })
	reads := stake.Buffers[plan.SharedRead]
	quick := waited.Known && wall < leastWaitingShare*p.Total.MS
	if reads < leastColdReads || float64(reads) < leastColdShare*float64(all) || quick {
		return nil
	}
	return []Finding{{
		Rule: coldCacheRule.Name, Title: "The cache is cold", Node: coldest, Table: coldest.Relation, Stake: stake,
		Message: sentences(fmt.Sprintf("%s of %s were not in shared buffers, and came from the system's cache or from disk.", units.Count(reads), units.Plural(all, "buffer")),
			describeWaiting(r, waited, wall), "Run the query again, because it may be faster with a warm cache. If as many buffers are still not cached, these pages do not stay in shared_buffers."),
	}}
}

func describeWaiting(r *review, waited plan.Figure, wall float64) string {
	switch count := r.Plan.Processes(); {
	case !waited.Known:
		return ""
	case count > 1:
		return fmt.Sprintf("Reading them takes about %s in each of %s.", units.MS(wall), units.Plural(count, "process", "processes"))
	default:
		return "Reading them takes " + units.MS(wall) + "."
	}
}

// mostRead returns the node that read the most, of those that count, and the work of all those that read anything.
func mostRead(p *plan.Plan, counts func(*plan.Node) bool) (most *plan.Node, work plan.Work) {
	most = p.Root
	var record int64
	for _, n := range p.Nodes {
		reads := n.Self.Buffers[plan.SharedRead]
		if reads == 0 || !counts(n) {
			continue
		}
		work.Add(&n.Self)
		if reads > record {
			most, record = n, reads
		}
	}
	return most, work
}
