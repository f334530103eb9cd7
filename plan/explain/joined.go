package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/hotleaf/plan"
)

// A joinedLine is one line of the text for several fields. It stands where the first of them does.
type joinedLine struct {
	keys  []string
	write func(plan.Fields) string // "" for no line
}

var joinedLineOf = indexByKey(
	counts("Buffers",
		count{"shared", "hit", "Shared Hit Blocks"}, count{"shared", "read", "Shared Read Blocks"},
		count{"shared", "dirtied", "Shared Dirtied Blocks"}, count{"shared", "written", "Shared Written Blocks"},
		count{"local", "hit", "Local Hit Blocks"}, count{"local", "read", "Local Read Blocks"},
		count{"local", "dirtied", "Local Dirtied Blocks"}, count{"local", "written", "Local Written Blocks"},
		count{"temp", "read", "Temp Read Blocks"}, count{"temp", "written", "Temp Written Blocks"}),
	ioTimings(),
	counts("WAL", count{"", "records", "WAL Records"}, count{"", "fpi", "WAL FPI"}, count{"", "bytes", "WAL Bytes"},
		count{"", "fpi bytes", "WAL FPI Bytes"}, count{"", "buffers full", "WAL Buffers Full"}),
	figures("Prefetch", figure{"avg=%.2f", "Average Prefetch Distance"}, figure{"max=%.0f", "Max Prefetch Distance"}, figure{"capacity=%.0f", "Prefetch Capacity"}),
	figures("I/O", figure{"count=%.0f", "I/O Count"}, figure{"waits=%.0f", "I/O Waits"},
		figure{"size=%.2f", "Average I/O Size"}, figure{"in-progress=%.2f", "Average I/Os In Progress"}),
	figures("Estimates", figure{"capacity=%.0f", "Estimated Capacity"}, figure{"distinct keys=%.0f", "Estimated Distinct Lookup Keys"},
		figure{"lookups=%.0f", "Estimated Lookups"}, figure{"hit percent=%.2f%%", "Estimated Hit Percent"}),
	counts("Heap Blocks", count{"", "exact", "Exact Heap Blocks"}, count{"", "lossy", "Lossy Heap Blocks"}),
	&joinedLine{[]string{"Tuples Inserted", "Tuples Updated", "Tuples Deleted", "Tuples Skipped"}, tuples},
	&joinedLine{[]string{"Sort Method", "Sort Space Used", "Sort Space Type"}, sortMethod},
	&joinedLine{[]string{"Storage", "Maximum Storage"}, storage},
	&joinedLine{[]string{"Memory Used", "Memory Allocated"}, plannerMemory},
	&joinedLine{[]string{"Sampling Method", "Sampling Parameters", "Repeatable Seed"}, sampling},
	&joinedLine{[]string{
		"Hash Buckets", "Original Hash Buckets", "Hash Batches", "Original Hash Batches", "Planned Partitions", "HashAgg Batches",
		"Cache Hits", "Cache Misses", "Cache Evictions", "Cache Overflows", "Peak Memory Usage", "Disk Usage",
	}, hashTable},
)

func indexByKey(lines ...*joinedLine) map[string]*joinedLine {
	byKey := map[string]*joinedLine{}
	for _, line := range lines {
		for _, key := range line.keys {
			byKey[key] = line
		}
	}
	return byKey
}

// A count is one part of a line such as "Buffers: shared hit=1 read=2, temp read=3".
type count struct{ scope, name, key string }

func counts(title string, parts ...count) *joinedLine {
	line := &joinedLine{write: func(fields plan.Fields) string {
		text, scope := "", ""
		for _, part := range parts {
			if fields.Number(part.key).Value == 0 {
				continue
			}
			if part.scope != scope {
				if text != "" {
					text += ","
				}
				text, scope = text+" "+part.scope, part.scope
			}
			value := fields.Text(part.key)
			if strings.HasSuffix(part.key, " Time") {
				value = milliseconds(value)
			}
			text += " " + part.name + "=" + value
		}
		if text == "" {
			return ""
		}
		return title + ":" + text
	}}
	for _, part := range parts {
		line.keys = append(line.keys, part.key)
	}
	return line
}

// A figure is one part of a line that keeps its zeros, such as "I/O: count=2 waits=0".
type figure struct{ format, key string }

