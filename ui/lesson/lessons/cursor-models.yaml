version: 2
title: Shared and per-topic cursors
order: 6
summary: What a shared cursor fetches twice, and how it can lose rows
dataset: hotspot
steps:
  - title: Paging through messages
    explain: |
      Each message has a topic (its conversation), an originator (the server that received it) and that server's sequence number.
      A client follows some topics, and fetches their new messages in batches of 500, here called pages. Its cursor is the last sequence number that it has seen of each originator.
      It can keep one cursor for all its topics, or one for each. The queries V0 and V3b differ in that.

  - title: A shared cursor
    ask: >-
      A client has seen 20% of half its topics and 80% of the rest. V0 shares one cursor among them.
      What does the client get if it fetches every page?
    choices: [Just the new rows, The new rows and some old ones, Only some of the new rows]
    answer: 2
    do:
      - {name: shared, replay: V0, indexes: final, topics: "200", cursor: mixed}
      - {name: scan, query: V0, indexes: final, topics: "200", cursor: mixed, node: Append on gateway_envelopes_meta}
    claims: [shared.redundant > 0, shared.lost == 0]
    explain: >-
      The client wanted {shared.expected} rows and got {shared.redundant} more that it already had. The one cursor has to
      stay at the topic that is furthest behind, so the other topics' old rows are sent again.

  - title: A cursor for each topic
    ask: V3b keeps a cursor for each topic and originator. How many rows does it send twice?
    choices: [None, Fewer, As many]
    answer: 1
    do:
      - {name: own, replay: V3b, indexes: final, topics: "200", cursor: mixed}
      - {name: probes, query: V3b, indexes: final, topics: "200", cursor: mixed, node: Append on gateway_envelopes_meta}
    claims: [own.redundant == 0, own.lost == 0, own.delivered == shared.delivered]
    explain: >-
      It delivers the same {own.delivered} rows, and sends {own.redundant} twice. The price is one index lookup for each cursor:
      this node has {probes.node.loops} loops.

  - title: Limited lookups with a shared cursor
    ask: >-
      V3b-prod limits each lookup to a part of the page, but shares its cursor, as V0 does. The client follows one busy topic
      and 50 quiet ones. What happens?
    choices: [Rows are sent twice, Rows arrive late, Rows are lost]
    answer: 3
    do:
      - {name: prod, replay: V3b-prod, indexes: final, topics: "rank:1,10001-10050"}
      - {name: safe, replay: V3b, indexes: final, topics: "rank:1,10001-10050", rows_per_entry: 500}
      - {name: limited, query: V3b-prod, indexes: final, topics: "rank:1,10001-10050", node: Limit inside a loop}
    claims: [prod.lost > 0, safe.lost == 0]
    explain: >-
      It loses {prod.lost} of {prod.expected} rows. This Limit cuts the busy topic short, a quiet topic returns a later
      row, and the shared cursor jumps past the gap. Each page looks fine. V3b loses {safe.lost}: the busy topic's own
      cursor stays where its rows ended.

  - title: A limit that is safe
    ask: >-
      These queries come from xmtpd, a messaging server. V3b-prod appeared only in a study of it. V3b-merged is the query that xmtpd adopted, and it lets each lookup fill a whole page.
      Its cursor is shared too. How many rows does it lose?
    choices: [None, Fewer, As many]
    answer: 1
    do:
      - {name: merged, replay: V3b-merged, indexes: final, topics: "rank:1,10001-10050"}
      - {name: whole, query: V3b-merged, indexes: final, topics: "rank:1,10001-10050", node: Limit inside a loop}
    claims: [merged.lost == 0, merged.delivered == prod.expected]
    explain: >-
      It delivers all {merged.delivered} rows. A lookup that reaches its limit has filled the page by itself, so no later row
      of that originator gets onto the page, and the cursor never passes a gap.
