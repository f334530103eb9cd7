package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

// spills finds sorts and hashes that outgrew work_mem. Those of one kind make one finding.
func spills(r *review) []Finding {
	const leastBytes = 1 << 20
	type total struct {
		largest     *plan.Node
		stake       plan.Work
		count       int
		bytes, most float64
	}
	var sorts, hashes total
	for _, n := range r.Plan.Nodes {
		bytes := memoryWanted(n)
		if bytes == 0 {
			continue
		}
		t := &hashes
		if isSort(n) {
			t = &sorts
		} else if n.Type == "Hash" && n.Parent != nil {
			t.stake.Add(&n.Parent.Self) // the join writes and reads the later batches
		}
		t.stake.Add(&n.Self)
		t.count++
		t.bytes += bytes
		if bytes > t.most {
			t.largest, t.most = n, bytes
		}
	}
	var findings []Finding
	for i, t := range [...]*total{&sorts, &hashes} {
		// Blocks repeat from run to run, where a stall elsewhere can shrink a share of the time.
		heavy := spilledBy(&t.stake) >= max(leastBlocks, blocksOf(&r.Plan.Total)/4)
		if t.bytes < leastBytes || r.Plan.Timed && !heavy && !r.matters(&t.stake) {
			continue
		}
		kind := [...]string{"sort", "hash"}[i]
		message := fmt.Sprintf("%s does not fit in work_mem, and goes to temporary files", t.largest)
		if t.count > 1 {
			message += fmt.Sprintf(" (%s do in all)", units.Plural(t.count, "node"))
		}
		if written := t.stake.Buffers[plan.TempWritten]; written > 0 {
			message += ", writing " + units.Plural(written, "block")
		}
		if r.Plan.Timed {
			message += ". That takes " + units.MS(t.stake.MS)
		}
		remedy, fix := moreMemory(t.most, t.bytes)
		findings = append(findings, Finding{
			Rule: kind + "-spill", Title: "A " + kind + " spills to disk", Node: t.largest, Stake: t.stake, Fix: fix, Message: message + ". " + remedy,
		})
	}
	return findings
}

// memoryWanted estimates the bytes that a node would need so as not to spill, or returns 0 if it did not.
func memoryWanted(n *plan.Node) float64 {
	// A row takes more room in memory than in a file.
	const kB, rowOverhead, groupOverhead = 1024, 64, 160
	if !isSort(n) && n.Type != "Hash" && n.Type != "Aggregate" {
		return 0
	}
	wanted := func(fs plan.Fields) float64 {
		peak := kB * fs.Number("Peak Memory Usage").Value
		switch batches, disk := fs.Number("Hash Batches").Value, kB*fs.Number("Disk Usage").Value; {
		case fs.Text("Sort Space Type") == "Disk":
			rows := n.Actual.Rows
			if inputs := n.Inputs(); len(inputs) == 1 {
				rows = inputs[0].Actual.Rows
			}
			return 2*kB*fs.Number("Sort Space Used").Value + rows*rowOverhead
		case groupOnDisk(fs) > 0:
			groups := max(1, fs.Items("Pre-sorted Groups").Number("Group Count").Value)
			return 2*kB*groupOnDisk(fs) + n.Rows().Value/groups*rowOverhead
		case batches > 1:
			// The batches are first planned from the estimate.
			return max(peak*batches, n.Estimate.Rows*(n.Estimate.Width+rowOverhead))
		case disk > 0:
			return max(2*peak, n.Actual.Rows*(n.Estimate.Width+groupOverhead))
		default:
			return 0
		}
	}
	most := wanted(n.Fields)
	for _, worker := range n.Fields.Items("Workers") {
		most = max(most, wanted(worker.Items))
	}
	return most
}

// groupOnDisk returns the kilobytes of the largest group that an incremental sort wrote to disk.
func groupOnDisk(fs plan.Fields) (most float64) {
	for _, kind := range [...]string{"Full-sort Groups", "Pre-sorted Groups"} {
		most = max(most, fs.Items(kind).Items("Sort Space Disk").Number("Peak Sort Space Used").Value)
	}
	return most
}

// moreMemory proposes a work_mem that holds the largest need, unless all the needs together are too much to ask.
func moreMemory(largest, all float64) (string, *Fix) {
	const megabyte, mostBytes = 1 << 20, 512 << 20
	if all > mostBytes {
		return "To avoid that, the server would want about " + units.Bytes(int64(min(all, 1<<60))) +
			" of memory, so give it fewer or narrower rows instead.", nil
	}
	size := 8
	for float64(size)*megabyte < largest {
		size *= 2
	}
	return fmt.Sprintf("A work_mem of %d MB should hold it. "+
			"Set that for this query alone, since every sort and hash in every process may take as much.", size),
		&Fix{Settings: map[string]string{"work_mem": fmt.Sprintf("%dMB", size)}}
}
