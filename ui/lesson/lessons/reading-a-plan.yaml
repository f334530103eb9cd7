title: Reading a plan
order: 1
summary: Loops, averages and totals, self time, buffers, never executed
dataset: hotspot
steps:
  - title: Loops
    ask: >-
      V3b probes the table once for each topic and originator. With 100 topics and 7 originators,
      how often is the Append over the partitions started?
    choices: [Once, 100 times, 700 times]
    answer: 3
    do:
      - {name: append, query: V3b, topics: "100", warmups: 1, node: Append on gateway_envelopes_meta}
    claims: [append.node.loops == 700]
    explain: >-
      The Append has {append.node.loops} loops. The Nested Loop above it starts its inner side again for
      each outer row. A node that is cheap once can be the whole cost at a high loop count.

  - title: Per loop, or in total
    ask: EXPLAIN prints a time for the scan of o11_s109M, which is started 100 times. What does that time cover?
    choices: [One loop on average, All the loops together]
    answer: 1
    do:
      - {name: scan, query: V3b, topics: "100", node: o11_s109M}
    claims: [scan.node.loops == 100, scan.node.total_ms > 50 * scan.node.loop_ms]
    explain: >-
      EXPLAIN prints {ms:scan.node.loop_ms}, the average of {scan.node.loops} loops, so the scan took
      {ms:scan.node.total_ms} in all. Rows are averages too, and are rounded. hotleaf multiplies both out,
      and marks a rounded count with ~ or ≤.

  - title: Self time
    ask: The Nested Loop's time is nearly the whole query's. How much of it is the join's own work?
    choices: [Most of it, Little of it]
    answer: 2
    do:
      - {name: join, query: V3b, topics: "100", node: Nested Loop}
    claims: [join.node.self_ms < join.node.total_ms / 2]
    explain: >-
      It reports {ms:join.node.total_ms}, but that includes everything below it. Its self time is
      {ms:join.node.self_ms}. Self times add up to the whole, so the largest is where to look.

  - title: Buffers
    ask: Each loop on o11_s109M touches about 76 pages. What does EXPLAIN print for its buffers?
    choices: ["About 76: the average", "About 7,600: the total"]
    answer: 2
    do:
      - {name: pages, query: V3b, topics: "100", node: o11_s109M}
    claims: [pages.node.buffers > 50 * pages.node.loops, pages.node.buffers == scan.node.buffers]
    explain: >-
      It has {pages.node.buffers} buffers. Unlike times and rows they are totals, and a page counts each time
      it is touched. They also repeat: this run and the earlier one both had {scan.node.buffers}, while the
      times were {ms:pages.node.total_ms} and {ms:scan.node.total_ms}. Trust buffers first.

  - title: Never executed
    ask: Now the cursors stand at 80%, beyond every row of o11_s109M. What becomes of its scan?
    choices: [It runs and finds nothing, It is in the plan but never starts]
    answer: 2
    do:
      - {name: late, query: V3b, topics: "100", cursor: "80", node: o11_s109M}
    claims: [late.node.loops == 0, late.buffers < pages.buffers]
    explain: >-
      It has {late.node.loops} loops. The planner had to keep the leaf, since cursors are known only as the
      query runs; the Append then skipped it each time. The query fell from {pages.buffers} buffers to
      {late.buffers}. One plan shows one moment: S sweeps them all.
