-- V0 with the topics joined as a list, which plans faster
WITH cursors AS (
    SELECT n.node_id, s.seq_id
    FROM unnest(@cursor_node_ids::int[]) WITH ORDINALITY AS n (node_id, ord)
    JOIN unnest(@cursor_seq_ids::bigint[]) WITH ORDINALITY AS s (seq_id, ord) USING (ord)
),
lowest AS (
    SELECT coalesce(min(seq_id), 0) AS seq_id FROM unnest(@cursor_seq_ids::bigint[]) AS s (seq_id)
),
subscribed AS (
    SELECT topic FROM unnest(@topics::bytea[]) AS t (topic)
),
filtered AS (
    SELECT m.originator_node_id, m.originator_sequence_id, m.gateway_time, m.topic
    FROM gateway_envelopes_meta AS m
    JOIN subscribed AS st ON m.topic = st.topic
    JOIN cursors AS c
      ON m.originator_node_id = c.node_id
     AND m.originator_sequence_id > c.seq_id
    WHERE m.originator_node_id = ANY (@cursor_node_ids::int[])
      AND m.originator_sequence_id > (SELECT seq_id FROM lowest)
    UNION ALL
    -- Originators that the cursor has not met.
    SELECT m.originator_node_id, m.originator_sequence_id, m.gateway_time, m.topic
    FROM gateway_envelopes_meta AS m
    JOIN subscribed AS st ON m.topic = st.topic
    WHERE m.originator_sequence_id > 0
      AND NOT EXISTS (SELECT FROM cursors AS c WHERE c.node_id = m.originator_node_id)
    ORDER BY originator_node_id, originator_sequence_id
    LIMIT nullif(@row_limit::int, 0)
)
SELECT f.originator_node_id, f.originator_sequence_id, f.gateway_time, f.topic,
       b.originator_envelope
FROM filtered AS f
JOIN gateway_envelope_blobs AS b
  ON b.originator_node_id = f.originator_node_id
 AND b.originator_sequence_id = f.originator_sequence_id
ORDER BY f.originator_node_id, f.originator_sequence_id;
