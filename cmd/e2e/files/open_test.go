package files

import (
	"encoding/csv"
	"strings"
	"testing"

	"example.com/hotleaf/cmd/e2e"
	"example.com/hotleaf/ui/uitest"
)

func TestDiffLeadsWithTheLeafThatChangedItsAccess(t *testing.T) {
	t.Parallel()
	var h uitest.Hotleaf
	got := e2e.Decode[struct {
		Changes []struct {
			Leaves        []string
			Before, After string
			Blocks        int `json:"after_shared_blocks"`
		} `json:"access_changes"`
	}](t, h.Output(t, "diff", e2e.RecordedPlan, e2e.FixedPlan, "--format", "json"))
	if first := got.Changes[0]; first.Leaves[0] != "o11_s109M" || first.Blocks != 2041 ||
		!strings.HasPrefix(first.Before, "Bitmap Heap Scan") || !strings.HasPrefix(first.After, "Index Only Scan") {
		t.Errorf("the first change is %+v", first)
	}
	e2e.WantText(t, h.Output(t, "diff", e2e.RecordedPlan, e2e.FixedPlan, "--format", "markdown"),
		"### Where the buffers went", "| o11_s109M: Bitmap Heap Scan → Index Only Scan | 76,000 | 2,041 | -73,959 |")

	s := h.Start(t, "diff", e2e.RecordedPlan, e2e.FixedPlan)
	s.WaitFor("Access methods that changed")
	s.Press("enter")
	s.WaitFor(e2e.HotLeaf, "self time")
	s.Quit()
}

func TestTablesAsCSVHoldPlainNumbers(t *testing.T) {
	t.Parallel()
	for table, want := range map[string]struct {
		rows int
		text string
	}{"nodes": {66, ",137520,"}, "partitions": {45, "o11_s109M,gateway_envelopes_meta,1000,"}} {
		out := uitest.Hotleaf{}.Output(t, "open", e2e.RecordedPlan, "--format", "csv", "--table", table)
		if records, err := csv.NewReader(strings.NewReader(out)).ReadAll(); err != nil || len(records) != want.rows {
			t.Errorf("%s: %d records, error %v", table, len(records), err)
		}
		e2e.WantText(t, out, want.text)
	}
}