// figures leaves the line out only if all its parts are zero.
func figures(title string, parts ...figure) *joinedLine {
	line := &joinedLine{write: func(fields plan.Fields) string {
		text, sum := title+":", 0.0
		for _, part := range parts {
			if number := fields.Number(part.key); number.Known {
				text, sum = text+" "+fmt.Sprintf(part.format, number.Value), sum+number.Value
			}
		}
		if sum == 0 {
			return ""
		}
		return text
	}}
	for _, part := range parts {
		line.keys = append(line.keys, part.key)
	}
	return line
}

// ioTimings names the shared buffers where the server times temporary files too, which it does from PostgreSQL 15 on.
func ioTimings() *joinedLine {
	const title = "I/O Timings"
	named := []count{
		{"shared", "read", "Shared I/O Read Time"}, {"shared", "write", "Shared I/O Write Time"},
		{"local", "read", "Local I/O Read Time"}, {"local", "write", "Local I/O Write Time"},
		{"temp", "read", "Temp I/O Read Time"}, {"temp", "write", "Temp I/O Write Time"},
	}
	under := func(scope string) *joinedLine {
		return counts(title, slices.Concat([]count{{scope, "read", "I/O Read Time"}, {scope, "write", "I/O Write Time"}}, named)...)
	}
	old, since15 := under(""), under("shared")
	return &joinedLine{old.keys, func(fields plan.Fields) string {
		if fields.Number("Temp I/O Read Time").Known {
			return since15.write(fields)
		}
		return old.write(fields)
	}}
}

var merged = counts("Tuples",
	count{"", "inserted", "Tuples Inserted"}, count{"", "updated", "Tuples Updated"},
	count{"", "deleted", "Tuples Deleted"}, count{"", "skipped", "Tuples Skipped"})

// tuples tells ON CONFLICT's count from those of MERGE.
func tuples(fields plan.Fields) string {
	if fields.Text("Conflicting Tuples") != "" {
		return labelled(fields, "Tuples Inserted", "Tuples Inserted", "")
	}
	return merged.write(fields)
}

// labelled writes "Label: value" for each field that is there. It takes a label, a key and a unit for each.
func labelled(fields plan.Fields, triples ...string) string {
	var parts []string
	for part := range slices.Chunk(triples, 3) {
		if value := fields.Text(part[1]); value != "" {
			parts = append(parts, part[0]+": "+value+part[2])
		}
	}
	return strings.Join(parts, "  ")
}

func sortMethod(fields plan.Fields) string {
	return labelled(fields, "Sort Method", "Sort Method", "", fields.Text("Sort Space Type"), "Sort Space Used", "kB")
}

func storage(fields plan.Fields) string {
	return labelled(fields, "Storage", "Storage", "", "Maximum Storage", "Maximum Storage", "kB")
}

func plannerMemory(fields plan.Fields) string {
	return "Memory: used=" + fields.Text("Memory Used") + "kB  allocated=" + fields.Text("Memory Allocated") + "kB"
}

func sampling(fields plan.Fields) string {
	text := "Sampling: " + fields.Text("Sampling Method") + " (" + fields.Text("Sampling Parameters") + ")"
	if seed := fields.Text("Repeatable Seed"); seed != "" {
		text += " REPEATABLE (" + seed + ")"
	}
	return text
}

// hashTable writes the line of a Hash, a Memoize or a hashed aggregate, which share the field for their memory.
func hashTable(fields plan.Fields) string {
	buckets, batches := fields.Text("Original Hash Buckets"), fields.Text("Original Hash Batches")
	if buckets != "" && (buckets != fields.Text("Hash Buckets") || batches != fields.Text("Hash Batches")) {
		buckets, batches = " (originally "+buckets+")", " (originally "+batches+")"
	} else {
		buckets, batches = "", ""
	}
	parts := []string{"Buckets", "Hash Buckets", buckets, "Batches", "Hash Batches", batches}
	if fields.Number("Planned Partitions").Value > 0 {
		parts = append(parts, "Planned Partitions", "Planned Partitions", "")
	}
	parts = append(parts, "Batches", "HashAgg Batches", "", "Hits", "Cache Hits", "", "Misses", "Cache Misses", "",
		"Evictions", "Cache Evictions", "", "Overflows", "Cache Overflows", "", "Memory Usage", "Peak Memory Usage", "kB")
	if fields.Number("HashAgg Batches").Value > 1 || fields.Number("Disk Usage").Value > 0 {
		parts = append(parts, "Disk Usage", "Disk Usage", "kB")
	}
	return labelled(fields, parts...)
}
