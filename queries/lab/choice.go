package lab

import "example.com/hotleaf/fixtures"

// A Choice is one entry of a picker.
type Choice struct{ Name, Description string }

// Names returns the names of choices.
func Names(choices []Choice) []string {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = c.Name
	}
	return names
}

// Datasets lists the built-in datasets, the default first.
func Datasets() (choices []Choice) {
	for _, d := range fixtures.Datasets() {
		choices = append(choices, Choice{Name: d.Name, Description: d.Description})
	}
	return choices
}

// IndexSets lists the index sets, the default first.
func IndexSets() (choices []Choice) {
	for _, set := range fixtures.IndexSets() {
		choices = append(choices, Choice(set))
	}
	return choices
}
