package main

import (
	"testing"

	"example.com/hotleaf/queries/study"
)

func TestEveryVariantRunsWithEachCursor(t *testing.T) {
	t.Parallel()
	for _, q := range study.Variants() {
		for _, cursor := range []string{"80", "20", "mixed"} {
			out := shared(t).Output(t, "run", q.Name, "--cursor", cursor, "--warmups", "0", "--topics", "rank:100-103", "--limit", "20", "--format", "json")
			got := decode[struct {
				Plans []struct{ Nodes []struct{ Rows float64 } }
			}](t, out)
			if rows := got.Plans[0].Nodes[0].Rows; rows != 20 {
				t.Errorf("%s at %s returned %v rows, want a page of 20", q.Name, cursor, rows)
			}
		}
	}
}
