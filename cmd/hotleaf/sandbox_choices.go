package main

import (
	"slices"
	"strings"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/request"
)

func (*sandbox) Choose(text, indexes string) (request.Data, error) {
	f := flags{dataset: strings.TrimSpace(text), indexes: indexes}
	// A seed's path may hold spaces.
	if describe(f.dataset).Name == "" {
		words := append(strings.Fields(text), "", "", "")
		f.dataset, f.rows, f.mix = words[0], words[1], words[2]
	}
	if slices.Contains(fixtures.Mixes(), f.rows) {
		f.rows, f.mix = f.mix, f.rows
	}
	if describe(f.dataset).Plain {
		f.indexes = "" // they were chosen for the dataset before
	}
	return f.data()
}

// describe returns the zero Dataset if there is no such one.
func describe(name string) fixtures.Dataset {
	dataset, _ := fixtures.Spec{Dataset: name}.Describe()
	return dataset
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

// FirstQuery reads no seed's folder, since the explorer may ask at any key.
func (*sandbox) FirstQuery(dataset string) string {
	for _, d := range fixtures.Datasets() {
		if d.Name == dataset {
			return d.FirstQuery
		}
	}
	return ""
}
