package parse

import (
	"strings"

	"example.com/hotleaf/plan"
)

// A counterName is one count of a line such as "Buffers: shared hit=1 read=2, temp read=3".
type counterName struct{ line, scope, name string }

var counterKeys = map[counterName]string{
	{"Buffers", "shared", "hit"}:     plan.SharedHit.String(),
	{"Buffers", "shared", "read"}:    plan.SharedRead.String(),
	{"Buffers", "shared", "dirtied"}: plan.SharedDirtied.String(),
	{"Buffers", "shared", "written"}: plan.SharedWritten.String(),
	{"Buffers", "local", "hit"}:      plan.LocalHit.String(),
	{"Buffers", "local", "read"}:     plan.LocalRead.String(),
	{"Buffers", "local", "dirtied"}:  plan.LocalDirtied.String(),
	{"Buffers", "local", "written"}:  plan.LocalWritten.String(),
	{"Buffers", "temp", "read"}:      plan.TempRead.String(),
	{"Buffers", "temp", "written"}:   plan.TempWritten.String(),

	{"I/O Timings", "", "read"}:              "I/O Read Time",
	{"I/O Timings", "", "write"}:             "I/O Write Time",
	{"I/O Timings", "shared/local", "read"}:  "I/O Read Time",
	{"I/O Timings", "shared/local", "write"}: "I/O Write Time",
	{"I/O Timings", "shared", "read"}:        "Shared I/O Read Time",
	{"I/O Timings", "shared", "write"}:       "Shared I/O Write Time",
	{"I/O Timings", "local", "read"}:         "Local I/O Read Time",
	{"I/O Timings", "local", "write"}:        "Local I/O Write Time",
	{"I/O Timings", "temp", "read"}:          "Temp I/O Read Time",
	{"I/O Timings", "temp", "write"}:         "Temp I/O Write Time",

	{"WAL", "", "records"}:     "WAL Records",
	{"WAL", "", "fpi"}:         "WAL FPI",
	{"WAL", "", "bytes"}:       "WAL Bytes",
	{"WAL", "fpi", "bytes"}:    "WAL FPI Bytes",
	{"WAL", "buffers", "full"}: "WAL Buffers Full",

	{"Prefetch", "", "avg"}:      "Average Prefetch Distance",
	{"Prefetch", "", "max"}:      "Max Prefetch Distance",
	{"Prefetch", "", "capacity"}: "Prefetch Capacity",
	{"I/O", "", "count"}:         "I/O Count",
	{"I/O", "", "waits"}:         "I/O Waits",
	{"I/O", "", "size"}:          "Average I/O Size",
	{"I/O", "", "in-progress"}:   "Average I/Os In Progress",

	// In "capacity=1 distinct keys=2 lookups=3 hit percent=4%", a bare word is read as the scope of all counts up to the next.
	{"Estimates", "", "capacity"}:        "Estimated Capacity",
	{"Estimates", "distinct", "keys"}:    "Estimated Distinct Lookup Keys",
	{"Estimates", "distinct", "lookups"}: "Estimated Lookups",
	{"Estimates", "hit", "percent"}:      "Estimated Hit Percent",

	{"Heap Blocks", "", "exact"}: "Exact Heap Blocks",
	{"Heap Blocks", "", "lossy"}: "Lossy Heap Blocks",
	{"Tuples", "", "inserted"}:   "Tuples Inserted",
	{"Tuples", "", "updated"}:    "Tuples Updated",
	{"Tuples", "", "deleted"}:    "Tuples Deleted",
	{"Tuples", "", "skipped"}:    "Tuples Skipped",
	{"Memory", "", "used"}:       "Memory Used",
	{"Memory", "", "allocated"}:  "Memory Allocated",

	{"Trigger", "", "time"}:         "Time",
	{"Trigger", "", "calls"}:        "Calls",
	{"Serialization", "", "time"}:   "Time",
	{"Serialization", "", "output"}: "Output Volume",
	{"Serialization", "", "format"}: "Format",
}

// readCounters appends the counts of a line. One that it does not know is kept under the line's words.
func readCounters(fields plan.Fields, line, text string) (all plan.Fields, ok bool) {
	scope := ""
	for word := range strings.FieldsSeq(text) {
		name, value, isCount := strings.Cut(strings.TrimSuffix(word, ","), "=")
		if !isCount {
			if ok = word == "ms" && ok; !ok {
				scope = word
			}
			continue
		}
		key, known := counterKeys[counterName{line, scope, name}]
		if !known {
			key = strings.Join(strings.Fields(line+" "+scope+" "+name), " ")
		}
		fields, ok = append(fields, plan.Field{Key: key, Value: strings.TrimSuffix(strings.TrimSuffix(value, "kB"), "%")}), value != ""
	}
	return fields, ok
}

// readTrigger reads "Trigger name for constraint name on table: time=1.2 calls=3", where each name is optional.
func readTrigger(text string) (plan.Fields, bool) {
	colon := strings.LastIndex(text, ": ")
	if !strings.HasPrefix(text, "Trigger ") || colon < 0 || !strings.Contains(text[colon:], " calls=") {
		return nil, false
	}
	names, table := text[len("Trigger"):colon], ""
	if on := strings.LastIndex(names, " on "); on > 0 {
		names, table = names[:on], names[on+len(" on "):]
	}
	name, constraint, _ := strings.Cut(names, " for constraint ")
	fields := pairsToFields("Trigger Name", strings.TrimSpace(name), "Constraint Name", constraint, "Relation", table)
	return readCounters(fields, "Trigger", text[colon+1:])
}

// withSharedHits adds the count that the text form omits at zero, and that tells a reader that buffers were counted.
func withSharedHits(fields plan.Fields) plan.Fields {
	if _, ok := fields.Get(plan.SharedHit.String()); ok {
		return fields
	}
	for counter := plan.SharedRead; counter <= plan.TempWritten; counter++ {
		if _, ok := fields.Get(counter.String()); ok {
			return append(pairsToFields(plan.SharedHit.String(), "0"), fields...)
		}
	}
	return fields
}
