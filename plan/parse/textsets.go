package parse

import (
	"slices"

	"example.com/hotleaf/plan"
)

// gatherGroupingSets turns an aggregate's several key lines into JSON's "Grouping Sets".
// A set starts at a Sort Key, at each Hash Key, and at a Group Key that follows a hashed set.
func gatherGroupingSets(fields plan.Fields) plan.Fields {
	isKey := func(f plan.Field) bool { return f.Key == "Group Key" || f.Key == "Hash Key" || f.Key == "Sort Key" }
	first := slices.IndexFunc(fields, isKey)
	if first < 0 {
		return fields
	}
	end := first + 1
	for end < len(fields) && isKey(fields[end]) {
		end++
	}
	if only := fields[first]; end == first+1 && only.Key == "Group Key" && only.String() != "()" {
		return fields
	}
	var sets plan.Fields
	previous := "Hash Key"
	for _, f := range fields[first:end] {
		if f.Key != "Group Key" || previous == "Hash Key" {
			sets = append(sets, plan.Field{})
		}
		previous = f.Key
		if f.String() == "()" {
			f.Items = plan.Fields{}
		}
		if f.Key != "Sort Key" {
			f = plan.Field{Key: f.Key + "s", Items: plan.Fields{{Items: f.Items}}}
		}
		sets[len(sets)-1].Items = append(sets[len(sets)-1].Items, f)
	}
	for i := range sets {
		sets[i].Items = mergeLists(sets[i].Items, "Group Keys")
	}
	return slices.Replace(fields, first, end, plan.Field{Key: "Grouping Sets", Items: sets})
}
