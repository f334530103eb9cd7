package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"example.com/hotleaf/ui/uitest"
)

// Decode reads the JSON that a command printed. The types here hold only the fields that tests look at.
func Decode[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

type Partition struct {
	Label      string
	Hot        bool
	Loops      float64
	HeapBlocks float64 `json:"heap_blocks"`
}

// HotLeaves returns the hot partitions of the one plan that was printed.
func HotLeaves(t testing.TB, output string) []Partition {
	t.Helper()
	var printed struct {
		Format int
		Plans  []struct{ Partitions []Partition }
	}
	if err := json.Unmarshal([]byte(output), &printed); err != nil || printed.Format != 1 || len(printed.Plans) != 1 || len(printed.Plans[0].Partitions) < 2 {
		t.Fatalf("not one partitioned plan in format 1 (%v):\n%s", err, output)
	}
	return slices.DeleteFunc(printed.Plans[0].Partitions, func(leaf Partition) bool { return !leaf.Hot })
}

type Finding struct {
	Rule, Title, Message, SQL, Script, Certainty, Table string
	Estimated                                           bool
}

// FindingsOf returns the findings of the one plan that was printed, which must have some.
func FindingsOf(t *testing.T, output string) []Finding {
	t.Helper()
	var printed struct {
		Plans []struct{ Findings []Finding }
	}
	if err := json.Unmarshal([]byte(output), &printed); err != nil || len(printed.Plans) != 1 || len(printed.Plans[0].Findings) == 0 {
		t.Fatalf("no findings (%v):\n%s", err, output)
	}
	return printed.Plans[0].Findings
}

type Plan struct {
	Partitions []Partition
	Nodes      []struct {
		SharedBlocks float64 `json:"shared_blocks"`
	}
}

func (p *Plan) Buffers() float64 { return p.Nodes[0].SharedBlocks }

func (p *Plan) Hot(label string) bool {
	return slices.ContainsFunc(p.Partitions, func(leaf Partition) bool { return leaf.Hot && leaf.Label == label })
}

type Fix struct {
	Kind, SQL, Query, Script, Result, Reason string
	Measured                                 bool
	Before                                   float64 `json:"before_blocks"`
	After                                    float64 `json:"after_blocks"`
	SameRows                                 *bool   `json:"same_rows"`
	Bytes                                    float64
	Values                                   []struct {
		Value string
		Worse bool
	}
}

type TryResult struct {
	SQL, Script   string
	Query         string
	Complete      bool
	Cures         []Fix
	Notices       []string
	Measured      bool
	Verdict       []string
	Before, After *Plan
	Indexes       []struct {
		Bytes float64
		Used  bool
	}
	Inserts struct {
		Without float64 `json:"wal_bytes_per_row_without"`
		With    float64 `json:"wal_bytes_per_row_with"`
	}
}

// TryOf runs hotleaf try, which must succeed.
func TryOf(t *testing.T, h uitest.Hotleaf, args ...string) TryResult {
	t.Helper()
	return Decode[TryResult](t, h.Output(t, append([]string{"try", "--format", "json", "--warmups", "1"}, args...)...))
}

// FixWith returns the first fix whose SQL or rewritten query holds a text.
func (got TryResult) FixWith(t *testing.T, holds string) Fix {
	t.Helper()
	at := slices.IndexFunc(got.Cures, func(c Fix) bool { return strings.Contains(c.SQL+c.Query, holds) })
	if at < 0 {
		t.Fatalf("no cure holds %q: %+v", holds, got.Cures)
	}
	return got.Cures[at]
}

type ReplayResult struct {
	Pages, Expected, Delivered, Redundant, Lost, Workers, Retries int
	Digest                                                        string
	Complete, Stalled                                             bool
	Examples                                                      []struct{ Sequence int } `json:"lost_examples"`
	Notices                                                       []string
}
