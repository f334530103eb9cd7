title: The hot partition
order: 2
summary: Why one leaf costs V3b dearly and V0 next to nothing
dataset: hotspot
steps:
  - title: One pass for all topics
    ask: >-
      The leaf o11_s109M has no index on topic. V0 asks for 1,000 topics at once, with ANY, in each of
      two UNION branches. How often does it read the leaf?
    choices: [Once in each branch, Once for each topic]
    answer: 1
    do:
      - {name: batch, query: V0, warmups: 1, node: o11_s109M}
    claims: [batch.leaf.loops == 2, batch.hot == 0]
    explain: >-
      V0 reads it {batch.leaf.loops} times, for {batch.leaf.buffers} buffers of the query's {batch.buffers}.
      One pass filters for every topic, so the missing index hardly shows.

  - title: One probe for each topic
    ask: V3b asks for each topic by itself, so that each can have its own cursor. How often does it read the leaf?
    choices: [Once, Seven times, A thousand times]
    answer: 3
    do:
      - {name: probes, query: V3b, node: o11_s109M}
    claims: [probes.leaf.loops == 1000, probes.leaf.hot == 1]
    explain: >-
      It reads the leaf {probes.leaf.loops} times, all {probes.node.rows_read / probes.node.loops} rows each time.
      That is {probes.leaf.buffers} buffers, {x:probes.leaf.factor} what a sibling needs with its index.
      The fault was there for V0 too; the loops multiply it.

  - title: The cure
    ask: Now one index is added, on topic, originator and sequence. Nothing else changes. What does the leaf cost?
    choices: [About half as much, The same as its siblings]
    answer: 2
    do:
      - {name: cured, query: V3b, indexes: covering, warmups: 1, node: o11_s109M}
    claims: [cured.hot == 0, cured.leaf.factor < 1.5, cured.leaf.loops == 1000]
    explain: >-
      It still has {cured.leaf.loops} loops, but each is now a short search: {cured.leaf.buffers} buffers instead of
      {probes.leaf.buffers}. The whole query needs {cured.buffers}. On these quiet topics V0 still needs fewer,
      {batch.buffers}; V3b pulls ahead on busy topics and large tables.
