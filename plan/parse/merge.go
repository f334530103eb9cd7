package parse

import (
	"slices"

	"example.com/hotleaf/plan"
)

// mergeLists gathers the lists that share a key into the first of them.
func mergeLists(fields plan.Fields, key string) plan.Fields {
	isList := func(f plan.Field) bool { return f.Key == key && f.Items != nil }
	first := slices.IndexFunc(fields, isList)
	if first < 0 {
		return fields
	}
	kept := fields[:first+1]
	for _, f := range fields[first+1:] {
		if isList(f) {
			kept[first].Items = append(kept[first].Items, f.Items...)
		} else {
			kept = append(kept, f)
		}
	}
	return kept
}

// mergeWorkers leaves one entry for each worker. Before PostgreSQL 13 a node
// prints its workers twice: once for their sorts, and once for their times.
func mergeWorkers(fields plan.Fields) plan.Fields {
	fields = mergeLists(fields, "Workers")
	i := slices.IndexFunc(fields, func(f plan.Field) bool { return f.Key == "Workers" && len(f.Items) > 1 })
	if i < 0 {
		return fields
	}
	var workers plan.Fields
	places := map[string]int{}
	for _, worker := range fields[i].Items {
		number := worker.Items.Text("Worker Number")
		place, seen := places[number]
		if !seen || number == "" {
			places[number] = len(workers)
			workers = append(workers, worker)
			continue
		}
		more := slices.DeleteFunc(worker.Items, func(f plan.Field) bool { return f.Key == "Worker Number" })
		workers[place].Items = append(workers[place].Items, more...)
	}
	fields[i].Items = workers
	return fields
}
