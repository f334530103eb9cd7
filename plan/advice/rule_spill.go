package advice

import (
	"fmt"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/units"
)

var sortSpillRule = &Rule{
	Name: "sort-spill", Topic: resources, checkPlan: sortSpills, secondary: true,
	When: "A sort that needs 1 MB or more goes to disk",
	Fix:  "`work_mem`, if 512 MB is enough for all the nodes that spill",
}

var hashSpillRule = &Rule{
	Name: "hash-spill", Topic: resources, checkPlan: hashSpills, secondary: true,
	When: "A hash join or hash aggregate that needs 1 MB or more goes to disk",
	Fix:  "`work_mem`, if 512 MB is enough for all the nodes that spill",
}

func sortSpills(r *review) []Finding { return spills(r, "sort", isSort) }

func hashSpills(r *review) []Finding {
	return spills(r, "hash", func(n *plan.Node) bool { return n.Type == "Hash" || n.Type == "Aggregate" })
}

// spills makes one finding of all the nodes of one kind that outgrew work_mem.
func spills(r *review, kind string, isOfKind func(*plan.Node) bool) []Finding {
	var f Finding
	var count int
	var all, most float64
	for _, n := range r.Plan.Nodes {
		if !isOfKind(n) {
			continue
		}
		bytes := memoryWanted(n)
		if bytes == 0 {
			continue
		}
		if n.Type == "Hash" && n.Parent != nil {
			f.Stake.Add(&n.Parent.Self) // The join writes and reads the later batches.
		}
		f.Stake.Add(&n.Self)
		count++
		all += bytes
		if bytes > most {
			f.Node, most = n, bytes
		}
	}
	// Blocks repeat from run to run, where a stall elsewhere can shrink a share of the time.
	heavy := float64(f.Stake.Buffers.Temp()) >= max(leastBlocks, blocksOf(&r.Plan.Total)/4)
	trivial := r.Plan.Timed && !heavy && !r.matters(&f.Stake)
	if all < leastSpillBytes || trivial {
		return nil
	}
	message := fmt.Sprintf("%s does not fit in work_mem, and goes to temporary files", f.Node)
	if count > 1 {
		message += fmt.Sprintf(" (in total, %s do this)", units.Plural(count, "node"))
	}
	if written := f.Stake.Buffers[plan.TempWritten]; written > 0 {
		message += ", writing " + units.Plural(written, "page")
	}
	if r.Plan.Timed {
		message += ". That takes " + units.MS(f.Stake.MS)
	}
	advice, fix := moreMemory(most, all)
	f.Title, f.Message, f.Fix = "A "+kind+" spills to disk", message+". "+advice, fix
	return []Finding{f}
}

// memoryWanted estimates the bytes that a node would need so as not to spill, or returns 0 if it did not.
func memoryWanted(n *plan.Node) float64 {
	// A row takes more room in memory than in a file.
	const kB, rowOverhead, groupOverhead = 1024, 64, 160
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
	const megabyte = 1 << 20
	if all > mostWorkMem {
		return "To avoid that, the server would need about " + units.Bytes(int64(min(all, 1<<60))) +
			" of memory. That is too much, so reduce the number of rows or columns instead.", nil
	}
	size := 8
	for float64(size)*megabyte < largest {
		size *= 2
	}
	return fmt.Sprintf("A work_mem of %d MB should be enough. Set that for this query alone, since every sort and hash in every process may use that much memory.", size),
		&Fix{Settings: map[string]string{"work_mem": fmt.Sprintf("%dMB", size)}}
}
