package main

import (
	"slices"
	"strings"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/lab"
)

func (*sandbox) Choose(text, indexes string) (lab.Data, error) {
	words := append(strings.Fields(text), "", "", "")
	f := flags{dataset: words[0], rows: words[1], mix: words[2], indexes: indexes}
	if slices.Contains(fixtures.Mixes(), f.rows) {
		f.rows, f.mix = f.mix, f.rows
	}
	if isPlain(strings.ToLower(f.dataset)) {
		f.indexes = "" // they were chosen for the dataset before
	}
	return f.data()
}

func isPlain(dataset string) bool {
	return slices.ContainsFunc(fixtures.Datasets(), func(d fixtures.Dataset) bool { return d.Name == dataset && d.Plain })
}

// withoutIdleSet keeps the default index set out of the titles of a dataset that has no sets.
func withoutIdleSet(data lab.Data) lab.Data {
	if isPlain(data.Dataset) {
		data.Indexes = ""
	}
	return data
}

func (*sandbox) Topic(rank int) []byte { return fixtures.Topic(rank) }

func (*sandbox) Datasets() []lab.Choice {
	var choices []lab.Choice
	for _, d := range fixtures.Datasets() {
		choices = append(choices, lab.Choice{Name: d.Name, Description: d.Description})
	}
	return choices
}

func (*sandbox) IndexSets() []lab.Choice {
	var choices []lab.Choice
	for _, set := range fixtures.IndexSets() {
		choices = append(choices, lab.Choice(set))
	}
	return choices
}

func (*sandbox) FirstQuery(dataset string) string {
	if isPlain(dataset) {
		return queries.Builtins(dataset)[0].Name
	}
	return "V3b"
}
