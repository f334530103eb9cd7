package report

import (
	"strings"

	"example.com/hotleaf/plan"
)

var fieldMeanings = map[string]string{
	"Heap Fetches":      "all loops; rows checked in the table",
	"Exact Heap Blocks": "all loops; table pages visited",
	"Lossy Heap Blocks": "all loops; pages in which every row had to be tested",
	"Index Searches":    "all loops; lookups in the index",
	"Index Cond":        "searched for in the index",
	"Recheck Cond":      "checked again on lossy pages",
	"Filter":            "applied to each row after it is read",
	"Join Filter":       "applied to each pair of rows",
	"Subplans Removed":  "partitions pruned at start-up",
	"Workers Planned":   "asked for",
	"Workers Launched":  "obtained",
	"Sort Space Used":   "kB",
	"Peak Memory Usage": "kB",
	"Disk Usage":        "kB",
	"Maximum Storage":   "kB",
	"Hash Batches":      "above 1 means it used disk",
	"HashAgg Batches":   "above 1 means it used disk",
	"Cache Hits":        "all loops",
	"Cache Misses":      "all loops",
	"WAL Records":       "all loops, with children",
	"WAL FPI":           "full page images",
	"WAL FPI Bytes":     "of full page images",
	"Replaces":          "the step that the planner removed",
	"I/O Count":         "read requests",
	"I/O Waits":         "read requests that caused a wait",
	"Average I/O Size":  "buffers in each read request",
	"WAL Bytes":         "all loops, with children",
}

func fieldMeaning(key string) string {
	switch {
	case strings.HasPrefix(key, "Rows Removed by"):
		return "per loop"
	case plan.IsIOTime(key):
		return "ms, all loops, with children"
	case strings.HasSuffix(key, "Time"):
		return "ms"
	default:
		return fieldMeanings[key]
	}
}
