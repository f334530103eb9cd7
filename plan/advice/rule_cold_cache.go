package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// coldCache finds a run that found few of its pages in shared buffers. Full scans are left
// out, since a large one bypasses the cache by design.
func coldCache(r *review) []Finding {
	const leastReads, leastMissed, leastWaiting = 1000, 0.8, 0.25
	p := r.Plan
	if p.Total.Buffers[plan.SharedRead] < leastReads {
		return nil
	}
	var stake plan.Work
	var coldest *plan.Node
	for _, n := range p.Nodes {
		if reads := n.Self.Buffers[plan.SharedRead]; reads > 0 && (n.IsScan() || n.Index != "") && n.Type != "Seq Scan" {
			if stake.Add(&n.Self); coldest == nil || reads > coldest.Self.Buffers[plan.SharedRead] {
				coldest = n
			}
		}
	}
	reads, all := stake.Buffers[plan.SharedRead], p.Total.Buffers.Shared()
	waited := p.Root.Fields.Number("I/O Read Time").Plus(p.Root.Fields.Number("Shared I/O Read Time"))
	if reads < leastReads || float64(reads) < leastMissed*float64(all) || waited.Known && waited.Value < leastWaiting*p.Total.MS {
		return nil
	}
	message := fmt.Sprintf("%s of %s were not in shared buffers, and came from the system's cache or from disk. ",
		units.Count(reads), units.Plural(all, "buffer"))
	if waited.Known {
		message += "Reading them takes " + units.MS(waited.Value) + ". "
	}
	return []Finding{{
		Rule: "cold-cache", Title: "The cache is cold", Node: coldest, Stake: stake,
		Message: message + "Run it again before you trust its time. If the reads remain, these pages do not stay in shared_buffers.",
	}}
}
