package plantest

import (
	"bytes"
	"fmt"
)

// BigAppend returns the EXPLAIN (ANALYZE, BUFFERS) of an Append over many partitions, as
// "json" or "text". Each takes about 1.1 kB of JSON, and the one in the middle is hot.
func BigAppend(partitions int, format string) []byte {
	form, ok := bigForms[format]
	if !ok {
		panic("plantest: BigAppend has no format " + format)
	}
	var leaves, out bytes.Buffer
	var rows, blocks, micros int
	for i := range partitions {
		leafRows, leafBlocks, leafMicros := 10+i%7, 4+i%5, 20+i%11
		if i == partitions/2 {
			leafBlocks, leafMicros = 5*partitions, 20*partitions
		}
		if i > 0 {
			leaves.WriteString(form.between)
		}
		fmt.Fprintf(&leaves, form.leaf, i, i+1, leafRows, leafBlocks, float64(leafMicros)/1000)
		rows, blocks, micros = rows+leafRows, blocks+leafBlocks, micros+leafMicros+1
	}
	ms := float64(micros) / 1000
	fmt.Fprintf(&out, form.root, float64(partitions)*8.5, rows, blocks, ms, leaves.Bytes(), ms+1)
	return out.Bytes()
}

var bigForms = map[string]struct{ root, leaf, between string }{
	"text": {
		root: `Append  (cost=0.29..%.2[1]f rows=%[2]d width=48) (actual time=0.012..%.3[4]f rows=%[2]d loops=1)
  Buffers: shared hit=%[3]d
%[5]sPlanning:
  Buffers: shared hit=12
Planning Time: 412.500 ms
Execution Time: %.3[6]f ms
`,
		leaf: `  ->  Index Scan using events_p%[1]d_pkey on events_p%[1]d events_%[2]d  (cost=0.29..8.31 rows=12 width=48) (actual time=0.011..%.3[5]f rows=%[3]d loops=1)
        Index Cond: ((id >= 1000) AND (id < 2000))
        Filter: (kind = 'click'::text)
        Rows Removed by Filter: 3
        Buffers: shared hit=%[4]d
`,
	},
	"json": {
		between: ",\n",
		root: `[
  {
    "Plan": {
      "Node Type": "Append",
      "Parallel Aware": false,
      "Async Capable": false,
      "Startup Cost": 0.29,
      "Total Cost": %.2[1]f,
      "Plan Rows": %[2]d,
      "Plan Width": 48,
      "Actual Startup Time": 0.012,
      "Actual Total Time": %.3[4]f,
      "Actual Rows": %[2]d,
      "Actual Loops": 1,
      "Shared Hit Blocks": %[3]d,
      "Subplans Removed": 0,
      "Plans": [
%[5]s
      ]
    },
    "Planning": {
      "Shared Hit Blocks": 12
    },
    "Planning Time": 412.500,
    "Triggers": [
    ],
    "Execution Time": %.3[6]f
  }
]
`,
		leaf: `        {
          "Node Type": "Index Scan",
          "Parent Relationship": "Member",
          "Parallel Aware": false,
          "Async Capable": false,
          "Scan Direction": "Forward",
          "Index Name": "events_p%[1]d_pkey",
          "Relation Name": "events_p%[1]d",
          "Alias": "events_%[2]d",
          "Startup Cost": 0.29,
          "Total Cost": 8.31,
          "Plan Rows": 12,
          "Plan Width": 48,
          "Actual Startup Time": 0.011,
          "Actual Total Time": %.3[5]f,
          "Actual Rows": %[3]d,
          "Actual Loops": 1,
          "Index Cond": "((id >= 1000) AND (id < 2000))",
          "Rows Removed by Index Recheck": 0,
          "Filter": "(kind = 'click'::text)",
          "Rows Removed by Filter": 3,
          "Shared Hit Blocks": %[4]d,
          "Shared Read Blocks": 0,
          "Shared Dirtied Blocks": 0,
          "Shared Written Blocks": 0,
          "Local Hit Blocks": 0,
          "Local Read Blocks": 0,
          "Local Dirtied Blocks": 0,
          "Local Written Blocks": 0,
          "Temp Read Blocks": 0,
          "Temp Written Blocks": 0
        }`,
	},
}
