package parse

import (
	"cmp"
	"strings"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/lazyregexp"
)

// readDetail appends the fields that JSON has for the text line "key: value".
// A line of an unknown shape is kept as it is.
func readDetail(fields plan.Fields, key, value string) plan.Fields {
	var read plan.Fields
	switch key {
	case "Output", "Sort Key", "Presorted Key", "Group Key", "Hash Key", "Conflict Arbiter Indexes", "Params Evaluated":
		return append(fields, listField(key, splitList(value)))
	case "Buffers", "I/O Timings", "WAL", "Heap Blocks", "Tuples", "Memory", "Prefetch", "I/O", "Estimates":
		if all, ok := readCounters(fields, key, value); ok {
			return all
		}
	case "Sort Method", "Buckets", "Batches", "Planned Partitions", "Peak Memory Usage", "Hits", "Storage":
		read = readLabelled(key, value)
	case "Full-sort Groups", "Pre-sorted Groups":
		read = readSortGroups(key, value)
	case "Sampling":
		read = readSampling(value)
	case "Settings":
		read = readSettings(value)
	case "Options", "Timing":
		read = readJITList(key, value)
	default:
		if name, ok := durationKeys[key]; ok {
			if ms, unit := cutNumber(value); ms != "" && strings.HasPrefix(unit, " ms") {
				key, value = name, ms
			}
		}
	}
	if read != nil {
		return append(fields, read...)
	}
	return append(fields, plan.Field{Key: key, Value: value})
}

var durationKeys = map[string]string{
	"Planning Time": "Planning Time", "Planning time": "Planning Time", "Execution Time": "Execution Time",
	"Execution time": "Execution Time", "Total runtime": "Total Runtime", "Subplan Duration": "Subplan Duration",
}

func pairsToFields(pairs ...string) plan.Fields {
	fields := make(plan.Fields, 0, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			fields = append(fields, plan.Field{Key: pairs[i], Value: pairs[i+1]})
		}
	}
	return fields
}

func listField(key string, values []string) plan.Field {
	items := make(plan.Fields, len(values))
	for i, value := range values {
		items[i].Value = value
	}
	return plan.Field{Key: key, Items: items}
}

var labelKeys = map[string]string{
	"Batches": "HashAgg Batches", "Memory Usage": "Peak Memory Usage", "Hits": "Cache Hits",
	"Misses": "Cache Misses", "Evictions": "Cache Evictions", "Overflows": "Cache Overflows",
}

// tightLabel finds a label that has lost one of the two spaces before it.
var tightLabel = lazyregexp.New(`(\d|\)|kB|sort|merge) ([A-Z][A-Za-z ]*: )`)

// readLabelled reads several "Label: value" on one line, with two spaces between them.
func readLabelled(key, value string) plan.Fields {
	var fields plan.Fields
	if strings.Count(value, ": ") > strings.Count(value, "  ") {
		value = tightLabel().ReplaceAllString(value, "$1  $2")
	}
	for part := range strings.SplitSeq(key+": "+value, "  ") {
		label, text, ok := strings.Cut(strings.TrimSpace(part), ": ")
		if !ok {
			return nil
		}
		text = strings.TrimSpace(strings.TrimSuffix(text, "kB"))
		switch {
		case label == "Memory" || label == "Disk":
			fields = append(fields, pairsToFields("Sort Space Used", text, "Sort Space Type", label)...)
		case key == "Buckets" && (label == "Buckets" || label == "Batches"):
			final, original, _ := strings.Cut(strings.TrimSuffix(text, ")"), " (originally ")
			fields = append(fields, pairsToFields("Hash "+label, final, "Original Hash "+label, cmp.Or(original, final))...)
		default:
			fields = append(fields, plan.Field{Key: cmp.Or(labelKeys[label], label), Value: text})
		}
	}
	return fields
}

func readSortGroups(key, value string) plan.Fields {
	parts := readLabelled(key, value)
	if parts == nil {
		return nil
	}
	methods := splitList(parts.Text("Sort Method") + parts.Text("Sort Methods"))
	group := append(pairsToFields("Group Count", parts.Text(key)), listField("Sort Methods Used", methods))
	for _, space := range [...]string{"Memory", "Disk"} {
		used := pairsToFields("Average Sort Space Used", parts.Text("Average "+space), "Peak Sort Space Used", parts.Text("Peak "+space))
		if len(used) > 0 {
			group = append(group, plan.Field{Key: "Sort Space " + space, Items: used})
		}
	}
	return plan.Fields{{Key: key, Items: group}}
}

func readSampling(value string) plan.Fields {
	call, seed, _ := cutOutside(value, " REPEATABLE (")
	method, arguments, ok := strings.Cut(call, " (")
	if !ok {
		return nil
	}
	fields := append(pairsToFields("Sampling Method", method), listField("Sampling Parameters", splitList(strings.TrimSuffix(arguments, ")"))))
	return append(fields, pairsToFields("Repeatable Seed", strings.TrimSuffix(seed, ")"))...)
}

var settingName = lazyregexp.New(`(?:^|', )([\w.]+) = '`)

// readSettings goes by the names, since the server does not escape quotes in the values.
func readSettings(value string) plan.Fields {
	names := settingName().FindAllStringSubmatchIndex(value, -1)
	if len(names) == 0 || names[0][0] != 0 {
		return nil
	}
	settings := make(plan.Fields, len(names))
	for i, name := range names {
		text := strings.TrimSuffix(value[name[1]:], "'")
		if i+1 < len(names) {
			text = value[name[1]:names[i+1][0]]
		}
		settings[i] = plan.Field{Key: value[name[2]:name[3]], Value: text}
	}
	return plan.Fields{{Key: "Settings", Items: settings}}
}

var jitItem = lazyregexp.New(`^(\w+) (true|false|[\d.]+)(?: ms)?(?: \(Deform ([\d.]+) ms\))?$`)

func readJITList(key, value string) plan.Fields {
	items := plan.Fields{}
	for _, part := range splitList(value) {
		switch m := jitItem().FindStringSubmatch(part); {
		case m == nil:
			return nil
		case m[3] != "":
			items = append(items, plan.Field{Key: m[1], Items: pairsToFields("Deform", m[3], "Total", m[2])})
		default:
			items = append(items, plan.Field{Key: m[1], Value: m[2]})
		}
	}
	return plan.Fields{{Key: key, Items: items}}
}
