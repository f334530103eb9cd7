version: 2
title: The hot partition
order: 2
summary: Why one partition is costly for one query, and cheap for another
dataset: hotspot
steps:
  - title: One partition without its index
    explain: |
      This table holds messages, each with a topic (its conversation) and an originator (the server that received it). It is stored in parts, called partitions.
      Every partition has an index on topic, except the one named o11_s109M. A partition is hot if a query does many times more work in it than in the others.
      Two queries fetch the new messages of 1,000 topics: V0 and V3b. Their work is counted in buffers, one for each time that a page of 8 kB is touched.

  - title: One pass for all topics
    ask: V0 asks for all the topics at once, in each of the two branches of a UNION. How often does it read o11_s109M?
    choices: [Once in each branch, Once for each topic]
    answer: 1
    do:
      - {name: batch, query: V0, warmups: 1, node: o11_s109M}
    claims: [batch.leaf.loops == 2, batch.hot == 0]
    explain: >-
      V0 reads it {batch.leaf.loops} times, for {batch.leaf.buffers} buffers of the query's {batch.buffers}.
      One pass filters for every topic, so the missing index hardly shows.

  - title: One lookup for each topic
    ask: V3b looks each topic up by itself, so that each can start where the client left off. How often does it read o11_s109M?
    choices: [Once, Seven times, A thousand times]
    answer: 3
    do:
      - {name: probes, query: V3b, node: o11_s109M}
    raw: true
    claims: [probes.leaf.loops == 1000, probes.leaf.hot == 1]
    explain: >-
      It reads the partition {probes.leaf.loops} times, all {probes.node.rows_read / probes.node.loops} rows each time.
      That is {probes.leaf.buffers} buffers, {x:probes.leaf.factor} what another partition needs with its index.
      The index was missing for V0 too, but here the loops multiply the cost.

  - title: The fix
    ask: Now one index is added, with topic first, which holds every column that V3b needs. What does o11_s109M cost now?
    choices: [About half as much, The same as the other partitions, Nothing]
    answer: 2
    do:
      - {name: fixed, query: V3b, indexes: covering, warmups: 1, node: o11_s109M}
    claims: [fixed.hot == 0, fixed.leaf.factor < 1.5, fixed.leaf.loops == 1000, batch.buffers < fixed.buffers]
    explain: >-
      It still has {fixed.leaf.loops} loops, but each is now a short search: {fixed.leaf.buffers} buffers instead of
      {probes.leaf.buffers}. The whole query needs {fixed.buffers}. These topics have few messages, so V0 still needs fewer,
      {batch.buffers}. V3b is the faster one on busy topics and large tables.

  - title: The heap fetches that remain
    ask: >-
      That scan is index-only, yet it has 40 heap fetches. That is what PostgreSQL calls such a scan's visits to the table itself, the heap.
      The other partitions have none. Why?
    choices: [The partition has not been vacuumed since it was filled, The index lacks a column, The rows have been deleted]
    answer: 1
    do:
      - {name: wanted, indexes: covering, sql: "SELECT 1 FROM gateway_envelopes_meta WHERE originator_node_id = 11 AND originator_sequence_id >= 109000000 AND originator_sequence_id < 110000000 AND topic = ANY (ARRAY(SELECT topic_of(r) FROM generate_series(10001, 11000) AS r))"}
      - {name: unmarked, query: V3b, indexes: covering, node: o11_s109M, draw: true}
    pictures: [unmarked]
    raw: true
    claims: [unmarked.node.heap_fetches == 40, unmarked.heap_fetches == 40, wanted.rows == 40, unmarked.drawn.visible_pages == 0, unmarked.drawn.heap_visits == unmarked.drawn.read]
    explain: >-
      An index does not know whether a row has been deleted. The scan may skip the heap only for a page that VACUUM has marked
      all-visible, and this partition has no such page. The 1,000 topics have {wanted.rows} rows in it, and each is checked in the heap.
      A VACUUM of the partition would end that.
