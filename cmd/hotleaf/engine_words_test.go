package main

import (
	"regexp"
	"strings"
	"testing"

	"example.com/hotleaf/fixtures"
)

func TestTheEngineKnowsNoWorkload(t *testing.T) {
	t.Parallel()
	// With the study's words come its packages, and its fields of a request.
	words := []string{"cursor", "topic", "originator", "gateway", "blob", "variant", "subscri", `queries/study`, `\.(Omit|NoFill|Seed|Page|Limit|RowsPerEntry)\b`}
	for _, dataset := range fixtures.Datasets() {
		words = append(words, `\b`+dataset.Name+`\b`)
	}
	forbidden := regexp.MustCompile("(?i)" + strings.Join(words, "|"))
	for _, name := range []string{"engine", "tune", "archive", "origin"} {
		for path, source := range sources(t, "../../queries/"+name) {
			if found := forbidden.FindAllString(source, -1); found != nil {
				t.Errorf("%s has %q", path, found)
			}
		}
	}
}
