package main

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"example.com/hotleaf/ui/uitest"
)

const curedPlan = "../../docs/examples/covering.txt"

func decode[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func TestDiffLeadsWithTheLeafThatChangedItsAccess(t *testing.T) {
	t.Parallel()
	var h uitest.Hotleaf
	got := decode[struct {
		Changes []struct {
			Leaves        []string
			Before, After string
			Blocks        int `json:"after_shared_blocks"`
		} `json:"access_changes"`
	}](t, h.Output(t, "diff", recordedPlan, curedPlan, "--format", "json"))
	if first := got.Changes[0]; first.Leaves[0] != "o11_s109M" || first.Blocks != 2041 ||
		!strings.HasPrefix(first.Before, "Bitmap Heap Scan") || !strings.HasPrefix(first.After, "Index Only Scan") {
		t.Errorf("the first change is %+v", first)
	}
	wantText(t, h.Output(t, "diff", recordedPlan, curedPlan, "--format", "markdown"),
		"### Where the buffers went", "| o11_s109M: Bitmap Heap Scan → Index Only Scan | 76,000 | 2,041 | -73,959 |")

	s := h.Start(t, "diff", recordedPlan, curedPlan)
	s.WaitFor("Access methods that changed")
	s.Press("enter")
	s.WaitFor(hotLeaf, "self time")
	s.Quit()
}

func TestTablesAsCSVHoldPlainNumbers(t *testing.T) {
	t.Parallel()
	for table, want := range map[string]struct {
		rows int
		text string
	}{"nodes": {66, ",137520,"}, "partitions": {45, "o11_s109M,gateway_envelopes_meta,1000,"}} {
		out := uitest.Hotleaf{}.Output(t, "open", recordedPlan, "--format", "csv", "--table", table)
		if records, err := csv.NewReader(strings.NewReader(out)).ReadAll(); err != nil || len(records) != want.rows {
			t.Errorf("%s: %d records, error %v", table, len(records), err)
		}
		wantText(t, out, want.text)
	}
}
