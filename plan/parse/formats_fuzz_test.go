package parse

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"example.com/hotleaf/plan"
)

func FuzzJSON(f *testing.F) { fuzzFormat(f, readJSON, limitJSON, citusJSON, hardWrap(citusJSON, 50)) }
func FuzzYAML(f *testing.F) { fuzzFormat(f, readYAML, limitYAML, citusYAML) }
func FuzzXML(f *testing.F)  { fuzzFormat(f, readXML, limitXML, citusXML) }

func FuzzText(f *testing.F) {
	read := func(data []byte) ([]*plan.Plan, int, error) {
		plans, err := bare(data)
		return plans, len(data), err
	}
	fuzzFormat(f, read, joinText, citusText, hardWrap(joinText, 60), "Query Text: SELECT\n'a'\n"+joinText+limitYAML,
		"Update on t\n  Update on u\n  Worker 0:  JIT:\n    Options: Inlining true\n  Filter: (a = 'x\n->  Sort'::text)\n"+
			"  ->  HashAggregate\n        Hash Key: a\n        Group Key: ()\n        Full-sort Groups: 1  Sort Method: a\n"+
			"        Sampling: system (1)\nSettings: a = 'b'\nTrigger a on b: time=1 calls=1\n")
}

// fuzzFormat checks that any input gives either a located error, or plans with usable figures.
func fuzzFormat(f *testing.F, read formatReader, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(bytes.TrimSpace(data)) == 0 {
			return // no reader is chosen for blank input
		}
		plans, size, err := read(data)
		if err != nil {
			if located, ok := errors.AsType[*Error](err); !ok || located.Line > lineAt(data, len(data)) {
				t.Fatalf("the error has no place in the input: %v", err)
			}
			return
		}
		if size > len(data) {
			t.Fatalf("took %d bytes of %d", size, len(data))
		}
		for _, p := range plans {
			for _, n := range p.Nodes {
				if n.Type == "" || n.Self.MS < 0 || math.IsNaN(n.Self.MS) || n.Self.Buffers.Shared() < 0 {
					t.Fatalf("node %q has self figures %v", n.Type, n.Self)
				}
			}
		}
	})
}
