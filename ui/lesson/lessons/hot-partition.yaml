version: 2
title: The hot partition
order: 2
summary: Why one part of a table costs one query dearly, and another next to nothing
dataset: hotspot
steps:
  - title: One leaf without its index
    explain: |
      This table holds messages, each with a topic (its conversation) and an originator (the server that took it in). It is stored in parts, called partitions or leaves.
      Every leaf has an index on topic, except o11_s109M. A leaf is hot if it costs a query many times what its siblings do.
      Two queries fetch the new messages of 1,000 topics: V0 and V3b. Their work is counted in buffers, one for each time that a page of 8 kB is touched.

  - title: One pass for all topics
    ask: V0 asks for all the topics at once, in each of the two branches of a UNION. How often does it read the leaf?
    choices: [Once in each branch, Once for each topic]
    answer: 1
    do:
      - {name: batch, query: V0, warmups: 1, node: o11_s109M}
    claims: [batch.leaf.loops == 2, batch.hot == 0]
    explain: >-
      V0 reads it {batch.leaf.loops} times, for {batch.leaf.buffers} buffers of the query's {batch.buffers}.
      One pass filters for every topic, so the missing index hardly shows.

  - title: One lookup for each topic
    ask: V3b looks each topic up by itself, so that each can start where the client left off. How often does it read the leaf?
    choices: [Once, Seven times, A thousand times]
    answer: 3
    do:
      - {name: probes, query: V3b, node: o11_s109M}
    raw: true
    claims: [probes.leaf.loops == 1000, probes.leaf.hot == 1]
    explain: >-
      It reads the leaf {probes.leaf.loops} times, all {probes.node.rows_read / probes.node.loops} rows each time.
      That is {probes.leaf.buffers} buffers, {x:probes.leaf.factor} what a sibling needs with its index.
      The fault was there for V0 too; the loops multiply it.

  - title: The cure
    ask: Now one index is added, with topic first, which holds every column that V3b needs. What does the leaf cost?
    choices: [About half as much, The same as its siblings, Nothing]
    answer: 2
    do:
      - {name: cured, query: V3b, indexes: covering, warmups: 1, node: o11_s109M}
    claims: [cured.hot == 0, cured.leaf.factor < 1.5, cured.leaf.loops == 1000, batch.buffers < cured.buffers]
    explain: >-
      It still has {cured.leaf.loops} loops, but each is now a short search: {cured.leaf.buffers} buffers instead of
      {probes.leaf.buffers}. The whole query needs {cured.buffers}. These topics have few messages, so V0 still needs fewer,
      {batch.buffers}. V3b pulls ahead on busy topics and large tables.

  - title: The heap fetches that remain
    ask: >-
      That scan is index-only, yet it has 40 heap fetches. That is what PostgreSQL calls such a scan's visits to the table itself, the heap.
      Its siblings have none. Why?
    choices: [The leaf has not been vacuumed since it was filled, The index lacks a column, The rows have been deleted]
    answer: 1
    do:
      - {name: wanted, indexes: covering, sql: "SELECT 1 FROM gateway_envelopes_meta WHERE originator_node_id = 11 AND originator_sequence_id >= 109000000 AND originator_sequence_id < 110000000 AND topic = ANY (ARRAY(SELECT topic_of(r) FROM generate_series(10001, 11000) AS r))"}
      - {name: unmarked, query: V3b, indexes: covering, node: o11_s109M, draw: true}
    pictures: [unmarked]
    raw: true
    claims: [unmarked.node.heap_fetches == 40, unmarked.heap_fetches == 40, wanted.rows == 40, unmarked.drawn.visible_pages == 0, unmarked.drawn.heap_visits == unmarked.drawn.read]
    explain: >-
      An index does not know whether a row has been deleted. The scan may skip the heap only for a page that VACUUM has marked
      all-visible, and this leaf has no such page. The 1,000 topics have {wanted.rows} rows in it, and each is checked in the heap.
      A VACUUM of the leaf would end that.
