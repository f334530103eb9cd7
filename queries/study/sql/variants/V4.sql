-- One scan from the lowest cursors, then a filter by topic cursor
WITH cursor_entries AS (
    SELECT t.topic, n.node_id, s.seq_id
    FROM unnest(@cursor_topics::bytea[]) WITH ORDINALITY AS t (topic, ord)
    JOIN unnest(@cursor_node_ids::int[]) WITH ORDINALITY AS n (node_id, ord) USING (ord)
    JOIN unnest(@cursor_seq_ids::bigint[]) WITH ORDINALITY AS s (seq_id, ord) USING (ord)
),
subscribed AS (
    SELECT DISTINCT topic FROM cursor_entries
),
floors AS (
    SELECT node_id, min(seq_id) AS seq_id FROM cursor_entries GROUP BY node_id
),
originators AS (
    SELECT DISTINCT node_id FROM cursor_entries
),
lowest AS (
    SELECT coalesce(min(seq_id), 0) AS seq_id FROM floors
),
-- Three pages' worth, in the hope that one page survives the filter.
coarse AS (
    SELECT m.originator_node_id, m.originator_sequence_id, m.gateway_time, m.topic
    FROM gateway_envelopes_meta AS m
    JOIN floors AS c
      ON m.originator_node_id = c.node_id
     AND m.originator_sequence_id > c.seq_id
    JOIN subscribed AS st ON m.topic = st.topic
    WHERE m.originator_node_id = ANY ((SELECT array_agg(node_id) FROM originators)::int[])
      AND m.originator_sequence_id > (SELECT seq_id FROM lowest)
    ORDER BY m.originator_node_id, m.originator_sequence_id
    LIMIT nullif(@row_limit::int, 0) * 3
),
filtered AS (
    SELECT co.*
    FROM coarse AS co
    JOIN cursor_entries AS ce
      ON ce.topic = co.topic
     AND ce.node_id = co.originator_node_id
    WHERE co.originator_sequence_id > ce.seq_id
    ORDER BY co.originator_node_id, co.originator_sequence_id
    LIMIT nullif(@row_limit::int, 0)
)
SELECT f.originator_node_id, f.originator_sequence_id, f.gateway_time, f.topic,
       b.originator_envelope
FROM filtered AS f
JOIN gateway_envelope_blobs AS b
  ON b.originator_node_id = f.originator_node_id
 AND b.originator_sequence_id = f.originator_sequence_id
ORDER BY f.originator_node_id, f.originator_sequence_id;
