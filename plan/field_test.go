package plan_test

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"example.com/hotleaf/plan"
	"example.com/hotleaf/plan/plantest"
)

func TestNumbersReadAsTheStandardLibraryReadsThem(t *testing.T) {
	plantest.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[0-9]{0,12}\.?[0-9]{0,6}\.?`).Draw(t, "text")
		want, err := strconv.ParseFloat(text, 64)
		if got := (plan.Fields{{Key: "n", Value: text}}).Number("n"); got.Value != want || got.Known != (err == nil) {
			t.Fatalf("%q reads as %v, want %v (%v)", text, got, want, err)
		}
	})
}
