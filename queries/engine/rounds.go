package engine

import (
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/lists"
	"example.com/hotleaf/plan/sqltext"
	"example.com/hotleaf/queries/request"
)

// forEachValue returns a copy of each request for each of its Rounds, with that round's values as its parameters.
func forEachValue(requests []request.Request) (all []request.Request) {
	for _, r := range requests {
		if len(r.Rounds) == 0 {
			all = append(all, r)
		}
		for i, values := range r.Rounds {
			one := r.With(values)
			one.Rounds = r.Rounds[i : i+1]
			all = append(all, one)
		}
	}
	return all
}

// NameRound returns the parameters that a round sets, and their values, each as a list.
func NameRound(round map[string]string) (names, values string) {
	sorted := slices.Sorted(maps.Keys(round))
	texts := lists.Map(sorted, func(name string) string { return round[name] })
	return strings.Join(lists.Map(sorted, sqltext.ShownParam), ", "), strings.Join(texts, ", ")
}
