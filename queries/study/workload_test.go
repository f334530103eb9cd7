package study

import (
	"slices"
	"testing"

	"example.com/hotleaf/fixtures"
	"example.com/hotleaf/queries/request"
)

func TestEveryDatasetOpensWithAQueryOfItsWorkload(t *testing.T) {
	for _, dataset := range fixtures.Datasets() {
		w := DatasetWorkload(request.Data{Dataset: dataset.Name})
		if !slices.Contains(Names(w.Queries), dataset.FirstQuery) {
			t.Errorf("%s opens with %s, but its queries are %v", dataset.Name, dataset.FirstQuery, Names(w.Queries))
		}
	}
	if w := DatasetWorkload(request.Data{Dataset: "seed.sql"}); w.Queries != nil {
		t.Errorf("a seed has the queries %v", Names(w.Queries))
	}
}
